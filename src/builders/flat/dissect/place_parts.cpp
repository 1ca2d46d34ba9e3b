#include "builders/flat/dissect/place_parts.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/flat/dissect/cape.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

// Gains, against 1 for a row that is a fair surprise in its width or its place.
constexpr float kEdgeGain = 2;
constexpr float kSharedRim = 0.1F;
constexpr float kPaintGain = 0.05F;  // This and those below are for a cell.
constexpr float kPaintCost = 0.3F;   // Another part's paint says more than its own, which may be round the corner too.
constexpr float kCoverGain = 0.5F;   // What fills a row of the body should reach the outline,
constexpr float kPairCover = 0.06F;  // unless its twin may be showing behind it.
constexpr float kOutsideCost = 1.2F;
constexpr float kGapCost = 0.3F;  // Between two pieces of a part that fills its row.

constexpr float kPresent = 0.1F;      // The share of a part's row at which a paint is surely its own.
constexpr float kShowsDepth = 0.45F;  // The sine of the least turn that does.
constexpr double kPeepingLimb = 0.1;  // This and the next are shares of a far limb that show beside its twin.
constexpr double kClearLimb = 0.55;
constexpr int kLongestReach = 72;

bool is_mirror_image(const Mask& key, const Mask& view) {
  constexpr double kSameOutline = 0.93;  // Intersection over union.
  Mask image = reduced_mask(key, view.size());
  cv::flip(image, image, 1);
  return cv::countNonZero(image & view) > kSameOutline * cv::countNonZero(image | view);
}

/// Spans for all the rows, from those `found` from row `first` on. A hidden end keeps its guessed shape, moved and
/// scaled like the rows next to it.
std::vector<RowSpan> with_caps(const std::vector<RowSpan>& found, const std::vector<RowGuess>& guesses, int first) {
  constexpr int kNearRows = 6;
  std::vector<RowSpan> spans(guesses.size());
  for (int row = 0; row < count(spans); ++row) {
    const int at = row - first;
    const bool is_cap = at < 0 || at >= count(found);
    const int reach = is_cap ? kNearRows : 1;
    const int middle = std::clamp(at, 0, count(found) - 1);
    Vec4 sum = Vec4::Zero();
    for (int k = std::max(middle - reach, 0); k <= std::min(middle + reach, count(found) - 1); ++k) {
      const RowSpan& guess = guesses[first + k].span;
      sum += Vec4(found[k].middle() - guess.middle(), found[k].half(), guess.half(), 1);
    }
    const RowSpan& guess = guesses[row].span;
    const float half = guess.half() * sum.y() / sum.z();
    const float centre = guess.middle() + sum.x() / sum.w();
    spans[row] = {centre - half, centre + half};
  }
  return spans;
}

class Placer {
 public:
  Placer(std::vector<RoughPart>& body, const LevelView& key, const LevelView& view, const ViewTurn& turn)
      : body_(body),
        unplaced_(body),
        view_(view),
        turn_(turn),
        places_(body.size()),
        spans_(body.size()),
        taken_(view.solid.size(), 0) {
    view_.solid = view.solid.clone();
    mirrored_ = turn.cosine < -0.99F && is_mirror_image(key.solid, view.solid);
    if (mirrored_) turn_.cosine = -static_cast<float>(view.solid.cols) / static_cast<float>(key.solid.cols);
    axis_ = mirrored_ ? static_cast<float>(view.solid.cols) : best_axis();
  }

  std::vector<PartPlace> run() {
    for (int index = 0; index < count(body_); ++index) {
      if (body_[index].anatomy == Anatomy::kCloth) place_cape(index);
    }
    for (int index = 0; index < count(body_); ++index) {
      if (is_far(index) || body_[index].anatomy == Anatomy::kCloth) continue;
      const float merit = place_anew(index);
      if (!unplaced_[index].hung.empty() && is_free(unplaced_[index])) try_hanging(index, merit);
    }
    for (int far = 0; far < count(body_); ++far) {
      if (is_far(far)) place_behind_twin(far);
    }
    // The trunk took whatever limbs stick out of it.
    taken_ = free_limbs();
    if (cv::countNonZero(taken_) > 0 && is_free(unplaced_[0])) place_anew(0);
    return std::move(places_);
  }

