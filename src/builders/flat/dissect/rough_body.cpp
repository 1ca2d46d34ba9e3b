#include "builders/flat/dissect/rough_body.hpp"

#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "image/fields.hpp"

namespace pegbar::builders {
namespace {

constexpr float kLevelArm = 0.3F;     // The steepest slope of an arm that is held straight out.
constexpr int kPaintReach = 3;        // Rows by which a colour may still be out of level.
constexpr float kFlankShare = 0.65F;  // Of the way from the middle of a body to its side: where its limbs are.

std::vector<RowSpan> runs_in(const Mask& shape, int y) {
  std::vector<RowSpan> runs;
  for (int x = 0; x < shape.cols; ++x) {
    if (shape(y, x) == 0) continue;
    if (x == 0 || shape(y, x - 1) == 0) runs.push_back({static_cast<float>(x), 0});
    runs.back().right = static_cast<float>(x + 1);
  }
  return runs;
}

Mask cells_of(const LevelView& key, const Cel& cel) {
  Mask whole(key.figure.pixels.size(), 0);
  const cv::Rect rect = cel.rect() & key.figure.rect();
  if (!rect.empty()) image::alpha_of(cel.pixels)(rect - cel.offset).copyTo(whole(rect - key.figure.offset));
  return reduced_mask(whole, key.grid.size);
}

void take_after_near_twins(std::vector<RoughPart>& body) {
  for (RoughPart& part : body) {
    if (part.flank >= 0) continue;
    const RoughPart& near = body[part.twin];
    part.paints = near.paints;
    part.side_paints = near.side_paints;
    if (const cv::Range both = near.shown & cv::Range(part.top, part.bottom); !both.empty()) part.shown = both;
  }
}

void slice(RoughPart& part, Mask shape) {
  // A hairline is still somewhere.
  if (cv::countNonZero(shape) == 0) {
    shape(std::clamp(cvFloor(part.joint.y()), 0, shape.rows - 1),
          std::clamp(cvFloor(part.joint.x()), 0, shape.cols - 1)) = 255;
  }
  const cv::Rect box = cv::boundingRect(shape);
  part.top = box.y;
  part.bottom = box.br().y;
  part.shown = {part.top, part.bottom};
  part.rows.resize(shape.rows);
  cv::Mat1f radii;
  cv::reduce(image::depth_within(shape), radii, 1, cv::REDUCE_MAX);
  for (int y = part.top; y < part.bottom; ++y) {
    RoughRow& row = part.rows[y];
    row.runs = runs_in(shape, y);
    if (row.runs.empty()) row.runs = {{part.rows[y - 1].runs.front().left, part.rows[y - 1].runs.front().left + 1}};
    float most = 0.25F;
    for (int other = part.top; other < part.bottom; ++other)
      most = std::max(most, square(std::max(radii(other) - 0.5F, 0.0F)) - square(static_cast<float>(other - y)));
    row.round = std::sqrt(most);
  }
}

/// The thickest part that shows in a row fills it, unless it is of a kind that only sticks out of others.
void find_fillers(std::vector<RoughPart>& body) {
  const auto shows = [&](const RoughPart& part, int y) { return y >= part.shown.start && y < part.shown.end; };
  const auto bulk = [&](const RoughPart& part, int y) {
    const bool by_head = std::any_of(body.begin(), body.end(), [&](const RoughPart& other) {
      return other.anatomy == Anatomy::kHead && shows(other, y);
    });
    float weight = part.flank != 0 ? 1.5F : 1;
    if (part.parent == kNone) weight = by_head ? 0.6F : 1.3F;
    if (part.anatomy == Anatomy::kArm || part.anatomy == Anatomy::kTail) weight *= 0.2F;
    if (part.anatomy == Anatomy::kOnHead && by_head) weight = 0.6F;
    if (part.anatomy == Anatomy::kCloth) weight = 0;
    return shows(part, y) ? weight * part.rows[y].round : 0;
  };
  std::vector<float> bulks(body.size());
  for (int y = 0; y < count(body.front().rows); ++y) {
    for (int index = 0; index < count(body); ++index) bulks[index] = bulk(body[index], y);
    const float most = std::max(*std::max_element(bulks.begin(), bulks.end()), 1e-3F);
    for (int index = 0; index < count(body); ++index)
      body[index].rows[y].fills = smoothstep(0.6F, 0.95F, bulks[index] / most);
  }
}

/// The outer quarters of each row.
Mask sides_of(const Mask& shape) {
  Mask sides = shape.clone();
  for (int y = 0; y < sides.rows; ++y) {
    const cv::Rect run = cv::boundingRect(sides.row(y));
    if (run.width >= 4) sides.row(y).colRange(run.x + run.width / 4, run.br().x - run.width / 4) = 0;
  }
  return sides;
}

/// From in front a foot shows little of its length.
void add_foot(RoughPart& leg, float ankle, float facing) {
  constexpr float kLonger = 0.9F;  // Than it is wide, in widths.
  const float round = leg.row_near((ankle + static_cast<float>(leg.bottom)) / 2).round;
  const float height = std::min(static_cast<float>(leg.bottom) - ankle, 2 * round);
  for (int y = leg.top; y < leg.bottom && height > 0; ++y) {
    RoughRow& row = leg.rows[y];
    const float more = kLonger * round * smoothstep(height, height / 2, static_cast<float>(leg.bottom - y));
    row.fullness = 1 + more / row.round;
    row.lead = facing * more;
  }
}

/// Turns an arm about its joint until its tip is straight below, and clear of the body.
void add_hung(RoughPart& arm, const Mask& shape, const Vec2& tip, LevelView key) {
  constexpr float kLower = 0.03F;  // Of the figure's height: a hand that would drop less is hanging already.
  const Vec2 along = tip - arm.joint;
  arm.level = std::abs(along.y()) < kLevelArm * std::abs(along.x());
  if (along.norm() - along.y() < kLower * static_cast<float>(shape.rows)) return;
  cv::Mat1d motion =
      cv::getRotationMatrix2D({arm.joint.x(), arm.joint.y()}, -std::atan2(along.x(), along.y()) / radians(1), 1);
  motion(0, 2) += std::copysign(2 * arm.radius, along.x());
  const auto turned = [&](const cv::Mat1b& cells) {
    cv::Mat1b result;
    cv::warpAffine(cells, result, motion, cells.size(), cv::INTER_NEAREST);
    return result;
  };
  RoughPart hung = arm;
  hung.rows.clear();
  slice(hung, turned(shape));
  key.paints = turned(key.paints);
  hung.paints = paint_shares(key, turned(shape & key.solid), static_cast<int>(arm.paints.rows()), kPaintReach);
  arm.hung = {std::move(hung)};
}

}  // namespace

std::vector<SeenSlice> RoughRow::seen(const ViewTurn& turn, float axis) const {
  return mapped(runs, [&](const RowSpan& run) {
    const float thick = fullness * std::min(round, 1.5F * run.half());
    const float middle = axis + turn.cosine * run.middle() + turn.sine * depth;
    const float half = std::hypot(turn.cosine * run.half(), turn.sine * thick);
    return SeenSlice{{middle - half, middle + half},
                     turn.cosine * depth - turn.sine * run.middle(),
                     std::hypot(turn.sine * run.half(), turn.cosine * thick)};
  });
}

RowSpan RoughRow::span(const ViewTurn& turn, float axis) const {
  const std::vector<SeenSlice> slices = seen(turn, axis);
  RowSpan all = slices.front().span;
  for (const SeenSlice& one : slices) all = {std::min(all.left, one.span.left), std::max(all.right, one.span.right)};
  return all;
}

std::vector<RoughPart> rough_body(const LevelView& key, const Heading& heading, int paints,
                                  const std::vector<FlatPart>& parts, const std::vector<Cel>& cels) {
  std::vector<RoughPart> body(parts.size());
  const std::vector<Mask> visible =
      mapped(parts, [&](const FlatPart& part) { return reduced_mask(part.visible, key.grid.size); });
  for (int index = 0; index < count(parts); ++index) {
    const FlatPart& flat = parts[index];
    RoughPart& part = body[index];
    part.parent = flat.parent;
    part.anatomy = anatomy_named(flat.name);
    if (!flat.line.empty()) part.joint = key.cell_at(flat.line.front());
    part.radius = std::max(flat.radius / key.grid.width, 1.0F);
    for (int other = 0; other < count(parts); ++other) {
      if (names_twins(flat.name, parts[other].name)) part.twin = other;
    }
    if (part.twin != kNone && std::abs(heading.toward.x()) > 0.7F)
      part.flank = flat.name.ends_with(".L") == (heading.toward.x() > 0) ? 1 : -1;
    const Mask shape = cells_of(key, cels[index]);
    slice(part, shape);
    if (const cv::Rect seen = cv::boundingRect(visible[index] & shape); !seen.empty())
      part.shown = {seen.y, seen.br().y};
    // Its rim is ink, or mixed with its neighbours' paint.
    Mask inner = image::swollen(visible[index], -1);
    if (3 * cv::countNonZero(inner) < cv::countNonZero(visible[index])) inner = visible[index];
    part.paints = paint_shares(key, inner, paints, kPaintReach);
    part.side_paints = paint_shares(key, inner & sides_of(shape), paints, kPaintReach);
    if (part.anatomy == Anatomy::kLeg && heading.along(Heading(0)) && flat.line.size() > 3)
      add_foot(part, key.cell_at(flat.line[2]).y(), heading.toward.z());
    if (part.anatomy == Anatomy::kArm && part.flank == 0 && !flat.line.empty())
      add_hung(part, shape, key.cell_at(flat.line.back()), key);
  }
  take_after_near_twins(body);
  find_fillers(body);
  for (int index = 0; index < count(body); ++index) guess_depth(body, index);
  return body;
}

void study_cape(std::vector<RoughPart>& body, const LevelView* behind) {
  constexpr float kTrace = 0.04F;  // A paint's share.
  for (RoughPart& cape : body) {
    if (cape.anatomy != Anatomy::kCloth) continue;
    Eigen::ArrayXf shares = overall(cape.paints);
    if (behind != nullptr) {
      Mask cells(behind->solid.size(), 0);
      const auto last = static_cast<float>(cells.cols);
      for (int y = cape.top; y < cape.bottom; ++y) {
        const float half =
            0.7F * std::min((cape.rows[y].runs.back().right - cape.rows[y].runs.front().left) / 2, last / 2);
        cells.row(y).colRange(cvRound(last / 2 - half), cvRound(last / 2 + half)) = 255;
      }
      shares = shares.max(overall(paint_shares(*behind, cells & behind->solid, count(shares), 0)).array());
    }
    cape.cloth = (shares > kTrace && shares > overall(body.front().paints).array()).select(shares, 0);
  }
}

void guess_depth(std::vector<RoughPart>& body, int index) {
  RoughPart& part = body[index];
  if (part.settled || part.parent == kNone) return;
  const RoughPart& parent = body[part.parent];
  const RoughRow& socket = parent.row_near(part.joint.y());
  float widest = 0;
  for (const RoughRow& row : parent.rows) widest = std::max(widest, row.fullness * row.round);
  const bool beside_twin = part.flank == 0 && part.twin != kNone && body[part.twin].settled;
  for (int y = part.top; y < part.bottom; ++y) {
    RoughRow& row = part.rows[y];
    if (beside_twin) {
      const RoughRow& like = body[part.twin].row_near(static_cast<float>(y));
      row.depth = like.depth;
      row.fullness = like.fullness;
    } else {
      row.depth = socket.depth + row.lead + (parent.twin == kNone ? part.flank * kFlankShare * widest : 0);
    }
  }
}

}  // namespace pegbar::builders
