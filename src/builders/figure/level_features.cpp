#include <limits>

#include "builders/figure/row_offsets.hpp"
#include "builders/figure/stages.hpp"
#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

constexpr int kFeatureRows = 128;
constexpr int kFeatureColumns = 96;
constexpr int kFeatureReach = 10;           // Rows that a feature may be off by: 8% of the part.
constexpr float kSmallestPart = 0.16F;      // Of the figure's height; in less, no one would see the difference.
constexpr float kRowStretchCost = 0.4F;     // For each row gained or lost, against 1 for a colour that one row lacks.
constexpr float kDriftCost = 0.01F;         // For each row, for each row that it is moved.
constexpr float kFeatureClearGain = 0.88F;  // The warp must cut the mismatch to this, or the drawing is left alone.

constexpr float kClearGainOnGuides = 0.45F;  // Where top and bottom agree, a mismatch is likelier a hidden feature.

/// For each row of a part, how much red, green and blue rise toward the next row, and how much they fall. A feature's
/// top and bottom edges show in any view that sees it, however narrow it has become.
using RowColours = Eigen::Matrix<float, 6, Eigen::Dynamic>;

/// Counts only the side of the drawing that `other` sees too, taking the part to be round.
RowColours row_colours(const Figure& figure, int part, const PartDrawing& drawing, const Heading& other,
                       const Box2& rows) {
  PartDrawing dressed = drawing;
  for (const FigurePart& worn : figure.parts) {
    const PartDrawing* decal = worn.form == Form::kDecal && worn.parent == part ? worn.in_view(drawing.view) : nullptr;
    if (decal != nullptr) dressed.cel = image::composite(dressed.cel, decal->cel);
  }
  const Box2 box = drawing.bounds();
  const Vec2 step(box.sizes().x() / kFeatureColumns, rows.sizes().y() / kFeatureRows);
  const auto solid = [&](const Vec2& point) {
    return box.contains(point) && image::nearest(drawing.coverage, drawing.to_cel(point)) > 200;
  };
  RowColours colours = RowColours::Zero(6, kFeatureRows);
  for (int row = 0; row < kFeatureRows; ++row) {
    for (int column = 0; column < kFeatureColumns; ++column) {
      const Vec2 point = Vec2(box.min().x(), rows.min().y()) + step.cwiseProduct(Vec2(column + 0.5, row + 0.5));
      const float across = 2 * (point.x() - box.center().x()) / box.sizes().x();
      if (drawing.heading.lift({across, 0}, std::sqrt(1 - square(across))).dot(other.toward) < -0.2F) continue;
      // Clear of the outline, whose ink is in every row.
      const Vec2 up(0, step.y());
      if (!solid(point + 3 * up) || !solid(point - 3 * up) || !solid(point + Vec2(2 * step.x(), 0)) ||
          !solid(point - Vec2(2 * step.x(), 0)))
        continue;
      const auto colour = [&](float rise) {
        return image::bilinear(dressed.cel.pixels, dressed.to_cel(point + rise * up));
      };
      const Vec3 change = (colour(0.75F) + colour(0.25F) - colour(-0.25F) - colour(-0.75F)).head<3>() / (2 * 255);
      colours.col(row).head<3>() += change.cwiseMax(0);
      colours.col(row).tail<3>() -= change.cwiseMin(0);
    }
  }
  return (colours / 6).cwiseSqrt();
}

void warp_rows(PartDrawing& drawing, const std::vector<int>& offsets, const Box2& rows) {
  constexpr int kSmoothedRows =
      6;  // Rows each way over which the offsets are averaged, so that nothing is visibly crushed.
  std::vector<float> from;
  std::vector<float> to;
  for (int row = 0; row < kFeatureRows; ++row) {
    const int window = std::min({kSmoothedRows, row, kFeatureRows - 1 - row});
    float offset = 0;
    for (int k = -window; k <= window; ++k)
      offset += static_cast<float>(offsets[row + k]) / static_cast<float>(2 * window + 1);
    const auto height = [&](float place) { return rows.min().y() + rows.sizes().y() * place / (kFeatureRows - 1); };
    const float source = height(static_cast<float>(row) + offset);
    if (!from.empty() && source < from.back() + 0.4F * rows.sizes().y() / kFeatureRows && row + 1 < kFeatureRows)
      continue;
    from.push_back(source);
    to.push_back(height(static_cast<float>(row)));
  }
  if (std::is_sorted(from.begin(), from.end(), std::less_equal())) drawing.placement.match_heights(from, to);
}