 private:
  /// Cloth has no thickness to go by, and is known by its paint. From the side the body ends where it begins.
  void place_cape(int index) {
    constexpr float kNearest = 1e5F;
    const RoughPart& cape = body_[index];
    Mask cells = cape_cells(view_, cape.cloth, {cape.top, cape.bottom});
    const bool from_side = std::abs(turn_.sine) > 0.9F;
    // What goes on round the front is a collar.
    const int middle = std::clamp(cvRound(axis_), 0, cells.cols);
    if (from_side)
      cells(cv::Range::all(), turn_.sine < 0 ? cv::Range(0, middle) : cv::Range(middle, cells.cols)).setTo(0);
    places_[index] = {cells,
                      cv::Mat1f(cells.size(), kNearest),
                      cv::countNonZero(cells) > 0,
                      cv::Mat1f(cells.rows, 1, 0.0F),
                      axis_,
                      -turn_.cosine,
                      cv::Range::all(),
                      mirrored_};
    if (from_side) view_.solid.setTo(0, cells);
  }

  float place_anew(int index) {
    body_[index] = unplaced_[index];
    guess_depth(body_, index);
    return place(index);
  }

  /// If it shows beside the near one, then on that side the outline is not the near one's. Both sides are tried.
  void place_behind_twin(int far) {
    const int near = body_[far].twin;
    const auto place_far = [&] {
      taken_ = places_[near].region;
      place_anew(far);
      taken_ = Mask(taken_.size(), 0);
    };
    place_far();
    if (!is_free(unplaced_[near]) || !places_[near].trusted || cv::countNonZero(places_[far].region) == 0) return;
    shared_rim_ = 1;
    const float merit = place_anew(near);
    shared_rim_ = -1;
    if (place_anew(near) < merit) {
      shared_rim_ = 1;
      place_anew(near);
    }
    shared_rim_ = 0;
    place_far();
  }

  /// Arms, and legs below the hips.
  [[nodiscard]] Mask free_limbs() const {
    Mask limbs(taken_.size(), 0);
    for (int index = 0; index < count(body_); ++index) {
      const RoughPart& limb = body_[index];
      if (limb.anatomy < Anatomy::kArm || limb.flank != 0) continue;
      const int first = limb.anatomy == Anatomy::kArm ? 0 : cvRound(limb.joint.y() + 2 * limb.radius);
      const cv::Range rows(std::clamp(first, 0, limbs.rows - 1), limbs.rows);
      limbs.rowRange(rows).setTo(255, places_[index].region.rowRange(rows));
    }
    return limbs;
  }

  [[nodiscard]] bool inside(int y, int x) const { return x >= 0 && x < view_.edges.cols && view_.solid(y, x) != 0; }
  [[nodiscard]] bool is_free(const RoughPart& part) const {
    return !part.settled && std::abs(turn_.sine) > kShowsDepth;
  }

  /// The one that lays the trunk and the head most fully on the figure.
  [[nodiscard]] float best_axis() const {
    std::vector<std::pair<int, RowSpan>> spans;
    for (const RoughPart& part : body_) {
      if (part.parent != kNone && part.anatomy != Anatomy::kHead) continue;
      for (int y = part.top; y < part.bottom; ++y) spans.emplace_back(y, part.rows[y].span(turn_, 0));
    }
    const cv::Mat1f depth = image::depth_within(view_.solid);
    const float middle = spans[spans.size() / 2].second.middle();
    std::pair<float, float> best(-1, 0);
    for (int column = 0; column < 2 * depth.cols; ++column) {
      const float axis = static_cast<float>(column) / 2 - middle;
      float merit = 0;
      for (const auto& [y, span] : spans) {
        merit += span.half() * image::bilinear(depth, Vec2(axis + span.middle(), y + 0.5));
      }
      best = std::max(best, {merit, axis});
    }
    return best.second;
  }

  [[nodiscard]] float nearest_in(const RoughPart& part, int y) const {
    float nearest = -1e6F;
    for (const SeenSlice& slice : part.rows[y].seen(turn_, axis_))
      nearest = std::max(nearest, slice.nearness + slice.bulge);
    return nearest;
  }

