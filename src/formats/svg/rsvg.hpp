#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include <librsvg/rsvg.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/math.hpp"
#include "core/text.hpp"

namespace pegbar::formats::svg {

using RsvgDocument = std::unique_ptr<RsvgHandle, void (*)(void*)>;

inline void check(GError* error) {
  if (error == nullptr) return;
  const std::unique_ptr<GError, void (*)(GError*)> owned(error, &g_error_free);
  throw InputError("cannot be read as SVG ({}); export it again as plain SVG", stripped(error->message));
}

/// With no base address, librsvg follows no reference to a file or the network.
inline RsvgDocument load(std::string_view text, RsvgHandleFlags flags = RSVG_HANDLE_FLAGS_NONE) {
  const std::unique_ptr<GInputStream, void (*)(void*)> stream(
      g_memory_input_stream_new_from_data(text.data(), std::ssize(text), nullptr), &g_object_unref);
  GError* error = nullptr;
  RsvgDocument handle(rsvg_handle_new_from_stream_sync(stream.get(), nullptr, flags, nullptr, &error), &g_object_unref);
  check(error);
  rsvg_handle_set_dpi(handle.get(), 96);
  return handle;
}

/// In pixels. Nothing if the file states no size, and so has one pixel to the unit without end.
inline std::optional<Vec2> page_of(RsvgHandle* handle) {
  double width = 0;
  double height = 0;
  if (rsvg_handle_get_intrinsic_size_in_pixels(handle, &width, &height) != 0) return Vec2(width, height);
  gboolean has_box = 0;
  RsvgRectangle box{};
  rsvg_handle_get_intrinsic_dimensions(handle, nullptr, nullptr, nullptr, nullptr, &has_box, &box);
  return has_box != 0 ? std::optional(Vec2(box.width, box.height)) : std::nullopt;
}

}  // namespace pegbar::formats::svg
