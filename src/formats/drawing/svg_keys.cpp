#include "core/limits.hpp"
#include "core/lists.hpp"
#include "formats/drawing/readers.hpp"
#include "formats/sketch.hpp"

namespace pegbar::formats {
namespace drawn {

namespace {

Brush paintbrush_of(const Vec4& colour, float radius) {
  Brush brush = brush_of(Medium::kPaintbrush);
  brush.colour = colour.head<3>();
  brush.opacity = colour.w();
  brush.radius = radius;
  return brush;
}

DrawnMark fill_of(const SvgPath& path, const Vec4& colour) {
  DrawnMark fill{paintbrush_of(colour, 4), path.splines, path.even_odd ? MarkShape::kEvenOddFill : MarkShape::kFill};
  for (PenPath& outline : fill.paths) {
    if (outline.points.back() != outline.points.front()) outline.line_to(outline.points.front());
    outline.closed = true;
  }
  return fill;
}

bool covers_page(const SvgPath& path, const Vec2& page) {
  return count(path.splines) == 1 && is_backdrop(path, page) &&
         bounds_of(path).contains(Box2(0.005F * page, 0.995F * page));
}

}  // namespace

std::vector<DrawnMark> marks_of(const SvgPaths& page, float zoom, Vec3& paper) {
  std::vector<DrawnMark> marks;
  for (SvgPath path : page.paths) {
    const Vec4 fill = path.fill.value_or(Vec4::Zero());
    const bool is_paper = marks.empty() && fill.w() == 1 && covers_page(path, page.page);
    for (PenPath& spline : path.splines) {
      for (Vec2& point : spline.points) point *= zoom;
    }
    if (is_paper) paper = fill.head<3>();
    if (!is_paper && fill.w() > 0) marks.push_back(fill_of(path, fill));
    const Brush brush = paintbrush_of(path.stroke.value_or(Vec4::Zero()),
                                      std::min(zoom * path.stroke_width / 2, float{limits::kImageSide}));
    if (brush.opacity == 0) continue;
    for (const PenPath& spline : path.splines) {
      // Lines of one colour are drawn in one go, and run together if they are wet.
      const bool wet =
          !marks.empty() && marks.back().shape == MarkShape::kLine && marks.back().brush.colour == brush.colour;
      marks.push_back({brush, {spline}, MarkShape::kLine, wet});
    }
  }
  return marks;
}

void note_pictures(const SvgPaths& page, const std::filesystem::path& file, std::vector<std::string>& warnings) {
  const std::string warning = fmt::format("{}: its bitmaps are left out; only paths are painted", file.string());
  if (!page.pictures.empty() && !std::ranges::contains(warnings, warning)) warnings.push_back(warning);
}

}  // namespace drawn

bool names_svg_keys(const std::filesystem::path& path) {
  std::error_code missing;
  return std::filesystem::is_directory(path, missing) || extension_of(path) == ".svg";
}

OpenedDrawing read_svg_keys(const std::filesystem::path& path) {
  drawn::Context context;
  auto& [drawing, warnings, sources] = context.opened;
  const bool is_folder = std::filesystem::is_directory(path);
  sources = is_folder ? storyboard_pages(path, false) : std::vector{path};
  std::vector<SvgPaths> pages;
  Vec2 size = Vec2::Ones();
  for (const std::filesystem::path& file : sources) {
    const Bytes content = read_file(file);
    for (SvgPaths& page : concerning(file, [&] {
           return is_folder ? std::vector{read_exact_svg_paths(content)} : read_svg_layer_paths(content);
         })) {
      concerning(path, [&] { context.count_marks(count(page.paths)); });
      drawn::note_pictures(page, file, warnings);
      size = size.cwiseMax(page.page);
      pages.push_back(std::move(page));
    }
  }
  // An icon's page is too small for any grain, and a poster's too large for a film.
  constexpr float kLeastSide = 200;
  constexpr float kMostSide = 4096;
  const float zoom =
      size.maxCoeff() < kLeastSide ? std::ceil(800 / size.maxCoeff()) : std::min(1.0F, kMostSide / size.maxCoeff());
  drawing.size = {std::max(1, cvRound(zoom * size.x())), std::max(1, cvRound(zoom * size.y()))};
  for (int key = 0; key < count(pages); ++key) {
    DrawnPose& pose = drawing.root.poses.emplace_back();
    if (is_folder) pose.name = sources[key].stem();
    pose.marks = drawn::marks_of(pages[key], zoom, drawing.paper);
    drawing.root.keys.push_back({1 + key * kFramesBetweenUntimedKeys, key});
  }
  if (std::ranges::all_of(drawing.root.poses, [](const DrawnPose& pose) { return pose.marks.empty(); })) {
    throw InputError("{}: has no strokes or fills on its page; draw each key as paths, and turn any text to paths",
                     path.string());
  }
  return std::move(context.opened);
}

}  // namespace pegbar::formats
