#include "formats/psd/paint.hpp"

#include "formats/psd/fill.hpp"
#include "formats/psd/masks.hpp"
#include "image/blank.hpp"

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

/// Where a layer's paint comes from.
struct Recipe {
  Masks masks;
  std::optional<Fill> fill;  ///< To draw, in place of stored pixels.
  std::optional<Path> shape;
  std::string warning;
};

std::string warning_of_absence(const Record& record) {
  constexpr int kTextPlacementBytes = 52;
  const std::optional<ByteView> text = record.blocks.find("TySh");
  // An empty text still has its terminator.
  const bool has_words = text && read_descriptor(*text, kTextPlacementBytes)["Txt "].number > 1;
  if (!has_words && !record.blocks.any_of({"SoLd", "SoLE", "PlLd"})) return {};
  return fmt::format("is {} that is saved without pixels, and is left out; rasterise it to keep it",
                     has_words ? "text" : "a smart object");
}

Recipe recipe_for(const Record& record, const Header& header) {
  const bool is_stored = has_pixels(record);
  if (!is_fill(record)) {
    return {
        Masks(record, header, read_path(record, header.canvas)), {}, {}, is_stored ? "" : warning_of_absence(record)};
  }
  if (is_stored && !record.vector_softening.any()) return {Masks(record, header, {}), {}, {}, {}};
  Fill fill = read_fill(record);
  std::optional<Path> path = read_path(record, header.canvas);
  // A shape's stored pixels have its hard edge. A soft one is plain colour under a mask.
  const bool is_soft = path && record.vector_softening.any();
  if (is_soft && fill.is_flat_colour())
    return {Masks(record, header, path, stored_shape(record, *path)), std::move(fill), {}, {}};
  std::string warning = is_stored ? "" : shortfall_of(fill, path);
  if (is_soft) warning = "its shape's feather or density is ignored";
  if (!warning.empty())
    warning = fmt::format("is a fill that has to be drawn anew, and {}; rasterise it to keep it", warning);
  return {Masks(record, header, {}), is_stored ? std::nullopt : std::optional(std::move(fill)), std::move(path),
          warning};
}

Cel stored_paint(const Record& record, const std::vector<cv::Rect>& boxes, const Header& header,
                 const Colours& colours) {
  // A channel at a time, since a zipped one is whole in memory while it is read.
  std::vector<std::vector<cv::Mat>> samples(boxes.size());
  const auto add = [&](const Plane& plane) {
    for (std::size_t i = 0; i < boxes.size(); ++i) samples[i].push_back(plane.read(boxes[i]));
  };
  for (int c = 0; c < colour_channels(header.mode); ++c) {
    const std::optional<Plane> plane = plane_of(record, c, header);
    if (!plane) damaged("it lacks a colour channel");
    add(*plane);
  }
  if (const std::optional<Plane> alpha = plane_of(record, kAlphaChannel, header)) add(*alpha);
  if (boxes.size() == 1) return {colours.image(std::move(samples[0])), boxes[0].tl()};
  const cv::Rect whole = union_of(boxes);
  Cel cel{image::blank(whole.size()), whole.tl()};
  for (std::size_t i = 0; i < boxes.size(); ++i)
    colours.image(std::move(samples[i])).copyTo(cel.pixels(boxes[i] - whole.tl()));
  return cel;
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

std::vector<cv::Rect> Painter::measure(const Record& record) const {
  const Header& header = document_.header;
  const Recipe recipe = recipe_for(record, header);
  std::vector<cv::Rect> boxes;
  if (recipe.fill) {
    boxes = {fill_bounds(*recipe.fill, recipe.shape, header.canvas)};
  } else if (has_pixels(record)) {
    const std::optional<Plane> alpha = plane_of(record, kAlphaChannel, header);
    boxes = alpha ? alpha->painted_bands() : std::vector{record.rect};
  }
  const cv::Rect shown = recipe.masks.shown_part(union_of(boxes));
  for (cv::Rect& box : boxes) box &= shown;
  std::erase_if(boxes, std::mem_fn(&cv::Rect::empty));
  budget_.count_painted(union_of(boxes).size());
  return boxes;
}

std::string Painter::paint_layer(const Record& record, const std::vector<cv::Rect>& boxes, Layer& layer) const {
  const Header& header = document_.header;
  const Recipe recipe = recipe_for(record, header);
  if (boxes.empty()) return recipe.fill ? "" : recipe.warning;
  layer.cel = recipe.fill
                  ? image::trimmed(draw_fill(*recipe.fill, recipe.shape, boxes[0], colours_, header.canvas, budget_))
                  : stored_paint(record, boxes, header, colours_);
  layer.mask = recipe.masks.within(layer.cel.rect(), budget_);
  return recipe.warning;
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
