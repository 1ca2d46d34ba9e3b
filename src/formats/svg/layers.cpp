#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "formats/svg/excerpts.hpp"
#include "formats/svg/layer_plan.hpp"
#include "formats/svg/rsvg.hpp"
#include "formats/svg_layers.hpp"

namespace pegbar::formats {
namespace svg {
namespace {

/// A smaller page is enlarged by a whole number, since figures build best from some hundreds of pixels tall.
constexpr double kLeastSide = 1000;
/// A larger one is reduced: the atlas would hold no more of it.
constexpr double kMostSide = 4096;
/// Paint beside the page is kept as far as this many pixels from it, which takes in a view that was drawn there.
constexpr int kPasteboard = 2048;
/// Each layer is first sought in a picture this many pixels a side, of the page and all round it.
constexpr int kProbeSide = 128;

std::optional<Vec2> stated_page(pugi::xml_node root) {
  pugi::xml_document document;
  pugi::xml_node bare = document.append_child("svg");
  for (const char* name : {"width", "height", "viewBox"}) bare.append_copy(root.attribute(name));
  std::optional<Vec2> page = page_of(load(printed(bare)).get());
  if (page && (!(page->minCoeff() > 0) || !page->allFinite())) {
    throw InputError("its page has no area; give it a width and a height");
  }
  return page;
}

cv::Rect grown(const cv::Rect& box, int margin) {
  return box - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin);
}

/// In Cairo's pixels: blue first, and multiplied by their alpha.
Image rendered(RsvgHandle* document, cv::Size size) {
  Image pixels(size, Pixel::all(0));
  const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface(
      cairo_image_surface_create_for_data(pixels.data, CAIRO_FORMAT_ARGB32, size.width, size.height, size.width * 4),
      &cairo_surface_destroy);
  const std::unique_ptr<cairo_t, void (*)(cairo_t*)> context(cairo_create(surface.get()), &cairo_destroy);
  const RsvgRectangle viewport{0, 0, static_cast<double>(size.width), static_cast<double>(size.height)};
  GError* error = nullptr;
  rsvg_handle_render_document(document, context.get(), &viewport, &error);
  check(error);
  cairo_surface_flush(surface.get());
  return pixels;
}

/// Round the shapes and bitmaps, if the view is `side` pixels square. It leaves out markers, filters and clips.
cv::Rect2d outline_of(RsvgHandle* document, double side) {
  const RsvgRectangle viewport{0, 0, side, side};
  RsvgRectangle ink{};
  RsvgRectangle shapes{};
  GError* error = nullptr;
  rsvg_handle_get_geometry_for_layer(document, nullptr, &viewport, &ink, &shapes, &error);
  check(error);
  return cv::Rect2d(ink.x, ink.y, ink.width, ink.height) | cv::Rect2d(shapes.x, shapes.y, shapes.width, shapes.height);
}

void gather_leaves(std::vector<PlannedLayer>& plan, std::vector<PlannedLayer*>& leaves) {
  for (PlannedLayer& planned : plan) {
    if (!planned.layer.is_group) leaves.push_back(&planned);
    gather_leaves(planned.children, leaves);
  }
}

std::vector<Layer> finished(std::vector<PlannedLayer>& plan, cv::Size canvas) {
  std::vector<Layer> layers;
  for (PlannedLayer& planned : plan) {
    if (planned.is_loose && planned.layer.cel.empty()) continue;
    planned.layer.canvas = canvas;
    planned.layer.children = finished(planned.children, canvas);
    layers.push_back(std::move(planned.layer));
  }
  return layers;
}

/// Gives the root a size in pixels, so that it can lie within a frame.
void set_page(pugi::xml_node root, const Vec2& page) {
  for (const char* name : {"x", "y", "xmlns"}) root.remove_attribute(name);
  set_attribute(root, "width", fmt::format("{}", page.x()));
  set_attribute(root, "height", fmt::format("{}", page.y()));
  override_style(root, "overflow", "visible");
}

class Painter {
 public:
  Painter(Source& source, ArtBudget& budget)
      : source_(source), budget_(budget), excerpts_(source.document.document_element()) {}

  /// Gives the canvas, whose width it chooses unless one is given.
  cv::Size paint(std::vector<PlannedLayer>& plan, std::optional<int> width = {}) {
    const cv::Size2d page = settle_page();
    zoom_ = width ? *width / page.width : zoom_for(page);
    const auto pixels = [&](double length) { return std::llround(std::clamp(length * zoom_, 1.0, 1e9)); };
    const cv::Size canvas = checked_canvas(pixels(page.width), pixels(page.height));
    std::vector<PlannedLayer*> leaves;
    gather_leaves(plan, leaves);
    std::vector<std::optional<cv::Rect>> boxes(leaves.size());
    parallel_for(count(leaves), [&](int i) { boxes[i] = box_of(*leaves[i], grown({{}, canvas}, kPasteboard)); });
    for (int i = 0; i < count(leaves); ++i) {
      budget_.count_stored(boxes[i].value_or(cv::Rect()).size());
      if (boxes[i]) continue;
      source_.warnings.push_back(
          fmt::format("'{}' lies far off the page, and is left out; move it onto the page", leaves[i]->layer.name));
    }
    parallel_for(count(leaves),
                 [&](int i) { leaves[i]->layer.cel = painted(*leaves[i], boxes[i].value_or(cv::Rect())); });
    return canvas;
  }