  /// It stands behind its twin.
  [[nodiscard]] bool is_far(int index) const {
    const RoughPart& part = body_[index];
    if (part.twin == kNone) return false;
    if (part.flank != 0) return turn_.cosine * part.flank < -0.7F;
    return std::abs(turn_.sine) > 0.7F && turn_.sine * (part.joint.x() - body_[part.twin].joint.x()) > 0;
  }

  [[nodiscard]] bool is_exposed(int index, int y) const {
    const float reach = nearest_in(body_[index], y) + body_[index].rows[y].round;
    return std::all_of(body_.begin(), body_.end(), [&](const RoughPart& other) {
      return other.anatomy == Anatomy::kCloth || nearest_in(other, y) <= reach;
    });
  }

  /// For each paint, from -1 to 1: whether it is this part's in this row, or another's.
  [[nodiscard]] Eigen::VectorXf likings(int index, int y) const {
    const auto presence = [&](int part) { return (body_[part].paints.col(y) / kPresent).cwiseMin(1); };
    Eigen::VectorXf others = Eigen::VectorXf::Zero(body_[index].paints.rows());
    for (int other = 0; other < count(body_); ++other) {
      if (other != index && other != body_[index].twin) others = others.cwiseMax(presence(other));
    }
    return presence(index) - others;
  }

  /// `line` and `rim` are what an inner line and the outline are worth as the end of a span.
  void weigh_ends(int index, int y, float line, float rim, RowEvidence& evidence) const {
    const int row = y - body_[index].shown.start;
    const float left_share = shared_rim_ < 0 ? kSharedRim : 1;
    const float right_share = shared_rim_ > 0 ? kSharedRim : 1;
    for (int x = 0; x < view_.edges.cols; ++x) {
      if (!inside(y, x)) continue;
      const float on_rim = index == 0 && taken_(y, x) != 0 ? 0.2F : rim;
      evidence.lefts(row, x) = kEdgeGain * (inside(y, x - 1) ? line * view_.edges(y, x) : on_rim * left_share);
      evidence.rights(row, x) = kEdgeGain * (inside(y, x + 1) ? line * view_.edges(y, x + 1) : on_rim * right_share);
    }
  }

  void weigh_row(int index, int y, RowEvidence& evidence) const {
    const RoughPart& part = body_[index];
    const int row = y - part.shown.start;
    const bool exposed = is_exposed(index, y) && !is_far(index);
    const float filling = is_free(part) ? part.rows[y].fills : 0;
    const bool one_behind_other = part.twin != kNone && part.flank == 0 && !is_far(index);
    const float cover = filling * (one_behind_other ? kPairCover : kCoverGain);
    const Eigen::VectorXf likes = likings(index, y);
    const Eigen::VectorXf liking = kPaintGain * likes.cwiseMax(0) + (exposed ? kPaintCost : 0) * likes.cwiseMin(0);
    // A limb over the body gains little by lying along the body's outline.
    const float rim = part.flank != 0 || !is_free(part) ? 1 : std::lerp(0.2F, 1.0F, filling);
    const float line = exposed ? std::lerp(1.0F, 0.6F, part.twin == kNone ? filling : 0) : 0.3F;
    const float side = std::abs(turn_.sine) > 0.9F ? part.flank * turn_.sine : 0;
    const float midline = side == 0 ? 0 : body_[part.parent].row_near(part.joint.y()).span(turn_, axis_).middle();
    for (int x = 0; x < view_.edges.cols; ++x) {
      float gain = taken_(y, x) != 0 ? 0 : cover + liking[view_.paints(y, x)];
      if (!inside(y, x)) gain = -std::lerp(kOutsideCost, kGapCost, part.twin == kNone ? filling : 0);
      if (side * (static_cast<float>(x) + 0.5F - midline) < 0) gain = -kOutsideCost;
      evidence.gains(row, x) = gain;
    }
    weigh_ends(index, y, line, rim, evidence);
  }

