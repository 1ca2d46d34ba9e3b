#include <algorithm>
#include <charconv>
#include <map>

#include <glib.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/kra.hpp"
#include "formats/kra/tiles.hpp"
#include "formats/layer_facts.hpp"
#include "formats/patches.hpp"
#include "formats/signature.hpp"
#include "formats/svg_layers.hpp"
#include "formats/zip.hpp"
#include "image/blending.hpp"

namespace pegbar::formats {
namespace kra {
namespace {

using Node = pugi::xml_node;

std::string word_of(Node node, const char* attribute) {
  return stripped(node.attribute(attribute).value());
}

bool is_visible(Node node) {
  return node.attribute("visible").as_bool(true);
}

cv::Point offset_of(Node node) {
  return checked_offset(node.attribute("x").as_llong(), node.attribute("y").as_llong());
}

void shift(Layer& layer, cv::Point by) {
  layer.cel.offset += by;
  if (layer.mask) layer.mask->offset += by;
  for (Layer& child : layer.children) shift(child, by);
}

LayerMask both_masks(const LayerMask& a, const LayerMask& b, ArtBudget& budget) {
  const cv::Rect box = cv::Rect(a.offset, a.values.size()) | cv::Rect(b.offset, b.values.size());
  budget.count_painted(checked_size(box.width, box.height));
  const auto spread = [&](const LayerMask& mask) {
    Mask values(box.size(), mask.outside);
    if (!mask.values.empty()) mask.values.copyTo(values(cv::Rect(mask.offset - box.tl(), mask.values.size())));
    return values;
  };
  LayerMask both{{}, box.tl(), cv::saturate_cast<std::uint8_t>(a.outside * b.outside / 255.0)};
  if (!box.empty()) cv::multiply(spread(a), spread(b), both.values, 1.0 / 255);
  return both;
}

/// The colour in a fill layer's settings, if it is given in RGB or grey.
std::optional<Pixel> fill_colour(ByteView settings) {
  const pugi::xml_document parameters = parse_layer_list(settings);
  const std::string given =
      stripped(parameters.document_element().find_child_by_attribute("name", "color").text().get());
  if (unsigned rgb = 0; given.size() == 7 && std::from_chars(&given[1], &given[7], rgb, 16).ptr == &given[7]) {
    return Pixel(rgb >> 16, (rgb >> 8) & 255, rgb & 255, 255);
  }
  pugi::xml_document text;
  text.load_string(given.c_str());
  const Node colour = text.document_element().first_child();
  const bool is_grey = std::string_view(colour.name()) == "Gray";
  if (!is_grey && colour.attribute("r").empty()) return std::nullopt;
  const auto level = [&](const char* name) { return colour.attribute(is_grey ? "g" : name).as_float(); };
  const cv::Mat4f sample(1, 1, cv::Vec4f(level("r"), level("g"), level("b"), 1));
  // The profile is named and not stored. Krita's linear ones have `g10` in their names.
  if (word_of(colour, "space").contains("g10")) return ToSrgb(ColourModel::kRgb, CV_32F)(sample)(0, 0);
  return Pixel(sample(0, 0) * 255);
}

class KraReader {
 public:
  KraReader(ByteView file, ArtBudget& budget)
      : archive_(file),
        budget_(budget),
        document_(parse_layer_list(archive_.read("maindoc.xml"))),
        image_(document_.document_element().child("IMAGE")) {
    // The folder is named after the image, in whatever encoding the system had.
    for (const std::string& entry : archive_.entries()) {
      const std::size_t place = std::min(entry.rfind("/layers/"), entry.rfind("/annotations/"));
      if (place != std::string::npos) entries_.emplace(entry.substr(place + 1), entry);
    }
  }

  Artwork read() {
    artwork_.canvas = checked_canvas(image_.attribute("width").as_llong(), image_.attribute("height").as_llong());
    index(image_, 0);
    artwork_.layers = read_stack(image_, 0);
    add_canvas_colour();
    return std::move(artwork_);
  }

 private:
  [[nodiscard]] cv::Rect canvas() const { return {{}, artwork_.canvas}; }

  /// Counts every layer before any is decoded, and notes where clones will find theirs.
  void index(Node group, int depth) {
    for (const Node node : group.child("layers").children("layer")) {
      budget_.count_layer(depth);
      originals_.emplace(word_of(node, "uuid"), node);
      originals_.emplace(word_of(node, "name"), node);
      index(node, depth + 1);
    }
  }

  Bytes optional_entry(const std::string& name) {
    const auto found = entries_.find(name);
    return found == entries_.end() ? Bytes() : archive_.read(found->second);
  }

  Bytes entry(const std::string& name) {
    const auto found = entries_.find(name);
    return archive_.read(found == entries_.end() ? name : found->second);
  }