 private:
  /// A page with no size reaches as far as its shapes do, and so does the first of several.
  cv::Size2d settle_page() {
    const pugi::xml_node root = source_.document.document_element();
    const std::optional<Vec2> stated = stated_page(root);
    const Vec2 page = stated.value_or(Vec2::Constant(kLeastSide));
    set_page(root, page);
    const std::vector<PlannedLayer> whole = plan_one_layer(source_);
    if (whole.empty() || (stated && !source_.has_many_pages)) return {page.x(), page.y()};
    const std::string text = excerpts_.text_of(whole[0].elements, {0, 0, kLeastSide, kLeastSide});
    const cv::Point2d corner = outline_of(load(text, RSVG_HANDLE_FLAG_UNLIMITED).get(), kLeastSide).br();
    const Vec2 least = stated.value_or(Vec2::Ones());
    return {std::fmax(corner.x, least.x()), std::fmax(corner.y, least.y())};
  }

  [[nodiscard]] double zoom_for(cv::Size2d page) const {
    const double side = std::max(page.width, page.height);
    if (side > kMostSide) return kMostSide / side;
    const bool shows_every_pixel = !source_.has_shapes && source_.widest_picture <= page.width;
    return shows_every_pixel ? 1 : std::ceil(kLeastSide / side);
  }

  [[nodiscard]] RsvgDocument document_of(const PlannedLayer& leaf, const cv::Rect& box) const {
    const cv::Rect2d view(box.x / zoom_, box.y / zoom_, box.width / zoom_, box.height / zoom_);
    return load(excerpts_.text_of(leaf.elements, view), RSVG_HANDLE_FLAG_UNLIMITED);
  }

  /// Holds all its paint within `reach`. Nothing if it has some, but none there.
  [[nodiscard]] std::optional<cv::Rect> box_of(const PlannedLayer& leaf, const cv::Rect& reach) const {
    const RsvgDocument document = document_of(leaf, reach);
    // The outline holds the hairlines that a small picture misses, and the picture what spreads past the outline.
    cv::Rect2d found = outline_of(document.get(), kProbeSide);
    const cv::Rect seen = cv::boundingRect(image::alpha_of(rendered(document.get(), {kProbeSide, kProbeSide})));
    if (!seen.empty()) found |= cv::Rect2d(grown(seen, 1));
    if (found.empty()) return cv::Rect();
    found &= cv::Rect2d(0, 0, kProbeSide, kProbeSide);
    if (!(found.area() > 0)) return std::nullopt;
    const auto on_canvas = [&](const cv::Point2d& point) {
      return reach.tl() +
             cv::Point(cvRound(point.x * reach.width / kProbeSide), cvRound(point.y * reach.height / kProbeSide));
    };
    // Cairo follows curves to a tenth of a pixel.
    return grown({on_canvas(found.tl()), on_canvas(found.br())}, std::max(reach.width, reach.height) / kProbeSide / 4);
  }

  [[nodiscard]] Cel painted(const PlannedLayer& leaf, const cv::Rect& box) const {
    if (box.empty()) return {};
    Cel cel = budget_.keep({rendered(document_of(leaf, box).get(), box.size()), box.tl()});
    if (cel.empty()) return cel;
    Image straight;
    cv::cvtColor(cel.pixels, straight, cv::COLOR_mRGBA2RGBA);
    cv::cvtColor(straight, cel.pixels, cv::COLOR_BGRA2RGBA);
    return cel;
  }

  Source& source_;
  ArtBudget& budget_;
  Excerpts excerpts_;
  double zoom_ = 1;  ///< From the page's pixels to the canvas's.
};

}  // namespace
}  // namespace svg

Artwork read_svg_layers(ByteView file, const std::filesystem::path& folder, ArtBudget& budget) {
  svg::Source source = svg::read_source(file, folder, budget);
  std::vector<svg::PlannedLayer> plan = svg::plan_layers(source, budget);
  Artwork artwork;
  artwork.canvas = svg::Painter(source, budget).paint(plan);
  artwork.layers = svg::finished(plan, artwork.canvas);
  artwork.warnings = std::move(source.warnings);
  return artwork;
}

Cel paint_svg(ByteView file, cv::Size canvas, ArtBudget& budget, std::vector<std::string>& warnings) {
  svg::Source source = svg::read_source(file, {}, budget);
  std::vector<svg::PlannedLayer> plan = svg::plan_one_layer(source);
  svg::Painter(source, budget).paint(plan, canvas.width);
  warnings.insert(warnings.end(), source.warnings.begin(), source.warnings.end());
  return plan.empty() ? Cel() : plan[0].layer.cel;
}

}  // namespace pegbar::formats