  [[nodiscard]] RowGuess guess_row(int index, int y) const {
    const RoughPart& part = body_[index];
    const RoughRow& row = part.rows[y];
    const auto rows = static_cast<float>(view_.edges.rows);
    RowGuess guess{row.span(turn_, axis_), 0, 0.3F, 0.03F * rows};
    guess.unsure_half = std::max(std::abs(turn_.sine), 0.4F) * row.fullness * row.round + 1.5F;
    if (!is_free(part)) return guess;
    guess.slack = is_far(index) ? 0.15F : std::lerp(0.35F, 0.7F, part.twin == kNone || part.flank != 0 ? row.fills : 0);
    guess.wander = rows;
    if (part.parent == kNone) return guess;
    // It starts within its parent, and may then lean away. What is on the midline stays there.
    const float from_joint = std::abs(static_cast<float>(y) - part.joint.y());
    const bool on_midline =
        part.twin == kNone && std::any_of(body_.begin(), body_.end(), [](auto& one) { return one.flank != 0; });
    guess.wander = on_midline ? 0.02F * rows : 0.04F * rows + 0.5F * from_joint + part.rows[y].fills * row.round;
    return guess;
  }

  /// An arm found hanging is only there to be painted off the body.
  void try_hanging(int index, float merit_as_drawn) {
    const RoughPart& unplaced = unplaced_[index];
    constexpr float kClearMerit = 1.15F * kEdgeGain;  // For each row: a line down one side is not enough.
    const RoughPart as_drawn = body_[index];
    const PartPlace place_as_drawn = places_[index];
    const RoughPart& hung = body_[index] = unplaced.hung.front();
    guess_depth(body_, index);
    const bool hangs =
        place(index) > std::max(merit_as_drawn, kClearMerit * static_cast<float>(hung.bottom - hung.top));
    body_[index] = hangs ? unplaced : as_drawn;
    places_[index].trusted = false;
    if (!hangs) places_[index] = place_as_drawn;
  }

  /// Gives the merit of the place.
  float place(int index) {
    RoughPart& part = body_[index];
    const cv::Size size(view_.edges.cols, part.shown.size());
    RowEvidence evidence{cv::Mat1f(size, 0.0F), cv::Mat1f(size, 0.0F), cv::Mat1f(size, 0.0F)};
    std::vector<RowGuess> guesses(part.bottom - part.top);
    for (int y = part.top; y < part.bottom; ++y) guesses[y - part.top] = guess_row(index, y);
    int reach = view_.edges.rows / 16;
    for (int y = part.shown.start; y < part.shown.end; ++y) {
      weigh_row(index, y, evidence);
      const RowSpan& span = guesses[y - part.top].span;
      const cv::Rect run = cv::boundingRect(view_.solid.row(y));
      if (is_free(part))
        reach = std::max({reach, std::abs(cvRound(span.left) - run.x), std::abs(run.br().x - cvRound(span.right))});
    }
    const auto first = guesses.begin() + (part.shown.start - part.top);
    const RowFit fit =
        fit_rows({first, first + part.shown.size()}, evidence, mirrored_ ? 1 : std::min(reach, kLongestReach));
    spans_[index] = with_caps(fit.spans, guesses, part.shown.start - part.top);
    draw(index, guesses);
    places_[index].trusted = is_trusted(index, guesses);
    if (is_far(index) && !mirrored_) judge_far(places_[index]);
    if (is_free(part) && places_[index].trusted) learn(index, guesses);
    return fit.merit;
  }

  [[nodiscard]] cv::Mat1f shifts_of(int index, const std::vector<RowGuess>& guesses) const {
    constexpr double kBlur = 0.05;  // Of the figure's height: a part leans, but its paint must not ripple.
    cv::Mat1f shifts(view_.edges.rows, 1, 0.0F);
    if (mirrored_) return shifts;
    for (int y = 0; y < shifts.rows; ++y) {
      const int row = std::clamp(y - body_[index].top, 0, count(guesses) - 1);
      shifts(y) = spans_[index][row].middle() - guesses[row].span.middle();
    }
    cv::GaussianBlur(shifts, shifts, {1, 0}, 1, kBlur * shifts.rows, cv::BORDER_REPLICATE);
    return shifts;
  }

