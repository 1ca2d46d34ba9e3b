#include "formats/svg/source.hpp"

#include <cstring>
#include <map>
#include <memory>
#include <sstream>

#include <glib.h>
#include <libdeflate.h>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "core/words.hpp"
#include "formats/art_folder.hpp"
#include "formats/picture.hpp"
#include "formats/png.hpp"
#include "formats/signature.hpp"
#include "formats/svg_layers.hpp"
#include "formats/webp.hpp"

namespace pegbar::formats {
namespace {

constexpr std::string_view kGzip = "\x1F\x8B";

}  // namespace

bool may_be_svg(ByteView file) {
  const std::size_t start = text_of(file).find_first_not_of(std::string_view(" \t\r\n\0\xEF\xBB\xBF\xFE\xFF", 10));
  return holds_at(file, 0, kGzip) || holds_at(file, start, "<");
}

namespace svg {
namespace {

namespace fs = std::filesystem;
using GlibText = std::unique_ptr<char, void (*)(void*)>;

void check_bytes(std::uint64_t bytes) {
  if (bytes <= limits::kSvgArtBytes) return;
  throw InputError("takes over {} MB with its pictures and clones, the limit; simplify it, or export it as PNGs",
                   limits::kSvgArtBytes >> 20);
}

Bytes gunzipped(ByteView file) {
  std::uint32_t size = 0;
  if (file.size() >= sizeof(size)) std::memcpy(&size, file.last(sizeof(size)).data(), sizeof(size));
  constexpr std::size_t kBestRatio = 1032;  // Deflate packs no tighter, so a larger claim is false.
  check_bytes(size);
  Bytes text(std::min<std::size_t>(size, kBestRatio * file.size()));
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> unpacker(
      libdeflate_alloc_decompressor(), &libdeflate_free_decompressor);
  if (libdeflate_gzip_decompress(unpacker.get(), file.data(), file.size(), text.data(), text.size(), nullptr) !=
      LIBDEFLATE_SUCCESS) {
    throw InputError("the file is cut off or damaged; save or copy it again");
  }
  return text;
}

/// Illustrator keeps namespaces and styles in entities. Only those that are given in place are taken.
std::map<std::string, std::string> entities_in(const pugi::xml_document& document) {
  std::map<std::string, std::string> entities;
  const auto is_doctype = [](pugi::xml_node node) { return node.type() == pugi::node_doctype; };
  std::istringstream text(document.find_child(is_doctype).value());
  for (std::string word; text >> word;) {
    std::string name;
    char quote = 0;
    if (word.ends_with("<!ENTITY") && text >> name >> quote && (quote == '"' || quote == '\'')) {
      std::getline(text, entities[fmt::format("&{};", name)], quote);
    }
  }
  return entities;
}

class Confiner {
 public:
  Confiner(Source& source, fs::path folder, ArtBudget& budget)
      : source_(source), folder_(std::move(folder)), budget_(budget), entities_(entities_in(source.document)) {}

  /// False if the element must go.
  bool confine(pugi::xml_node element) {
    if (std::string_view(element.name()).starts_with("svg:")) element.set_name(std::string(element.name() + 4).c_str());
    if (!is_drawable(element)) return false;
    for (pugi::xml_attribute attribute : element.attributes()) {
      if (std::string_view(attribute.name()).ends_with(":href") && !element.attribute("href"))
        attribute.set_name("href");
      if (!entities_.empty()) expand_entities(attribute);
    }
    source_.has_shapes |= is_shape(element);
    for (pugi::xml_node child = element.first_child(); !child.empty();) {
      const pugi::xml_node next = child.next_sibling();
      if (child.type() == pugi::node_element && !confine(child)) element.remove_child(child);
      child = next;
    }
    const std::string link = stripped(element.attribute("href").value());
    if (link.empty() || link.starts_with('#') || among(element.name(), " a color-profile ")) return true;
    return embed(element, link);
  }

 private:
  bool is_drawable(pugi::xml_node element) {
    const std::string_view tag = element.name();
    if (tag == "sodipodi:namedview") {
      source_.has_many_pages = !element.child("inkscape:page").next_sibling("inkscape:page").empty();
    } else if (tag.ends_with(":include")) {
      warn(
          fmt::format("'{}' is left out: included files are not read; paste it in", element.attribute("href").value()));
    } else if (tag == "flowRoot" || (tag == "foreignObject" && !element.attribute("requiredExtensions"))) {
      warn("flowed text and HTML are left out; turn them into paths to use them");
    } else if (tag == "meshgradient" || tag == "hatch") {
      warn("mesh gradients and hatches are not painted; turn them into bitmaps to use them");
    } else if (tag == "style" && std::strstr(element.text().get(), "@import") != nullptr) {
      warn("imported style sheets are not read; put their styles in the file");
    }
    return !tag.contains(':') && !among(tag, " metadata script foreignObject flowRoot ");
  }

  void expand_entities(pugi::xml_attribute attribute) {
    std::string_view rest = attribute.value();
    std::string expanded;
    for (std::size_t end = rest.find(';'); end != std::string_view::npos; end = rest.find(';')) {
      const std::size_t start = std::min(rest.rfind('&', end), end);
      const auto entity = entities_.find(std::string(rest.substr(start, end + 1 - start)));
      const bool is_known = entity != entities_.end();
      expanded += rest.substr(0, is_known ? start : end + 1);
      if (is_known) check_bytes(added_bytes_ += entity->second.size());
      if (is_known) expanded += entity->second;
      rest.remove_prefix(end + 1);
    }
    attribute.set_value(expanded.append(rest).c_str());
  }

