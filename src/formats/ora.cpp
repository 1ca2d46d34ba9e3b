#include "formats/ora.hpp"

#include "core/error.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/layer_facts.hpp"
#include "formats/picture.hpp"
#include "formats/zip.hpp"

namespace pegbar::formats {
namespace {

class OraReader {
 public:
  OraReader(ByteView file, ArtBudget& budget) : archive_(file), budget_(budget) {}

  Artwork read() {
    const pugi::xml_document document = parse_layer_list(archive_.read("stack.xml"));
    const pugi::xml_node image = document.child("image");
    artwork_.canvas = checked_canvas(image.attribute("w").as_llong(), image.attribute("h").as_llong());
    read_stack(image.child("stack"), 0, artwork_.layers);
    parallel_for(count(pictures_), [&](int i) {
      Layer& layer = *pictures_[i].first;
      const Cel paint = concerning(title_of(layer), [&] { return decode_picture(pictures_[i].second).paint; });
      budget_.count_painted(paint.pixels.size());
      layer.cel = {paint.pixels, layer.cel.offset + paint.offset};
    });
    settle_clipping(artwork_.layers);
    return std::move(artwork_);
  }

 private:
  static std::string title_of(const Layer& layer) { return fmt::format("layer '{}'", layer.name); }

  /// Each layer is made in its final place, since `pictures_` points to it.
  void read_stack(const pugi::xml_node& stack, int depth, std::vector<Layer>& layers) {
    std::vector<pugi::xml_node> nodes;
    for (pugi::xml_node node = stack.last_child(); !node.empty(); node = node.previous_sibling()) {
      if (node.type() != pugi::node_element) continue;
      budget_.count_layer(depth);
      const std::string_view kind = node.name();
      if (kind == "stack" || kind == "layer") {
        nodes.push_back(node);
      } else {
        warn(node, fmt::format("is a {} layer, which is left out; turn it into paint to use it", kind));
      }
    }
    layers.resize(nodes.size());
    for (int i = 0; i < count(nodes); ++i) read_layer(nodes[i], depth, layers[i]);
  }

  void read_layer(const pugi::xml_node& node, int depth, Layer& layer) {
    layer.name = node.attribute("name").value();
    layer.canvas = artwork_.canvas;
    layer.visible = folded(node.attribute("visibility").value()) != "hidden";
    layer.opacity = opacity_from(node.attribute("opacity").value());
    const std::string mode = folded(node.attribute("composite-op").value());
    layer.blend = blend_named(mode, layer.name, artwork_.warnings);
    layer.clipped = mode == "svg:src-atop" || node.attribute("alpha-preserve").as_bool();
    layer.is_group = std::string_view(node.name()) == "stack";
    if (layer.is_group) {
      layer.passes_through = folded(node.attribute("isolation").value()) == "auto" && layer.opacity == 1 &&
                             layer.blend == LayerBlend::kNormal && !layer.clipped;
      read_stack(node, depth + 1, layer.children);
      return;
    }
    const std::string source = node.attribute("src").value();
    Bytes picture = source.empty() ? Bytes() : archive_.read(source);
    if (extension_of(source) != ".png" && !is_picture(picture)) {
      warn(node, "is not a painted layer, and is left out; turn it into paint to use it");
      return;
    }
    concerning(title_of(layer), [&] {
      layer.cel.offset = checked_offset(node.attribute("x").as_llong(), node.attribute("y").as_llong());
      budget_.count_stored(picture_size(picture));
    });
    pictures_.emplace_back(&layer, std::move(picture));
  }

  void settle_clipping(std::vector<Layer>& layers) {
    for (Layer& layer : layers) settle_clipping(layer.children);
    clip_to_all_below(layers, budget_, artwork_.warnings);
  }

  void warn(const pugi::xml_node& node, const std::string& text) {
    artwork_.warnings.push_back(fmt::format("'{}' {}", node.attribute("name").value(), text));
  }

  ZipArchive archive_;
  ArtBudget& budget_;
  std::vector<std::pair<Layer*, Bytes>> pictures_;
  Artwork artwork_;
};

}  // namespace

Artwork read_ora(ByteView file, ArtBudget& budget) {
  return OraReader(file, budget).read();
}

}  // namespace pegbar::formats