  void draw(int index, const std::vector<RowGuess>& guesses) {
    const RoughPart& part = body_[index];
    PartPlace& place = places_[index] = {Mask(view_.edges.size(), 0),
                                         cv::Mat1f(view_.edges.size(), -1e6F),
                                         true,
                                         shifts_of(index, guesses),
                                         axis_,
                                         -turn_.cosine,
                                         part.shown,
                                         mirrored_};
    for (int y = part.top; y < part.bottom; ++y) {
      const RowSpan& from = guesses[y - part.top].span;
      const RowSpan& to = spans_[index][y - part.top];
      for (const SeenSlice& slice : part.rows[y].seen(turn_, axis_)) {
        const float scale = to.half() / from.half();
        const float middle = to.middle() + scale * (slice.span.middle() - from.middle());
        const float half = scale * slice.span.half();
        for (int x = std::max(cvRound(middle - half), 0); x < std::min(cvRound(middle + half), view_.edges.cols); ++x) {
          const float height = std::sqrt(std::max(1 - square((static_cast<float>(x) + 0.5F - middle) / half), 0.0F));
          place.region(y, x) = view_.solid(y, x);
          place.nearness(y, x) = std::max(place.nearness(y, x), slice.nearness + slice.bulge * height);
        }
      }
    }
  }

  /// A far limb that shows beside its twin keeps those cells from it. It is drawn well enough only if it stands clear.
  void judge_far(PartPlace& place) const {
    const double beside =
        cv::countNonZero(place.region & ~taken_ & ~places_[0].region) / (cv::countNonZero(place.region) + 1.0);
    place.trusted = beside > kClearLimb;
    if (beside < kPeepingLimb) place.region = 0;
  }

  /// A view that has none of an arm's chief paint where the arm should be has left it out.
  [[nodiscard]] bool is_left_out(int index) const {
    int paint = 0;
    const float share = overall(body_[index].paints).maxCoeff(&paint);
    const Mask& region = places_[index].region;
    return body_[index].anatomy == Anatomy::kArm && share > 0.5F &&
           cv::countNonZero(region & (view_.paints == paint)) < 0.02 * cv::countNonZero(region);
  }

  [[nodiscard]] bool is_trusted(int index, const std::vector<RowGuess>& guesses) const {
    constexpr float kOnFigure = 0.75F;
    const RoughPart& part = body_[index];
    const auto area = static_cast<float>(cv::countNonZero(places_[index].region));
    if (is_free(part) && is_left_out(index)) return false;
    if (is_free(part) || mirrored_ || part.parent == kNone || part.anatomy == Anatomy::kHead) return area > 0;
    float expected = 0;
    for (int y = part.top; y < part.bottom; ++y) {
      for (const SeenSlice& slice : part.rows[y].seen(turn_, axis_)) expected += 2 * slice.span.half();
    }
    // A limb that strays by half its width is in another pose.
    const float half = std::max(expected / static_cast<float>(2 * count(guesses)), 3.0F);
    return area > kOnFigure * expected && cv::norm(places_[index].shifts, cv::NORM_INF) < half;
  }

  void learn(int index, const std::vector<RowGuess>& guesses) {
    RoughPart& part = body_[index];
    int exposed = 0;
    for (int y = part.top; y < part.bottom; ++y) {
      const RowSpan& from = guesses[y - part.top].span;
      const RowSpan& to = spans_[index][y - part.top];
      exposed += is_exposed(index, y) || part.rows[y].fills > 0.5F ? 1 : 0;
      part.rows[y].depth += (to.middle() - from.middle()) / turn_.sine;
      if (std::abs(turn_.sine) > 0.9F) part.rows[y].fullness *= std::max(to.half(), 0.5F) / from.half();
    }
    part.settled = 2 * exposed > part.bottom - part.top;
  }

  std::vector<RoughPart>& body_;
  std::vector<RoughPart> unplaced_;  ///< As it was before this view.
  LevelView view_;
  ViewTurn turn_;
  std::vector<PartPlace> places_;
  std::vector<std::vector<RowSpan>> spans_;
  Mask taken_;  ///< Cells that other parts account for.

  float axis_ = 0;
  bool mirrored_ = false;  ///< It is the key view's outline from behind.
  int shared_rim_ = 0;     ///< -1 if the left of the outline may be a far twin's, and 1 if the right may.
};

}  // namespace

std::vector<PartPlace> place_parts(std::vector<RoughPart>& body, const LevelView& key, const LevelView& view,
                                   const ViewTurn& turn) {
  return Placer(body, key, view, turn).run();
}

}  // namespace pegbar::builders
