#include "formats/sketch.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "formats/picture.hpp"
#include "formats/svg_paths.hpp"
#include "geometry/surface.hpp"
#include "image/centre_lines.hpp"

namespace pegbar::formats {
namespace {

namespace fs = std::filesystem;

/// Paint that differs from the paper by less cannot be seen.
constexpr float kFaintest = 0.06F;
/// As a share of the drawing's diagonal. A filled shape that is slimmer is a brush stroke, not a silhouette.
constexpr float kBroadestBrush = 0.035F;
/// More brush strokes than this are not thinned one by one; their outlines run together into the same lines.
constexpr int kMostBrushStrokes = 300;

/// Takes out the backdrops, and the paint that does not show on them.
void keep_visible(SvgPaths& drawing) {
  std::optional<Vec4> paper;
  std::erase_if(drawing.paths, [&](const SvgPath& path) {
    if (!is_backdrop(path, drawing.page)) return false;
    if (path.fill && path.fill->w() > 0.5F) paper = path.fill;
    return true;
  });
  const auto shows = [&](const std::optional<Vec4>& paint) {
    return paint && paint->w() * (*paint - paper.value_or(Vec4::Ones())).head<3>().cwiseAbs().maxCoeff() > kFaintest;
  };
  // White lines on no paper were drawn for a dark one.
  const auto has_ink = [&](const SvgPath& path) { return shows(path.stroke) || shows(path.fill); };
  if (!paper && std::ranges::none_of(drawing.paths, has_ink)) paper = Vec4::Zero();
  std::erase_if(drawing.paths, [&](const SvgPath& path) { return !has_ink(path); });
  for (SvgPath& path : drawing.paths) {
    if (!shows(path.stroke)) path.stroke.reset();
  }
}

/// The mean width of a filled shape that is long and thin, such as a ribbon or a ring; infinite for any other.
float ribbon_width(const std::vector<Stroke>& outlines) {
  constexpr float kLeastElongation = 17;  // Perimeter squared over area, which is 12.6 for a disc and 16 for a square.
  float perimeter = 0;
  float largest = 0;
  float total = 0;
  for (const Stroke& outline : outlines) {
    float area = 0;
    for (int i = 0; i < count(outline); ++i) {
      const Vec2& next = outline[(i + 1) % count(outline)];
      perimeter += (next - outline[i]).norm();
      area += geometry::cross(outline[i] - outline[0], next - outline[0]) / 2;
    }
    largest = std::max(largest, std::abs(area));
    total += std::abs(area);
  }
  const float area = std::max(2 * largest - total, total / 20);  // The other outlines are usually holes.
  return square(perimeter) > kLeastElongation * area ? 2 * area / perimeter : std::numeric_limits<float>::infinity();
}

Sketch sketch_of(SvgPaths drawing) {
  keep_visible(drawing);
  Box2 box;
  for (const SvgPath& path : drawing.paths) box.extend(bounds_of(path));
  const float size = box.isEmpty() ? 0 : box.diagonal().norm();
  Sketch sketch{{}, drawing.page, drawing.pictures};
  if (!std::isnormal(size)) return sketch;
  for (const SvgPath& path : drawing.paths) {
    std::vector<Stroke> lines =
        mapped(path.splines, [&](const PenPath& spline) { return flattened(spline, size / 2000); });
    const float width = ribbon_width(lines);
    const bool is_filled = !path.stroke || (path.fill && path.splines.front().closed && path.stroke_width < width / 2 &&
                                            path.fill->isApprox(*path.stroke));
    if (is_filled && width < kBroadestBrush * size && count(drawing.paths) <= kMostBrushStrokes) {
      lines = image::middle_of(lines, std::clamp(width / 5, size / 1000, size / 300));
    }
    std::ranges::move(lines, std::back_inserter(sketch.strokes));
  }
  return sketch;
}

/// The name with its numbers padded, so that they sort by value.
std::string sorting_key(const std::string& name) {
  std::string key;
  for (std::size_t start = 0; start < name.size();) {
    const std::size_t end = std::min(name.size(), name.find_first_not_of("0123456789", start));
    key += end > start ? fmt::format("{:0>20}", name.substr(start, end - start)) : name.substr(start, 1);
    start = std::max(end, start + 1);
  }
  return folded(key);
}

}  // namespace

Sketch read_sketch(const fs::path& file) {
  const Bytes content = read_file(file);
  return concerning(file, [&] {
    if (extension_of(file) == ".svg") return sketch_of(read_svg_paths(content));
    if (!is_picture(content))
      throw InputError("is neither an .svg nor a .png, .jpg or .webp; export the sketch as one");
    const Image picture = whole_image(decode_picture(content));
    return Sketch{image::drawn_lines(picture), Vec2(picture.cols, picture.rows), {}};
  });
}

std::vector<fs::path> storyboard_pages(const fs::path& folder, bool takes_pictures) {
  return concerning(folder, [&] {
    std::error_code cause;
    const fs::directory_iterator listing(folder, cause);
    if (cause) throw InputError("cannot be read ({}); check its permissions", cause.message());
    std::map<std::pair<std::string, std::string>, fs::path> pages;
    for (const fs::path& path : listing) {
      const std::string name = path.stem();
      const std::string extension = extension_of(path);
      if (name.starts_with('.') || (extension != ".svg" && (extension != ".png" || !takes_pictures))) continue;
      fs::path& page = pages[{sorting_key(name), name}];
      if (page.empty() || extension == ".svg") page = path;
    }
    if (pages.empty())
      throw InputError("it holds no .svg{}; put one in it for each key", takes_pictures ? " or .png" : "");
    if (count(pages) > limits::kStoryboardPages) {
      throw InputError("it holds {} sketches, over the limit of {}; split it into several clips", pages.size(),
                       limits::kStoryboardPages);
    }
    return mapped(pages, [](const auto& page) { return page.second; });
  });
}

}  // namespace pegbar::formats
