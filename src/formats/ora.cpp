#include "formats/ora.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <pugixml.hpp>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "formats/layer_pictures.hpp"
#include "formats/zip.hpp"

namespace pegbar::formats {
namespace {

class OraReader {
 public:
  explicit OraReader(ByteView file) : archive_(file) {}

  Artwork read() {
    const Bytes text = archive_.read("stack.xml");
    pugi::xml_document document;
    if (const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size()); !parsed) {
      throw InputError("its list of layers is damaged ({}); save it again", parsed.description());
    }
    const pugi::xml_node image = document.child("image");
    canvas_ = {image.attribute("w").as_int(), image.attribute("h").as_int()};
    if (canvas_.empty() || std::max(canvas_.width, canvas_.height) > limits::kImageSide) {
      throw InputError("its canvas is {} x {} pixels, and must be 1 to {} a side; resize it", canvas_.width,
                       canvas_.height, limits::kImageSide);
    }
    artwork_.layers = read_stack(image.child("stack"), 0);
    pictures_.decode_into(artwork_.layers);
    return std::move(artwork_);
  }

 private:
  std::vector<Layer> read_stack(const pugi::xml_node& stack, int depth) {
    std::vector<Layer> layers;
    for (pugi::xml_node node = stack.last_child(); !node.empty(); node = node.previous_sibling()) {
      const std::string_view kind = node.name();
      if (kind == "stack" || kind == "layer") {
        layers.push_back(read_layer(node, depth));
      } else if (node.type() == pugi::node_element) {
        warn(node, fmt::format("is a {} layer, which is left out; turn it into paint to use it", kind));
      }
    }
    return layers;
  }

  Layer read_layer(const pugi::xml_node& node, int depth) {
    pictures_.count_layer(depth);
    Layer layer;
    layer.name = node.attribute("name").value();
    layer.canvas = canvas_;
    layer.visible = std::string_view(node.attribute("visibility").value()) != "hidden";
    const float opacity = node.attribute("opacity").as_float(1);
    layer.opacity = std::isfinite(opacity) ? std::clamp(opacity, 0.0F, 1.0F) : 1;
    layer.blend = blend_mode(node);
    layer.is_group = std::string_view(node.name()) == "stack";
    if (layer.is_group) {
      layer.children = read_stack(node, depth + 1);
      return layer;
    }
    const std::string source = node.attribute("src").value();
    if (extension_of(source) != ".png") {
      warn(node, "is not a painted layer, and is left out; turn it into paint to use it");
      layer.is_group = true;
      return layer;
    }
    layer.cel.offset = {offset(node, "x"), offset(node, "y")};
    pictures_.add(fmt::format("layer '{}'", layer.name), archive_.read(source));
    return layer;
  }

  static int offset(const pugi::xml_node& node, const char* axis) {
    const int pixels = node.attribute(axis).as_int();
    if (pixels < -limits::kImageSide || pixels > limits::kImageSide) {
      throw InputError("layer '{}' lies over {} pixels from the canvas's corner, the limit; move it back",
                       node.attribute("name").value(), limits::kImageSide);
    }
    return pixels;
  }

  LayerBlend blend_mode(const pugi::xml_node& node) {
    static const std::map<std::string_view, LayerBlend> kModes{{"svg:src-over", LayerBlend::kNormal},
                                                               {"svg:multiply", LayerBlend::kMultiply},
                                                               {"svg:screen", LayerBlend::kScreen},
                                                               {"svg:plus", LayerBlend::kAdd}};
    const std::string_view name = node.attribute("composite-op").as_string("svg:src-over");
    if (const auto found = kModes.find(name); found != kModes.end()) return found->second;
    warn(node, fmt::format("has the blend mode {}, and is used as a normal layer; merge it down to keep it", name));
    return LayerBlend::kNormal;
  }

  void warn(const pugi::xml_node& node, const std::string& text) {
    artwork_.warnings.push_back(fmt::format("'{}' {}", node.attribute("name").value(), text));
  }

  ZipArchive archive_;
  LayerPictures pictures_;
  cv::Size canvas_;
  Artwork artwork_;
};

}  // namespace

Artwork read_ora(const std::filesystem::path& file) {
  const Bytes content = read_file(file);
  Artwork artwork = concerning(file, [&] { return OraReader(content).read(); });
  artwork.name = file.stem();
  return artwork;
}

}  // namespace pegbar::formats
