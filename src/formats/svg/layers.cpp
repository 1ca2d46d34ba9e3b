#include <algorithm>
#include <cmath>
#include <sstream>

#include <opencv2/imgproc.hpp>

#include "core/limits.hpp"
#include "core/parallel.hpp"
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
/// librsvg paints on one thread, so each lane loads the file again. It pays from this many layers to a lane.
constexpr int kLayersPerLane = 4;
constexpr int kMostLanes = 4;

std::string text_of(pugi::xml_node element) {
  std::ostringstream text;
  element.print(text, "", pugi::format_raw);
  return std::move(text).str();
}

std::optional<Vec2> stated_page(pugi::xml_node root) {
  pugi::xml_document document;
  pugi::xml_node bare = document.append_child("svg");
  for (const char* name : {"width", "height", "viewBox"}) bare.append_copy(root.attribute(name));
  std::optional<Vec2> page = page_of(load(text_of(bare)).get());
  if (page && (!(page->minCoeff() > 0) || !page->allFinite())) {
    throw InputError("its page has no area; give it a width and a height");
  }
  return page;
}

cv::Rect pixels_under(const cv::Rect2d& box, double zoom) {
  constexpr double kFar = 4.0 * limits::kImageSide;
  const auto bounded = [&](double place) { return std::isnan(place) ? 0 : std::clamp(place * zoom, -kFar, kFar); };
  return {cv::Point(cvFloor(bounded(box.x)), cvFloor(bounded(box.y))),
          cv::Point(cvCeil(bounded(box.br().x)), cvCeil(bounded(box.br().y)))};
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

class Painter {
 public:
  Painter(Source& source, std::vector<PlannedLayer>& plan, ArtBudget& budget) : source_(source), budget_(budget) {
    gather_leaves(plan, leaves_);
    lanes_ = std::clamp(count(leaves_) / kLayersPerLane, 1, kMostLanes);
  }

  /// Gives the canvas, whose width it chooses unless one is given.
  cv::Size paint(std::optional<int> width = {}) {
    const std::optional<Vec2> stated = stated_page(source_.document.document_element());
    cv::Rect2d page(0, 0, stated ? stated->x() : kLeastSide, stated ? stated->y() : kLeastSide);
    frame(page.size());
    look_through(page);
    std::vector<cv::Rect2d> inks(leaves_.size());
    for_each_leaf([&](RsvgHandle* document, int i) { inks[i] = ink_of(document, *leaves_[i]); });
    cv::Rect2d all_ink;
    for (const cv::Rect2d& ink : inks) all_ink |= ink;
    const cv::Rect2d to_ink({}, cv::Point2d(std::max(all_ink.br().x, 1.0), std::max(all_ink.br().y, 1.0)));
    if (!stated) page = to_ink;
    if (source_.has_many_pages) page |= to_ink;
    zoom_ = width ? *width / page.width : zoom_for(page.size());
    const auto pixels = [&](double length) { return std::llround(std::clamp(length * zoom_, 1.0, 1e9)); };
    const cv::Size canvas = checked_canvas(pixels(page.width), pixels(page.height));
    const std::vector<cv::Rect> boxes = place(inks, canvas);
    for_each_leaf([&](RsvgHandle* document, int i) {
      if (!boxes[i].empty()) leaves_[i]->layer.cel = painted(document, leaves_[i]->id, boxes[i]);
    });
    return canvas;
  }

 private:
  /// Puts the drawing in an outer one, whose view may reach past the page without moving anything.
  void frame(cv::Size2d page) {
    pugi::xml_node root = source_.document.document_element();
    for (const char* name : {"x", "y", "xmlns"}) root.remove_attribute(name);
    set_attribute(root, "width", fmt::format("{}", page.width));
    set_attribute(root, "height", fmt::format("{}", page.height));
    override_style(root, "overflow", "visible");
    frame_ = source_.document.append_child("svg");
    frame_.append_attribute("xmlns") = "http://www.w3.org/2000/svg";
    frame_.append_attribute("xmlns:inkscape") = "http://www.inkscape.org/namespaces/inkscape";
    frame_.append_move(root);
  }

  void look_through(const cv::Rect2d& view) {
    view_ = view;
    set_attribute(frame_, "viewBox", fmt::format("{} {} {} {}", view.x, view.y, view.width, view.height));
    text_ = text_of(frame_);
    documents_.clear();
    for (int lane = 0; lane < lanes_; ++lane) documents_.emplace_back(nullptr, &g_object_unref);
  }

  void for_each_leaf(const std::function<void(RsvgHandle*, int)>& work) {
    parallel_for(lanes_, [&](int lane) {
      if (!documents_[lane]) documents_[lane] = load(text_, RSVG_HANDLE_FLAG_UNLIMITED);
      for (int i = lane; i < count(leaves_); i += lanes_) work(documents_[lane].get(), i);
    });
  }

  /// In the page's pixels. It is measured at a moderate size, since librsvg draws in order to measure.
  cv::Rect2d ink_of(RsvgHandle* document, const PlannedLayer& leaf) const {
    const double scale = kLeastSide / std::max(view_.width, view_.height);
    const RsvgRectangle viewport{0, 0, view_.width * scale, view_.height * scale};
    RsvgRectangle ink{};
    GError* error = nullptr;
    rsvg_handle_get_geometry_for_layer(document, ("#" + leaf.id).c_str(), &viewport, &ink, nullptr, &error);
    check(error);
    return {ink.x / scale, ink.y / scale, ink.width / scale, ink.height / scale};
  }

  [[nodiscard]] double zoom_for(cv::Size2d page) const {
    const double side = std::max(page.width, page.height);
    if (side > kMostSide) return kMostSide / side;
    const bool shows_every_pixel = !source_.has_shapes && source_.widest_picture <= page.width;
    return shows_every_pixel ? 1 : std::ceil(kLeastSide / side);
  }

  /// Where each leaf may paint on the canvas. The view is widened to take them all in.
  std::vector<cv::Rect> place(const std::vector<cv::Rect2d>& inks, cv::Size canvas) {
    const auto grown = [](const cv::Rect& box, int margin) {
      return box - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin);
    };
    const cv::Rect reach = grown(cv::Rect({}, canvas), kPasteboard);
    cv::Rect region({}, canvas);
    std::vector<cv::Rect> boxes(inks.size());
    for (int i = 0; i < count(inks); ++i) {
      if (inks[i].empty()) continue;
      boxes[i] = grown(pixels_under(inks[i], zoom_), 1) & reach;
      region |= boxes[i];
      if (!boxes[i].empty()) continue;
      source_.warnings.push_back(
          fmt::format("'{}' lies far off the page, and is left out; move it onto the page", leaves_[i]->layer.name));
    }
    for (int i = 0; i < count(inks); ++i) {
      if (leaves_[i]->is_filtered) boxes[i] = region;
      budget_.count_stored(boxes[i].size());
    }
    region_ = region;
    look_through({region.x / zoom_, region.y / zoom_, region.width / zoom_, region.height / zoom_});
    return boxes;
  }

  Cel painted(RsvgHandle* document, const std::string& id, const cv::Rect& box) const {
    Cel cel{Image(box.size(), Pixel::all(0)), box.tl()};
    const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface(
        cairo_image_surface_create_for_data(cel.pixels.data, CAIRO_FORMAT_ARGB32, box.width, box.height, box.width * 4),
        &cairo_surface_destroy);
    const std::unique_ptr<cairo_t, void (*)(cairo_t*)> context(cairo_create(surface.get()), &cairo_destroy);
    cairo_translate(context.get(), region_.x - box.x, region_.y - box.y);
    const RsvgRectangle viewport{0, 0, static_cast<double>(region_.width), static_cast<double>(region_.height)};
    GError* error = nullptr;
    rsvg_handle_render_layer(document, context.get(), ("#" + id).c_str(), &viewport, &error);
    check(error);
    cairo_surface_flush(surface.get());
    cel = budget_.keep(cel);
    if (cel.empty()) return cel;
    // Cairo's pixels are blue first, and multiplied by their alpha.
    Image straight;
    cv::cvtColor(cel.pixels, straight, cv::COLOR_mRGBA2RGBA);
    cv::cvtColor(straight, cel.pixels, cv::COLOR_BGRA2RGBA);
    return cel;
  }

  Source& source_;
  ArtBudget& budget_;
  std::vector<PlannedLayer*> leaves_;
  int lanes_ = 1;
  pugi::xml_node frame_;
  std::string text_;
  std::vector<RsvgDocument> documents_;
  cv::Rect2d view_;  ///< What the frame shows, in the page's pixels.
  cv::Rect region_;  ///< The same on the canvas.
  double zoom_ = 1;  ///< From the page's pixels to the canvas's.
};

}  // namespace
}  // namespace svg

Artwork read_svg_layers(ByteView file, const std::filesystem::path& folder, ArtBudget& budget) {
  svg::Source source = svg::read_source(file, folder, budget);
  std::vector<svg::PlannedLayer> plan = svg::plan_layers(source, budget);
  Artwork artwork;
  artwork.canvas = svg::Painter(source, plan, budget).paint();
  artwork.layers = svg::finished(plan, artwork.canvas);
  artwork.warnings = std::move(source.warnings);
  return artwork;
}

Cel paint_svg(ByteView file, cv::Size canvas, ArtBudget& budget, std::vector<std::string>& warnings) {
  svg::Source source = svg::read_source(file, {}, budget);
  std::vector<svg::PlannedLayer> plan = svg::plan_one_layer(source, budget);
  if (!plan.empty()) svg::Painter(source, plan, budget).paint(canvas.width);
  warnings.insert(warnings.end(), source.warnings.begin(), source.warnings.end());
  return plan.empty() ? Cel() : plan[0].layer.cel;
}

}  // namespace pegbar::formats
