#include "builders/cutout/bends.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/rigging/skeleton.hpp"
#include "builders/sheet/paint.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

// Pixels by which two pieces overlap along their cut, so that no seam shows while the limb is as it was drawn.
constexpr float kCutOverlap = 1;

std::optional<Vec2> mark_in(const Figure& figure, const Marks& marks, int view) {
  for (const auto& [name, pixel] : marks) {
    if (figure.hinted_view(name) == view) return pixel;
  }
  return std::nullopt;
}

/// What is nearer to one bone of a line than to the others, and the discs at its ends.
Cel piece_of(const Cel& cel, const std::vector<Vec2>& line, const std::vector<float>& radii, int bone) {
  Cel piece{cel.pixels.clone(), cel.offset};
  for (int y = 0; y < cel.pixels.rows; ++y) {
    for (int x = 0; x < cel.pixels.cols; ++x) {
      const Vec2 point(x + cel.offset.x + 0.5, y + cel.offset.y + 0.5);
      float share = 1;
      for (const int bend : {bone, bone + 1}) {
        if (bend == 0 || bend + 1 == count(line)) continue;
        const Vec2 onward =
            ((line[bend] - line[bend - 1]).normalized() + (line[bend + 1] - line[bend]).normalized()).normalized();
        const float inside = (bend == bone ? 1.0F : -1.0F) * onward.dot(point - line[bend]) + kCutOverlap;
        share = std::min(share, std::max(inside, radii[bend] - (point - line[bend]).norm()) + 0.5F);
      }
      piece.pixels(y, x)[3] = cv::saturate_cast<uchar>(static_cast<float>(cel.pixels(y, x)[3]) * share);
    }
  }
  return image::trimmed(piece);
}

/// From the joint through the bends to the tip; empty unless all are marked in the view.
std::vector<Vec2> line_of(const Figure& figure, const PartHints& hints, int view) {
  std::vector<Marks> stations = hints.bends;
  stations.insert(stations.begin(), hints.joint);
  if (!hints.tip.empty()) stations.push_back(hints.tip);
  std::vector<Vec2> line;
  for (const Marks& marks : stations) {
    if (const std::optional<Vec2> pixel = mark_in(figure, marks, view)) line.push_back(*pixel);
  }
  if (hints.bends.empty() || line.size() < stations.size()) return {};
  if (hints.tip.empty()) line.emplace_back(2 * line.back() - line[line.size() - 2]);
  return line;
}

}  // namespace

std::vector<PlannedPin> cut_at_bends(ModelSheet& sheet, int view, const Figure& figure) {
  std::vector<PlannedPin> pins;
  std::vector<SheetDrawing> cut;
  for (const SheetDrawing& drawing : sheet.views[view].drawings) {
    cut.push_back(drawing);
    const std::string name = sheet.parts[drawing.part];
    const auto part = std::ranges::find(figure.parts, name, &FigurePart::name);
    const bool is_free = part != figure.parts.end() &&
                         !std::ranges::contains(figure.parts, part - figure.parts.begin(), &FigurePart::parent);
    const std::vector<Vec2> line =
        is_free && drawing.alternates.empty() ? line_of(figure, part->hints, view) : std::vector<Vec2>();
    if (line.empty()) continue;
    const cv::Mat1f depths = image::depth_within(shape_in(drawing.cel, drawing.cel.rect()));
    std::vector<float> radii;
    radii.reserve(line.size());
    for (const Vec2& point : line)
      radii.push_back(image::nearest(depths, point - Vec2(drawing.cel.offset.x, drawing.cel.offset.y)));
    for (int bone = 1; bone + 1 < count(line); ++bone) {
      std::string next = bend_name(name, bone, count(line) - 2);
      while (std::ranges::contains(sheet.parts, next)) next = with_suffix(next, "cut");
      const Cel piece = piece_of(drawing.cel, line, radii, bone);
      if (piece.empty()) break;
      if (bone == 1) cut.back().cel = piece_of(drawing.cel, line, radii, 0);
      pins.push_back({"", {sheet.parts[cut.back().part], next}, line[bone]});
      cut.push_back({count(sheet.parts), piece});
      sheet.parts.push_back(next);
    }
  }
  sheet.views[view].drawings = std::move(cut);
  return pins;
}

}  // namespace pegbar::builders
