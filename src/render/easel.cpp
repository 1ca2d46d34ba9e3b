#include "render/easel.hpp"

#include <numbers>

#include <pango/pangocairo.h>
#include <opencv2/imgproc.hpp>

namespace pegbar::render {
namespace {

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

/// Cairo's pixels are premultiplied, in the order blue, green, red. They must outlive the surface.
Owned<cairo_surface_t> surface_on(Image& pixels) {
  return {cairo_image_surface_create_for_data(pixels.data, CAIRO_FORMAT_ARGB32, pixels.cols, pixels.rows,
                                              static_cast<int>(pixels.step)),
          cairo_surface_destroy};
}

}  // namespace

struct Easel::Tools {
  Image pixels;
  Owned<cairo_surface_t> surface = surface_on(pixels);
  Owned<cairo_t> pen{cairo_create(surface.get()), cairo_destroy};

  [[nodiscard]] cairo_t* dipped(const Pixel& colour) const {
    cairo_set_source_rgba(pen.get(), colour[0] / 255.0, colour[1] / 255.0, colour[2] / 255.0, colour[3] / 255.0);
    cairo_new_path(pen.get());
    return pen.get();
  }
};

Easel::Easel(cv::Size size) : tools_(new Tools{Image(size, Pixel::all(255))}) {
  cairo_set_line_cap(tools_->pen.get(), CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(tools_->pen.get(), CAIRO_LINE_JOIN_ROUND);
}

Easel::~Easel() = default;

void Easel::picture(const Image& image, const Box2& box) {
  const cv::Size size(std::max(cvRound(box.sizes().x()), 1), std::max(cvRound(box.sizes().y()), 1));
  Image scaled;
  cv::cvtColor(image, scaled, cv::COLOR_RGBA2mRGBA);
  cv::resize(scaled, scaled, size, 0, 0, size.width < image.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
  cv::cvtColor(scaled, scaled, cv::COLOR_RGBA2BGRA);
  const Owned<cairo_surface_t> source = surface_on(scaled);
  cairo_t* pen = tools_->pen.get();
  cairo_save(pen);
  cairo_set_source_surface(pen, source.get(), box.min().x(), box.min().y());
  cairo_paint(pen);
  cairo_restore(pen);
}

void Easel::panel(const Box2& box, const Pixel& colour) {
  cairo_t* pen = tools_->dipped(colour);
  cairo_rectangle(pen, box.min().x(), box.min().y(), box.sizes().x(), box.sizes().y());
  cairo_fill(pen);
}

void Easel::line(std::span<const Vec2> points, const Pixel& colour, float width) {
  cairo_t* pen = tools_->dipped(colour);
  for (const Vec2& point : points) cairo_line_to(pen, point.x(), point.y());
  cairo_set_line_width(pen, width);
  cairo_stroke(pen);
}

void Easel::dot(const Vec2& centre, float radius, const Pixel& colour) {
  cairo_t* pen = tools_->dipped(colour);
  cairo_arc(pen, centre.x(), centre.y(), radius, 0, 2 * std::numbers::pi);
  cairo_fill(pen);
}

void Easel::text(const std::string& words, const Vec2& place, const Lettering& lettering) {
  cairo_t* pen = tools_->dipped(lettering.colour);
  const std::unique_ptr<PangoLayout, void (*)(void*)> layout(pango_cairo_create_layout(pen), g_object_unref);
  const Owned<PangoFontDescription> font(pango_font_description_from_string(lettering.bold ? "Sans Bold" : "Sans"),
                                         pango_font_description_free);
  pango_font_description_set_absolute_size(font.get(), lettering.size * PANGO_SCALE);
  pango_layout_set_font_description(layout.get(), font.get());
  pango_layout_set_single_paragraph_mode(layout.get(), TRUE);
  pango_layout_set_auto_dir(layout.get(), FALSE);
  pango_layout_set_width(layout.get(), pango_units_from_double(lettering.room));
  pango_layout_set_ellipsize(layout.get(), PANGO_ELLIPSIZE_END);
  const std::unique_ptr<gchar, void (*)(void*)> valid(g_utf8_make_valid(words.c_str(), -1), g_free);
  pango_layout_set_text(layout.get(), valid.get(), -1);
  int width = 0;
  int height = 0;
  pango_layout_get_pixel_size(layout.get(), &width, &height);
  cairo_move_to(pen, place.x() - lettering.align * static_cast<float>(width), place.y() - height / 2.0);
  pango_cairo_show_layout(pen, layout.get());
}

Image Easel::image() const {
  cairo_surface_flush(tools_->surface.get());
  Image image;
  cv::cvtColor(tools_->pixels, image, cv::COLOR_BGRA2RGBA);
  return image;
}

}  // namespace pegbar::render
