#include "formats/svg/replay.hpp"

#include <cctype>
#include <memory>

#include <cairo-svg.h>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "formats/svg/rsvg.hpp"

namespace pegbar::formats::svg {
namespace {

/// Leaves out what Cairo could only give as pixels, and what is no part of a shape's own line.
constexpr std::string_view kStyles =
    "* {{ filter: none !important; mask: none !important; clip-path: none !important;"
    " marker-start: none !important; marker-mid: none !important; marker-end: none !important;"
    " stroke-dasharray: none !important; mix-blend-mode: normal !important }}"
    "text, image {{ display: none !important }}"
    "[pegbar-picture] {{ fill: rgb({}, {}, {}) !important; fill-opacity: 1 !important; stroke: none !important }}";

[[noreturn]] void refuse_as_too_large() {
  throw InputError("its shapes take over {} MB, which is the limit; simplify it, or export it as a PNG",
                   limits::kSvgBytes >> 20);
}

/// Turns each bitmap into a marked rectangle, so that its place is known and its pixels are never decoded.
std::string without_pictures(std::string_view text) {
  std::string kept;
  while (!text.empty()) {
    std::size_t taken = 1;
    if (text.starts_with("<image") && text.size() > 6 && std::isspace(static_cast<unsigned char>(text[6])) != 0) {
      kept += "<rect pegbar-picture=''";
      taken = 6;
    } else if (text.starts_with("</image>")) {
      kept += "</rect>";
      taken = 8;
    } else if (text.starts_with("\"data:") || text.starts_with("'data:")) {
      kept += text.front();
      taken = std::min(text.size(), text.find(text.front(), 1));
    } else {
      kept += text.front();
    }
    text.remove_prefix(taken);
    if (std::ssize(kept) > limits::kSvgBytes) refuse_as_too_large();
  }
  return kept;
}

cairo_status_t append(void* target, const unsigned char* bytes, unsigned length) {
  std::string& text = *static_cast<std::string*>(target);
  text.append(bytes, bytes + length);
  return std::ssize(text) > limits::kSvgBytes ? CAIRO_STATUS_WRITE_ERROR : CAIRO_STATUS_SUCCESS;
}

}  // namespace

Replay replay(ByteView file, float side) {
  const std::string text = without_pictures({reinterpret_cast<const char*>(file.data()), file.size()});
  const RsvgDocument handle = load(text);
  GError* error = nullptr;
  const std::string styles = fmt::format(kStyles, kPictureColour[0], kPictureColour[1], kPictureColour[2]);
  rsvg_handle_set_stylesheet(handle.get(), bytes_of(styles).data(), styles.size(), &error);
  check(error);
  Replay replayed;
  replayed.page = page_of(handle.get()).value_or(Vec2::Constant(kSurfaceSide));
  replayed.zoom = side / replayed.page.maxCoeff();
  const Vec2 size = replayed.page * replayed.zoom;
  if (!(size.minCoeff() >= 1) || !size.allFinite())
    throw InputError("its page has no area; give it a width and a height");
  const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface(
      cairo_svg_surface_create_for_stream(&append, &replayed.text, size.x(), size.y()), &cairo_surface_destroy);
  const std::unique_ptr<cairo_t, void (*)(cairo_t*)> context(cairo_create(surface.get()), &cairo_destroy);
  cairo_scale(context.get(), replayed.zoom, replayed.zoom);
  const RsvgRectangle viewport{0, 0, replayed.page.x(), replayed.page.y()};
  rsvg_handle_render_document(handle.get(), context.get(), &viewport, &error);
  cairo_surface_finish(surface.get());
  check(error);
  if (std::ssize(replayed.text) > limits::kSvgBytes) refuse_as_too_large();
  return replayed;
}

}  // namespace pegbar::formats::svg