/// Each hinted landmark goes to the height that it has in the drawing that the others follow, or else to its mean.
void level_by_hints(const Figure& figure, FigurePart& part, const std::vector<Marks>& landmarks) {
  const FigurePart drawn = part;
  for (PartDrawing& drawing : part.drawings) {
    const Box2 box = drawing.bounds();
    std::vector<std::pair<float, float>> pairs;
    for (const Marks& marks : landmarks) {
      std::map<int, float> heights;
      for (const auto& [name, pixel] : marks) {
        const int view = figure.hinted_view(name);
        if (const PartDrawing* marked = drawn.in_view(view)) heights[view] = marked->placement.to_plane(pixel).y();
      }
      if (!heights.contains(drawing.view)) continue;
      pairs.emplace_back(heights[drawing.view],
                         heights.contains(figure.reference) ? heights[figure.reference] : heights.begin()->second);
    }
    std::sort(pairs.begin(), pairs.end());
    std::vector<float> from{box.min().y()};
    std::vector<float> to = from;
    const float apart = box.sizes().y() / 50;
    for (const auto& [was, is] : pairs) {
      if (was < from.back() + apart || is < to.back() + apart || std::max(was, is) > box.max().y() - apart) continue;
      from.push_back(was);
      to.push_back(is);
    }
    from.push_back(box.max().y());
    to.push_back(box.max().y());
    drawing.placement.match_heights(from, to);
  }
}

/// Outward from the front, each drawing follows the nearest one before it, with which it shares most features.
void level_by_colour(const Figure& figure, int index, FigurePart& part) {
  std::vector<PartDrawing*> drawings = mapped(part.drawings, [](PartDrawing& drawing) { return &drawing; });
  std::stable_sort(drawings.begin(), drawings.end(),
                   [](auto* a, auto* b) { return a->heading.toward.z() > b->heading.toward.z(); });
  const Box2 rows = drawings.front()->bounds();
  if (rows.sizes().y() < kSmallestPart * figure.height) return;
  for (auto next = drawings.begin() + 1; next != drawings.end(); ++next) {
    PartDrawing& drawing = **next;
    const auto nearness = [&](const PartDrawing* other) { return other->heading.toward.dot(drawing.heading.toward); };
    const PartDrawing* leader =
        *std::max_element(drawings.begin(), next, [&](auto* a, auto* b) { return nearness(a) < nearness(b); });
    if (nearness(leader) < -0.2F) continue;
    const std::vector<int> offsets =
        row_offsets(row_colours(figure, index, *leader, drawing.heading, rows),
                    row_colours(figure, index, drawing, leader->heading, rows), !part.loose);
    if (!offsets.empty()) warp_rows(drawing, offsets, rows);
  }
}

}  // namespace

std::vector<int> row_offsets(const Eigen::MatrixXf& fixed, const Eigen::MatrixXf& loose, bool on_guides) {
  const int rows = static_cast<int>(fixed.cols());
  const int reach = kFeatureReach * rows / kFeatureRows;
  const int choices = 2 * reach + 1;
  const float drift = kDriftCost * kFeatureRows / static_cast<float>(rows);
  Eigen::MatrixXf costs = Eigen::MatrixXf::Constant(rows, choices, std::numeric_limits<float>::infinity());
  Eigen::MatrixXi before = Eigen::MatrixXi::Zero(rows, choices);
  costs(0, reach) = 0;
  for (int row = 1; row < rows; ++row) {
    for (int choice = std::max(0, reach - row); choice < std::min(choices, rows + reach - row); ++choice) {
      const float here = (fixed.col(row) - loose.col(row + choice - reach)).squaredNorm() +
                         drift * static_cast<float>(std::abs(choice - reach));
      for (int last = std::max(choice - 1, 0); last <= std::min(choice + 1, choices - 1); ++last) {
        const float cost = costs(row - 1, last) + here + (last == choice ? 0 : kRowStretchCost);
        if (cost < costs(row, choice)) std::tie(costs(row, choice), before(row, choice)) = std::pair(cost, last);
      }
    }
  }
  const float gain = on_guides ? kClearGainOnGuides : kFeatureClearGain;
  if (costs(rows - 1, reach) >= gain * (fixed - loose).squaredNorm() - 1) return {};
  std::vector<int> offsets(rows);
  for (int row = rows - 1, choice = reach; row >= 0; choice = before(row--, choice)) offsets[row] = choice - reach;
  return offsets;
}

void level_features(Figure& figure) {
  parallel_for(count(figure.parts), [&](int index) {
    FigurePart& part = figure.parts[index];
    if (part.form != Form::kSolid || part.drawings.size() < 2) return;
    if (part.hints.landmarks) {
      level_by_hints(figure, part, *part.hints.landmarks);
    } else if (!part.pose && (part.twin == kNone || part.cut)) {
      level_by_colour(figure, index, part);
    }
  });
}

}  // namespace pegbar::builders