  static std::string entry_of(Node node, std::string_view ending = "") {
    return fmt::format("layers/{}{}", word_of(node, "filename"), ending);
  }

  const ColourSpace& space_of(Node node) {
    const std::string name = word_of(node.attribute("colorspacename").empty() ? image_ : node, "colorspacename");
    Bytes profile = optional_entry(entry_of(node, ".icc"));
    if (profile.empty()) profile = optional_entry("annotations/icc");
    return spaces_.try_emplace(name + std::string(text_of(profile)), name, profile).first->second;
  }

  Cel read_pixels(const std::string& name, const ColourSpace& space, cv::Point offset) {
    const Pixel fill = space.decode(optional_entry(name + ".defaultpixel"));
    Cel cel = read_tiles(entry(name), space, fill, canvas() - offset, budget_);
    cel.offset += offset;
    return cel;
  }

  Cel flat_colour(const Pixel& colour, const cv::Rect& box) {
    budget_.count_painted(box.size());
    return {Image(box.size(), colour), box.tl()};
  }

  void add_canvas_colour() {
    std::string colour = word_of(image_.child("ProjectionBackgroundColor"), "ColorData");
    gsize size = 0;
    if (colour.size() > 1) g_base64_decode_inplace(colour.data(), &size);
    if (colour.find_first_not_of('\0') >= size) return;
    const Pixel paper = space_of(image_).decode(bytes_of(colour).first(size));
    if (paper[3] == 0) return;
    Layer& layer = *artwork_.layers.emplace(artwork_.layers.begin());
    layer.name = "Background";
    layer.canvas = artwork_.canvas;
    layer.cel = flat_colour(paper, canvas());
  }

  std::vector<Layer> read_stack(Node group, int depth) {
    std::vector<Layer> layers;
    for (Node node = group.child("layers").last_child(); !node.empty(); node = node.previous_sibling()) {
      if (std::string_view(node.name()) == "layer" && word_of(node, "nodetype") != "referenceimages") {
        layers.push_back(read_layer(node, depth));
      }
    }
    clip_to_all_below(layers, budget_, artwork_.warnings);
    return layers;
  }

  Layer read_layer(Node node, int depth) {
    if (clones_open_ > 0) budget_.count_layer(depth);
    Layer layer;
    layer.name = node.attribute("name").value();
    layer.canvas = artwork_.canvas;
    layer.visible = is_visible(node);
    layer.opacity = opacity_from(node.attribute("opacity").value(), 255);
    layer.blend = blend_named(word_of(node, "compositeop"), layer.name, artwork_.warnings);
    // One digit for each channel, with alpha last.
    const std::string channels = word_of(node, "channelflags");
    layer.clipped = channels.ends_with('0');
    if (!channels.empty() && channels.find('0') < channels.size() - 1) {
      warn(node, "has colour channels turned off, and is used with them on");
    }
    if (!word_of(node, "layerstyle").empty())
      warn(node, "has a layer style, which is left out; flatten the layer to keep it");
    read_content(node, depth, layer);
    return layer;
  }

  void read_content(Node node, int depth, Layer& layer) {
    const std::string kind = word_of(node, "nodetype");
    if (kind == "grouplayer") {
      layer.is_group = true;
      layer.passes_through = node.attribute("passthrough").as_bool();
      layer.children = read_stack(node, depth + 1);
    } else if (kind == "clonelayer") {
      read_clone(node, depth, layer);
    }
    concerning(fmt::format("layer '{}'", layer.name), [&] {
      if (kind != "grouplayer" && kind != "clonelayer") read_paint(node, kind, layer);
      for (Node mask = node.child("masks").last_child(); !mask.empty(); mask = mask.previous_sibling()) {
        if (mask.type() == pugi::node_element && is_visible(mask)) read_mask(mask, layer);
      }
    });
  }

  void read_paint(Node node, const std::string& kind, Layer& layer) {
    if (kind == "paintlayer") {
      layer.cel = read_current_frame(node);
    } else if (kind == "shapelayer") {
      std::vector<std::string> faults;
      const std::string drawing = entry_of(node, ".shapelayer/content.svg");
      if (entries_.contains(drawing)) {
        layer.cel = paint_svg(entry(drawing), artwork_.canvas, budget_, faults);
      } else {
        faults.emplace_back("it is from before Krita 4, and is left out; save the file again from Krita");
      }
      for (const std::string& fault : faults) warn(node, "is a vector layer: " + fault);
    } else if (kind != "generatorlayer" || !read_fill(node, layer)) {
      static const std::map<std::string, std::string> kKinds{
          {"adjustmentlayer", "filter"}, {"generatorlayer", "fill"}, {"filelayer", "file"}};
      warn(node, fmt::format("is a {} layer, which is left out; convert it to a paint layer, or merge it down",
                             kKinds.contains(kind) ? kKinds.at(kind) : kind));
    }
  }