  [[nodiscard]] Bytes linked_file(std::string link) const {
    if (link.starts_with("file://")) link.erase(0, 7);
    std::ranges::replace(link, '\\', '/');
    if (link.contains(":/")) throw InputError("it is not in the SVG's folder; embed it");
    const GlibText unescaped(g_uri_unescape_string(link.c_str(), nullptr), &g_free);
    const std::optional<fs::path> file = path_within(folder_, unescaped ? unescaped.get() : link);
    if (!file) throw InputError("it is not in the SVG's folder; move it there, or embed it");
    if (std::error_code cause; !fs::is_regular_file(*file, cause))
      throw InputError("it is missing; put it back, or embed it");
    return read_file(*file);
  }

  static Bytes embedded_file(std::string link) {
    link.erase(0, link.find(',') + 1);
    gsize size = 0;
    const guchar* bytes = link.size() < 2 ? nullptr : g_base64_decode_inplace(link.data(), &size);
    return {bytes, bytes + size};
  }

  bool embed(pugi::xml_node element, const std::string& link) {
    const bool is_embedded = link.starts_with("data:");
    Bytes content;
    DecodedPicture picture;
    try {
      if (!among(element.name(), " image feImage "))
        throw InputError("shapes in other files are not read; paste them in");
      content = is_embedded ? embedded_file(link) : linked_file(link);
      // librsvg would pass over a damaged picture in silence.
      picture = decode_picture(content);
    } catch (const InputError& error) {
      warn(fmt::format("{} is left out: {}", is_embedded ? "an embedded file" : fmt::format("'{}'", link),
                       error.what()));
      return false;
    }
    budget_.count_painted(picture.size);
    if (is_webp(content)) content = encode_png(whole_image(picture));
    if (!is_embedded) check_bytes(added_bytes_ += content.size());
    const GlibText encoded(g_base64_encode(content.data(), content.size()), &g_free);
    set_attribute(element, "href",
                  fmt::format("data:image/{};base64,{}", is_png(content) ? "png" : "jpeg", encoded.get()));
    source_.widest_picture = std::max(source_.widest_picture, picture.size.width);
    return true;
  }

  void warn(const std::string& text) {
    if (!std::ranges::contains(source_.warnings, text)) source_.warnings.push_back(text);
  }

  Source& source_;
  fs::path folder_;
  ArtBudget& budget_;
  std::map<std::string, std::string> entities_;
  std::uint64_t added_bytes_ = 0;
};

void gather(pugi::xml_node element, std::vector<pugi::xml_node>& elements) {
  elements.push_back(element);
  for (const pugi::xml_node child : element) {
    if (child.type() == pugi::node_element) gather(child, elements);
  }
}

}  // namespace

void ElementBudget::count(pugi::xml_node element, int depth) {
  if (depth > limits::kSvgDepth) {
    throw InputError("its groups and clones nest over {} deep, the limit; ungroup some", limits::kSvgDepth);
  }
  if (element.type() == pugi::node_element && ++elements_ > limits::kSvgElements) {
    throw InputError("has over {} elements with its clones, the limit; simplify it", limits::kSvgElements);
  }
  bytes_ += std::ssize(std::string_view(element.value()));
  for (const pugi::xml_attribute attribute : element.attributes())
    bytes_ += std::ssize(std::string_view(attribute.value()));
  check_bytes(bytes_);
  for (const pugi::xml_node child : element) count(child, depth + 1);
}

Source read_source(ByteView file, const fs::path& folder, ArtBudget& budget) {
  check_bytes(file.size());
  const Bytes unpacked = holds_at(file, 0, kGzip) ? gunzipped(file) : Bytes();
  const ByteView text = unpacked.empty() ? file : unpacked;
  Source source;
  const pugi::xml_parse_result parsed = source.document.load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_doctype | pugi::parse_ws_pcdata);
  if (!parsed) {
    const std::string_view before = text_of(text).substr(0, parsed.offset);
    throw InputError("cannot be read as SVG (line {}: {}); export it again", std::ranges::count(before, '\n') + 1,
                     parsed.description());
  }
  const pugi::xml_node root = source.document.document_element();
  if (!among(root.name(), " svg svg:svg ")) {
    throw InputError("is a page of '{}', and no SVG; save the drawing itself as SVG", root.name());
  }
  source.size.count(root, 0);
  Confiner(source, folder, budget).confine(root);
  return source;
}

std::vector<pugi::xml_node> elements_of(pugi::xml_node element) {
  std::vector<pugi::xml_node> elements;
  gather(element, elements);
  return elements;
}

void set_attribute(pugi::xml_node element, const char* name, const std::string& value) {
  element.remove_attribute(name);
  element.append_attribute(name) = value.c_str();
}

void override_style(pugi::xml_node element, std::string_view property, std::string_view value) {
  set_attribute(element, "style",
                fmt::format("{};{}:{} !important", element.attribute("style").value(), property, value));
}

bool is_shape(pugi::xml_node element) {
  return among(element.name(), " path rect circle ellipse line polyline polygon text ");
}

}  // namespace svg
}  // namespace pegbar::formats
