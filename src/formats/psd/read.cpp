#include <algorithm>

#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "formats/psd.hpp"
#include "formats/psd/features.hpp"
#include "formats/psd/paint.hpp"
#include "formats/psd/records.hpp"

namespace pegbar::formats {
namespace psd {
namespace {

Layer unpainted(const Record& record, cv::Size canvas) {
  Layer layer;
  layer.name = record.name;
  layer.canvas = canvas;
  layer.is_group = record.role == Role::kGroupTop;
  layer.opacity = static_cast<float>(record.opacity * record.fill_opacity()) / (255 * 255);
  layer.visible = record.visible;
  layer.blend = blend_of(record).value_or(LayerBlend::kNormal);
  layer.clipped = record.clipped;
  layer.passes_through = layer.is_group && record.blend == "pass";
  return layer;
}

/// Whether a visible layer is clipped to each record.
std::vector<bool> clipping_bases(const std::vector<Record>& records) {
  std::vector<bool> bases(records.size());
  std::vector<std::optional<std::size_t>> open(1);
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Record& record = records[i];
    if (record.role == Role::kGroupBottom) {
      open.emplace_back();
      continue;
    }
    if (record.role == Role::kGroupTop) open.pop_back();
    std::optional<std::size_t>& base = open.back();
    if (!record.clipped) base = i;
    if (record.clipped && record.visible && base) bases[*base] = true;
  }
  return bases;
}

bool has_paint(const Layer& layer) {
  return !layer.cel.empty() || std::ranges::any_of(layer.children, has_paint);
}

/// Calls `work` with the index of each record that may hold paint.
template <class Work>
void for_each_painted(const std::vector<Record>& records, const Work& work) {
  parallel_for(static_cast<int>(records.size()), [&](int i) {
    if (records[i].role == Role::kLayer && !is_adjustment(records[i])) concerning_layer(records[i], [&] { work(i); });
  });
}

void read_layers(const Document& document, const Painter& painter, Artwork& artwork) {
  const std::vector<Record>& records = document.records;
  // All are measured first, so that too much paint is refused before any is kept.
  std::vector<std::vector<cv::Rect>> boxes(records.size());
  for_each_painted(records, [&](int i) { boxes[i] = painter.measure(records[i]); });
  std::vector<Layer> layers = mapped(records, [&](const Record& record) { return unpainted(record, artwork.canvas); });
  std::vector<std::string> shortfalls(records.size());
  for_each_painted(records, [&](int i) { shortfalls[i] = painter.paint_layer(records[i], boxes[i], layers[i]); });
  const std::size_t lowest = std::ranges::find_if_not(boxes, std::ranges::empty) - boxes.begin();
  const std::vector<bool> bases = clipping_bases(records);
  std::vector<std::vector<Layer>> open(1);
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Record& record = records[i];
    if (record.role == Role::kGroupBottom) {
      open.emplace_back();
      continue;
    }
    Layer& layer = layers[i];
    std::vector<std::string> warnings;
    concerning_layer(record, [&] {
      if (layer.is_group) {
        layer.children = std::move(open.back());
        open.pop_back();
        painter.paint_group(record, layer);
      }
      if (has_paint(layer) || is_adjustment(record))
        warnings = unhonoured(record, layer, document.header, {bases[i], i > lowest});
    });
    if (!shortfalls[i].empty()) warnings.push_back(shortfalls[i]);
    for (const std::string& warning : warnings)
      artwork.warnings.push_back(fmt::format("'{}' {}", record.name, warning));
    open.back().push_back(std::move(layer));
  }
  artwork.layers = std::move(open.back());
}

}  // namespace
}  // namespace psd

Artwork read_psd(ByteView file, ArtBudget& budget) {
  const psd::Document document = psd::parse_document(file, budget);
  const psd::Painter painter(document, budget);
  Artwork artwork;
  artwork.canvas = document.header.canvas;
  if (document.header.mode == psd::Mode::kDuotone) {
    artwork.warnings.emplace_back("its duotone inks are read as grey; convert it to RGB to keep them");
  } else if (document.header.mode == psd::Mode::kMultichannel) {
    artwork.warnings.emplace_back("it is multichannel, and its first ink alone is read, as grey; convert it to RGB");
  }
  if (document.has_spot_colours) {
    artwork.warnings.emplace_back("its spot colours are left out; merge the spot channels to keep them");
  }
  if (!document.records.empty()) {
    psd::read_layers(document, painter, artwork);
    return artwork;
  }
  budget.count_layer(0);
  Layer& layer = artwork.layers.emplace_back();
  layer.canvas = artwork.canvas;
  layer.cel = image::trimmed({painter.picture(), {}});
  return artwork;
}

Image read_psd_picture(ByteView file, ArtBudget& budget) {
  const psd::Document document = psd::parse_document(file, budget);
  return psd::Painter(document, budget).picture();
}

}  // namespace pegbar::formats