  Cel read_current_frame(Node node) {
    const Bytes timeline = optional_entry("layers/" + word_of(node, "keyframes"));
    const pugi::xml_document keys = timeline.empty() ? pugi::xml_document() : parse_layer_list(timeline);
    const int now = image_.child("animation").child("currentTime").attribute("value").as_int();
    Node shown;
    int total = 0;
    for (const Node key : keys.document_element().find_child_by_attribute("name", "content").children("keyframe")) {
      if (total++ == 0 || key.attribute("time").as_int() <= now) shown = key;
    }
    if (total > 1) warn(node, fmt::format("is animated, and only frame {} is used", now));
    if (shown.empty()) return read_pixels(entry_of(node), space_of(node), offset_of(node));
    return read_pixels("layers/" + word_of(shown, "frame"), space_of(node), offset_of(shown.child("offset")));
  }

  bool read_fill(Node node, Layer& layer) {
    if (word_of(node, "generatorname") != "color") return false;
    const std::optional<Pixel> colour = fill_colour(entry(entry_of(node, ".filterconfig")));
    if (!colour) return false;
    add_selection(node, layer);
    const bool is_bounded = layer.mask && layer.mask->outside == 0;
    layer.cel = flat_colour(*colour, is_bounded ? cv::Rect(layer.mask->offset, layer.mask->values.size()) : canvas());
    return true;
  }

  void read_clone(Node node, int depth, Layer& layer) {
    const auto original =
        originals_.find(word_of(node, node.attribute("clonefromuuid").empty() ? "clonefrom" : "clonefromuuid"));
    if (original == originals_.end() || original->first.empty()) {
      warn(node, "is a clone of a layer that is gone, and is left out");
      return;
    }
    // Counting it one deeper ends a ring of clones.
    budget_.count_layer(depth + 1);
    ++clones_open_;
    read_content(original->second, depth + 1, layer);
    --clones_open_;
    layer.passes_through = false;
    shift(layer, offset_of(node));
  }

  void read_mask(Node mask, Layer& layer) {
    budget_.count_layer(0);
    const std::string kind = word_of(mask, "nodetype");
    if (kind == "transparencymask") {
      add_selection(mask, layer);
    } else if (kind == "colorizemask" && !layer.is_group) {
      add_colouring(mask, layer);
    } else if (kind != "selectionmask") {
      warn(mask, fmt::format("is a {} mask on '{}', which is left out; flatten the layer to keep it",
                             kind.substr(0, kind.rfind("mask")), layer.name));
    }
  }

  /// A colorize mask fills the line art that it is on. The file keeps the fill as it was last updated.
  void add_colouring(Node mask, Layer& layer) {
    const std::string name = entry_of(mask, ".colorizemask/colorize-coloring");
    if (!mask.attribute("show-coloring").as_bool(true) || !entries_.contains(name)) return;
    const Cel colouring = read_pixels(name, space_of(mask), offset_of(mask));
    const cv::Rect box = colouring.rect() | layer.cel.rect();
    budget_.count_painted(checked_size(box.width, box.height));
    Cel filled = joined({colouring}, box, Pixel::all(0));
    const bool is_behind = word_of(mask, "compositeop") == "behind";
    image::lay(filled, layer.cel, {.blend = is_behind ? LayerBlend::kNormal : LayerBlend::kMultiply});
    layer.cel = filled;
  }

  void add_selection(Node node, Layer& layer) {
    const std::string name = entry_of(node, ".pixelselection");
    const ColourSpace coverage("ALPHA");
    const Pixel outside = coverage.decode(optional_entry(name + ".defaultpixel"));
    const Cel cel = entries_.contains(name) ? read_tiles(entry(name), coverage, outside, {}, budget_) : Cel();
    const LayerMask mask{cel.empty() ? Mask() : image::alpha_of(cel.pixels), cel.offset + offset_of(node), outside[3]};
    layer.mask = layer.mask ? both_masks(*layer.mask, mask, budget_) : mask;
  }

  void warn(Node node, const std::string& text) {
    if (clones_open_ == 0) artwork_.warnings.push_back(fmt::format("'{}' {}", node.attribute("name").value(), text));
  }

  ZipArchive archive_;
  ArtBudget& budget_;
  pugi::xml_document document_;
  Node image_;
  std::map<std::string, std::string> entries_;  ///< By their paths within the image's folder.
  std::map<std::string, Node> originals_;       ///< By id and by name.
  std::map<std::string, ColourSpace> spaces_;   ///< By name and profile, since one is slow to make.
  int clones_open_ = 0;
  Artwork artwork_;
};

}  // namespace
}  // namespace kra

Artwork read_kra(ByteView file, ArtBudget& budget) {
  return kra::KraReader(file, budget).read();
}

}  // namespace pegbar::formats
