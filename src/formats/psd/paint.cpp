#include "formats/psd/paint.hpp"

#include "formats/psd/fill.hpp"
#include "formats/psd/masks.hpp"

namespace pegbar::formats::psd {
namespace {

constexpr int kAlphaChannel = -1;

/// A channel that holds no more than its compression is as good as none.
std::optional<ByteView> channel_of(const Record& record, int id) {
  const auto found = record.channels.find(id);
  if (record.rect.empty() || found == record.channels.end() || found->second.size() <= 2) return std::nullopt;
  return found->second;
}

std::optional<Plane> plane_of(const Record& record, int id, const Header& header) {
  const std::optional<ByteView> channel = channel_of(record, id);
  return channel ? std::optional(Plane(*channel, record.rect, header)) : std::nullopt;
}

bool has_pixels(const Record& record) {
  return channel_of(record, 0).has_value();
}

/// A shape layer's alpha is its shape.
std::optional<StoredMask> stored_shape(const Record& record, const Path& shape) {
  const std::optional<ByteView> alpha = channel_of(record, kAlphaChannel);
  if (!alpha) return std::nullopt;
  return StoredMask{*alpha, record.rect, static_cast<std::uint8_t>(shape.bounds() ? 0 : 255)};
}

Cel stored_paint(const Record& record, const Masks& masks, const Header& header, const Colours& colours,
                 ArtBudget& budget) {
  std::optional<Plane> alpha = plane_of(record, kAlphaChannel, header);
  const cv::Rect box = masks.shown_part(alpha ? alpha->painted_box() : record.rect);
  if (box.empty()) return {};
  budget.count_painted(box.size());
  std::vector<cv::Mat> planes(colour_channels(header.mode));
  if (alpha) planes.push_back(alpha->read(box));
  alpha.reset();
  for (int c = 0; c < colour_channels(header.mode); ++c) {
    const std::optional<Plane> plane = plane_of(record, c, header);
    if (!plane) damaged("it lacks a colour channel");
    planes[c] = plane->read(box);
  }
  return {colours.image(std::move(planes)), box.tl()};
}

/// Hidden layers count, since they may be used.
cv::Rect reach_of(const Layer& layer) {
  cv::Rect reach = layer.cel.rect();
  for (const Layer& child : layer.children) reach |= reach_of(child);
  return reach;
}

cv::Rect artboard_rect(const Descriptor& artboard, cv::Size canvas) {
  const Descriptor& edges = artboard["artboardRect"];
  const auto edge = [&](std::string_view key) { return cvRound(std::clamp(edges[key].number, -1e6, 1e6)); };
  return cv::Rect(cv::Point(edge("Left"), edge("Top ")), cv::Point(edge("Rght"), edge("Btom"))) & cv::Rect({}, canvas);
}

std::optional<Pixel> artboard_colour(const Descriptor& artboard, const Colours& colours) {
  const double kind = artboard.number_or("artboardBackgroundType", 1);
  if (kind == 1) return Pixel::all(255);
  if (kind == 2) return Pixel(0, 0, 0, 255);
  if (kind == 4) return colours.pixel(artboard["Clr "]);
  return std::nullopt;
}

void cut_to(const cv::Rect& edge, Layer& group, ArtBudget& budget) {
  if (group.mask) {
    LayerMask& mask = *group.mask;
    const cv::Rect kept = cv::Rect(mask.offset, mask.values.size()) & edge;
    mask = kept.empty() ? LayerMask() : LayerMask{mask.values(kept - mask.offset), kept.tl()};
  } else if (const cv::Rect reach = reach_of(group); (reach & edge) != reach) {
    budget.count_painted((reach & edge).size());
    group.mask = LayerMask{Mask((reach & edge).size(), 255), (reach & edge).tl()};
  }
}

/// The flat picture is stored as it looks on white.
void lift_from_white(cv::Mat& plane, const Mask& alpha, double white) {
  cv::Mat1f colour;
  for (int y = 0; y < plane.rows; ++y) {
    plane.row(y).convertTo(colour, CV_32F, 1, -white);
    for (int x = 0; x < plane.cols; ++x) colour(x) *= 255.0F / static_cast<float>(std::max<int>(alpha(y, x), 1));
    colour.convertTo(plane.row(y), plane.depth(), 1, white);
  }
}

}  // namespace

std::string Painter::paint_layer(const Record& record, Layer& layer) const {
  const Header& header = document_.header;
  const std::optional<Fill> fill = read_fill(record);
  const std::optional<Path> path = read_path(record, header.canvas);
  // A shape's stored pixels have its hard edge, so a soft one has to be drawn anew.
  const bool is_soft = fill && path && record.vector_softening.any();
  const bool is_shape = fill && !(is_soft && fill->is_flat_colour());
  const Masks masks(record, header, is_shape ? std::nullopt : path,
                    is_soft ? stored_shape(record, *path) : std::nullopt);
  std::string warning;
  if (fill && (!has_pixels(record) || !is_shape)) {
    const std::optional<Path> shape = is_shape ? path : std::nullopt;
    const cv::Rect box = masks.shown_part(fill_bounds(*fill, shape, header.canvas));
    if (box.empty()) return {};
    budget_.count_painted(box.size());
    layer.cel = image::trimmed(draw_fill(*fill, shape, box, colours_, header.canvas, budget_));
    if (const std::string shortfall = shortfall_of(*fill, shape); !shortfall.empty()) {
      warning = fmt::format("is a fill that is saved without pixels, and {}; rasterise it to keep it", shortfall);
    }
  } else if (has_pixels(record)) {
    layer.cel = stored_paint(record, masks, header, colours_, budget_);
  } else if (record.blocks.any_of({"SoLd", "SoLE", "PlLd"})) {
    warning = "is a smart object that is saved without pixels, and is left out; rasterise it to keep it";
  }
  if (is_soft && is_shape) warning = "has a feather or density on its shape, which is ignored; rasterise it to keep it";
  layer.mask = masks.within(layer.cel.rect(), budget_);
  return warning;
}

void Painter::paint_group(const Record& record, Layer& group) const {
  const Header& header = document_.header;
  std::optional<cv::Rect> edge;
  if (const auto block = record.blocks.any_of({"artb", "artd", "abdd"})) {
    const Descriptor artboard = read_descriptor(*block);
    edge = artboard_rect(artboard, header.canvas);
    if (const std::optional<Pixel> colour = artboard_colour(artboard, colours_); colour && !edge->empty()) {
      budget_.count_painted(edge->size());
      Layer& background = *group.children.emplace(group.children.begin());
      background.name = "Background";
      background.canvas = header.canvas;
      background.cel = {Image(edge->size(), *colour), edge->tl()};
    }
    group.passes_through = false;
  }
  group.mask = Masks(record, header, read_path(record, header.canvas)).within(reach_of(group), budget_);
  if (edge) cut_to(*edge, group, budget_);
}

Image Painter::picture() const {
  const Header& header = document_.header;
  const int width = header.canvas.width;
  const int height = header.canvas.height;
  const cv::Size stacked(width, height * header.channels);
  budget_.count_stored(stacked);
  budget_.count_painted(header.canvas);
  const Plane all(document_.picture, {{}, stacked}, header);
  const int colours = colour_channels(header.mode);
  std::vector<cv::Mat> planes(colours + (document_.picture_has_alpha ? 1 : 0));
  for (int c = 0; c < std::ssize(planes); ++c) planes[c] = all.read({0, c * height, width, height});
  if (document_.picture_has_alpha && header.mode != Mode::kIndexed) {
    const Mask alpha = levels_of(planes.back());
    for (int c = 0; c < colours; ++c) lift_from_white(planes[c], alpha, colours_.white(c));
  }
  return colours_.image(std::move(planes));
}

}  // namespace pegbar::formats::psd
