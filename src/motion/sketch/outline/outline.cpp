#include "motion/sketch/outline/outline.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "core/rotation.hpp"
#include "image/centre_lines.hpp"
#include "image/sampling.hpp"
#include "motion/sketch/outline/follow.hpp"
#include "motion/sketch/outline/limb_search.hpp"
#include "motion/sketch/stick/stick.hpp"

namespace pegbar::motion::sketch {
namespace {

constexpr int kLeans = 24;
constexpr int kLeansTried = 2;
/// A posed figure stands a little shorter than it does at rest.
constexpr float kStandingShortfall = 1.04F;
constexpr Annealing kTrunkAnnealing{.first = 0.07F, .last = 0.025F, .rounds = 6, .rounds_per_look = 6};
constexpr Annealing kRoughAnnealing{.first = 0.045F, .last = 0.02F, .rounds = 4, .rounds_per_look = 4};
constexpr Annealing kFineAnnealing{.first = 0.025F, .last = 0.012F, .rounds = 6, .rounds_per_look = 3};
/// An edge that is farther than this from the ink, or ink from an edge, is unexplained.
constexpr float kNear = 0.03F;
/// The cost of an outline that is wholly unexplained.
constexpr float kMismatchCost = 400;
/// A fit that costs more is not in the character's proportions. The first holds where the region is plainly a figure,
/// and the second where it is doubtful, going by the figure's cost.
constexpr float kDearestClose = 60;
constexpr float kDearestTracing = 115;
constexpr float kPlainFigure = 1.7F;
constexpr float kDoubtfulFigure = 5;
/// Likewise where no figure is made out, or only one upside down, which long ears can pass for.
constexpr float kDearestUnread = 145;
/// Radians by which the trunk and the head tend to tip toward the viewer or away, which an outline hardly shows.
constexpr float kTipGive = 0.07F;
/// In widths of the body. The middle line of a round head is hardly longer.
constexpr float kShortestBranch = 0.35F;
/// The cost of a bone that points straight at the viewer, which is how flesh fills a shape that is not its own.
constexpr float kEndOnCost = 10;
constexpr float kStretchSlack = 0.2F;

/// Every `stride`th item.
template <class Item>
std::vector<Item> thinned(const std::vector<Item>& items, int stride) {
  std::vector<Item> kept;
  for (int i = 0; i < count(items); i += stride) kept.push_back(items[i]);
  return kept;
}

/// The mean of how near each of `from` is to one of `to`, from 0 at kNear to 1.
float nearness(std::span<const Vec2> from, std::span<const Vec2> to) {
  float sum = 0;
  for (const Vec2& point : from) {
    float least = square(kNear);
    for (const Vec2& other : to) least = std::min(least, (other - point).squaredNorm());
    sum += 1 - least / square(kNear);
  }
  return sum / std::max(1.0F, static_cast<float>(from.size()));
}

Vec2 middle(const cv::Moments& mass) {
  return {mass.m10 / mass.m00 + 0.5, mass.m01 / mass.m00 + 0.5};
}

/// Holds a body of unit height at the origin, in any pose.
Grid roomy_grid() {
  return {Vec2(-1.25F, -1.25F), {200, 200}};
}

class Fitter {
 public:
  Fitter(const Armature& armature, const Flesh& flesh, const Ink& ink, const Region& region, bool stretch)
      : armature_(armature), flesh_(flesh), region_(region), stretch_(stretch), trunk_(armature.nodes.size(), true) {
    for (const Stroke& stroke : ink.strokes) add_dots(stroke, kNone, dots_);
    for (const Chain& chain : std::span(armature.chains).subspan(1)) {
      if (chain.kind != ChainKind::kLoose) show(chain, false, trunk_);
    }
  }

  /// Starts with the body at rest, as large as the region and over its middle, at the leans that cover it best.
  [[nodiscard]] std::vector<Posture> placings() const {
    Posture posture = start_posture(armature_);
    const Grid roomy = roomy_grid();
    const Frames frames = frames_of(armature_, posture);
    const cv::Moments own = mass_of(frames);
    const cv::Moments drawn = cv::moments(region_.inside, true);
    if (own.m00 == 0 || drawn.m00 == 0) return {};
    posture.scale = static_cast<float>(std::sqrt(drawn.m00 / own.m00));
    const std::vector<Feature> rim = thinned(silhouette_of(flesh_, trunk_, frames, roomy).rim, 3);
    const Vec2 own_middle = roomy.from_pixels(middle(own));
    const Quat& link = armature_.nodes[0].link;
    std::vector<std::pair<float, Posture>> ranked;
    for (int step = 0; step < kLeans; ++step) {
      const float lean = 2 * kPi * static_cast<float>(step) / kLeans;
      const Eigen::Matrix2f turn = posture.scale * Eigen::Rotation2Df(lean).toRotationMatrix();
      Posture leaning = posture;
      leaning.origin = region_.grid.from_pixels(middle(drawn)) - turn * own_middle;
      leaning.turns[0] =
          rotation_vector(link.conjugate() * rotation_by(Vec3(0, 0, lean)) * link * rotation_by(posture.turns[0]));
      float cost = 0.012F * (1 - std::cos(lean));
      for (const Feature& feature : rim) {
        const Vec2 point = leaning.origin + turn * feature.site.in(frames).head<2>();
        const float depth = image::nearest(region_.depth, region_.grid.to_pixels(point));
        cost += std::max(-depth, 0.3F * depth) / static_cast<float>(count(rim));
      }
      ranked.emplace_back(cost, std::move(leaning));
    }
    std::vector<std::pair<float, Posture>> dips;
    for (int step = 0; step < kLeans; ++step) {
      const float beside = std::min(ranked[(step + 1) % kLeans].first, ranked[(step + kLeans - 1) % kLeans].first);
      if (ranked[step].first <= beside) dips.push_back(ranked[step]);
    }
    std::ranges::stable_sort(dips, {}, &std::pair<float, Posture>::first);
    dips.resize(std::min(count(dips), kLeansTried));
    std::vector<Posture> placings = mapped(dips, &std::pair<float, Posture>::second);
    placings.push_back(upright_placing());
    return placings;
  }

  /// A start for a figure that stands, whose overlapping limbs would make it seem small by its area.
  [[nodiscard]] Posture upright_placing() const {
    const Frames rest = frames_of(armature_, start_posture(armature_));
    Box3 own;
    for (const Site& vertex : flesh_.vertices) own.extend(vertex.in(rest));
    const cv::Rect box = cv::boundingRect(region_.inside);
    Posture posture = start_posture(armature_);
    posture.scale =
        kStandingShortfall * static_cast<float>(box.height) * Grid::kPixel / std::max(own.sizes().y(), 0.1F);
    const cv::Moments drawn = cv::moments(region_.inside, true);
    posture.origin =
        region_.grid.from_pixels(Vec2(drawn.m10 / drawn.m00, box.br().y)) - Vec2(0, posture.scale * own.max().y());
    return posture;
  }

  /// The same pose, as large as the region and over its middle.
  [[nodiscard]] Solution laid_over(Solution solution) const {
    solution.traced = true;
    Posture& posture = solution.posture;
    posture.origin = Vec2::Zero();
    posture.scale = 1;
    std::ranges::fill(posture.lengths, 1.0F);
    const Frames frames = frames_of(armature_, posture);
    const cv::Moments own = mass_of(frames);
    const cv::Moments drawn = cv::moments(region_.inside, true);
    if (own.m00 == 0) return solution;
    // By its spread, which a thick pen does not change as it does the area.
    const auto spread = [](const cv::Moments& mass) { return (mass.mu20 + mass.mu02) / mass.m00 + 1; };
    posture.scale = static_cast<float>(std::sqrt(spread(drawn) / spread(own)));
    posture.origin = region_.grid.from_pixels(middle(drawn)) - posture.scale * roomy_grid().from_pixels(middle(own));
    return solution;
  }

  void match_trunk(Posture& posture) const {
    Freedom freedom = no_freedom(armature_);
    freedom.usual_scale = posture.scale;
    freedom.turns[0] = true;
    freedom.turns[armature_.chains.front().end] = true;
    // The limbs' ink would otherwise draw the trunk out to any size.
    const Site spine = Site::bone(0, armature_.face);
    const Vec2 seen = spine.in(frames_of(armature_, posture)).head<2>();
    std::vector<Pull> held = upright_pulls(posture.scale);
    held.push_back(pull_to(spine, seen, seen.normalized(), 0.03F * seen.norm() + 1e-3F, 1));
    match(freedom, trunk_, held, kTrunkAnnealing, 3, posture);
  }

  [[nodiscard]] Solution with_limbs_found(Posture posture, bool whole) const {
    const Mask trunk = silhouette_of(flesh_, trunk_, frames_of(armature_, posture), region_.grid).covered;
    Solution solution;
    solution.posed = search_limbs(armature_, flesh_, region_, trunk, whole, posture);
    solution.posed.front() = whole ? count(armature_.chains.front().nodes) : 0;
    solution.posture = std::move(posture);
    solution.stands = whole;
    return solution;
  }

  /// Fits the chains that the solution poses, and judges it.
  [[nodiscard]] Solution matched(Solution solution, const Annealing& annealing, int stride) const {
    Freedom freedom = no_freedom(armature_);
    freedom.placed = solution.stands;
    if (solution.stands) freedom.usual_scale = solution.posture.scale;
    std::vector<bool> shown(armature_.nodes.size(), solution.stands);
    for (int index = 0; index < count(armature_.chains); ++index) {
      const Chain& chain = armature_.chains[index];
      if (solution.posed[index] == 0) continue;
      show(chain, true, shown);
      for (int place = chain.root; place <= chain.end && place + 1 < count(chain.nodes); ++place) {
        freedom.turns[chain.nodes[place]] = true;
        const int next = chain.nodes[place + 1];
        if (stretch_ && index > 0 && place < chain.end && armature_.nodes[next].elastic)
          freedom.slack[next] = kStretchSlack;
      }
    }
    freedom.turns[0] = solution.stands;
    const std::vector<Pull> held = solution.stands ? upright_pulls(solution.posture.scale) : std::vector<Pull>();
    match(freedom, shown, held, annealing, stride, solution.posture);
    const Frames frames = frames_of(armature_, solution.posture);
    const std::vector<Feature> rim = silhouette_of(flesh_, shown, frames, region_.grid).rim;
    const auto edge = mapped(rim, [&](const Feature& feature) -> Vec2 { return feature.site.in(frames).head<2>(); });
    const std::vector<Vec2> ink = mapped(dots_, &Dot::at);
    const float inked = nearness(thinned(edge, 2), ink);
    const float reached = nearness(thinned(ink, 2), edge);
    solution.explained = solution.stands ? inked : reached;
    solution.cost = habit_cost(armature_, freedom, solution.posture) +
                    (solution.stands ? kMismatchCost * (1 - (inked + reached) / 2) : 20 * (1 - inked));
    for (const Pull& pull : held) solution.cost += (pull.gauge * (pull.site.in(frames)-pull.goal)).squaredNorm() / 2;
    for (const Pull& bone : depth_pulls(armature_, freedom, frames)) {
      if (solution.stands) solution.cost += kEndOnCost * square(bone.goal.normalized().z());
    }
    return solution;
  }

 private:
  static void show(const Chain& chain, bool is_shown, std::vector<bool>& nodes) {
    for (const int node : std::span(chain.nodes).subspan(chain.root)) nodes[node] = is_shown;
  }

  [[nodiscard]] cv::Moments mass_of(const Frames& frames) const {
    const std::vector<bool> all(armature_.nodes.size(), true);
    return cv::moments(silhouette_of(flesh_, all, frames, roomy_grid()).covered, true);
  }

  /// Keep each joint of the spine from tipping out of the picture's plane.
  [[nodiscard]] std::vector<Pull> upright_pulls(float scale) const {
    std::vector<Pull> pulls;
    for (int node = 0; node <= armature_.chains.front().end; ++node) {
      pulls.emplace_back(Site().add({node, 0, Vec3::UnitY()})).gauge(0, 2) = 1 / (kTipGive * scale);
    }
    return pulls;
  }

  void match(const Freedom& freedom, const std::vector<bool>& shown, std::span<const Pull> held,
             const Annealing& annealing, int stride, Posture& posture) const {
    const auto find_features = [&](const Frames& frames) {
      return thinned(silhouette_of(flesh_, shown, frames, region_.grid).rim, stride);
    };
    match_points(armature_, freedom, thinned(dots_, stride), find_features, held, annealing, posture);
  }

  const Armature& armature_;
  const Flesh& flesh_;
  const Region& region_;
  bool stretch_;
  std::vector<bool> trunk_;  ///< The nodes that are no part of a limb.
  std::vector<Dot> dots_;
};

/// The stick figure that lies along the middle of the region, for a body that is not a person's.
std::optional<Solution> read_middle(const Armature& armature, const Region& region, bool stretch) {
  Ink middle;
  middle.shake = Grid::kPixel / 3;
  for (Stroke& line : image::centre_lines(region.inside, kShortestBranch)) {
    for (Vec2& point : line) point = region.grid.from_pixels(point);
    middle.strokes.push_back(resampled(line, kSpacing));
  }
  // The head is the stoutest extremity, or of two alike the higher.
  Ring head;
  float best = 0;
  for (const Stroke& stroke : middle.strokes) {
    for (const int end : {0, count(stroke) - 1}) {
      const auto meets = [&](const Stroke& other) {
        return other.front() == stroke[end] || other.back() == stroke[end];
      };
      if (std::ranges::count_if(middle.strokes, meets) > 1) continue;
      for (int step = 0; step <= count(stroke) / 3; ++step) {
        const Vec2& point = stroke[std::abs(end - step)];
        const float depth = image::nearest(region.depth, region.grid.to_pixels(point));
        if (depth * (1 + point.y()) > best)
          std::tie(best, head) = std::pair(depth * (1 + point.y()), Ring{point, depth});
      }
    }
  }
  return head.radius > 0 ? read_stick_figure(armature, middle, head, stretch) : std::nullopt;
}

float dearest_tracing(const std::optional<OutlinedFigure>& figure) {
  if (!figure || figure->neck.y() < figure->hips.y()) return kDearestUnread;
  return std::lerp(kDearestClose, kDearestTracing, smoothstep(kPlainFigure, kDoubtfulFigure, figure->cost));
}

/// The best fit of the character's own flesh. `followed` has the directions of the region's limbs, if they are known.
std::optional<Solution> trace(const Fitter& fitter, const std::optional<Solution>& followed) {
  std::optional<Solution> best;
  const auto consider = [&](const Solution& start) {
    Solution solution = fitter.matched(start, kRoughAnnealing, 3);
    if (!best || solution.cost < best->cost) best = std::move(solution);
  };
  for (Posture& posture : fitter.placings()) {
    fitter.match_trunk(posture);
    consider(fitter.with_limbs_found(posture, true));
  }
  if (!best) return best;
  if (followed && followed->stands) consider(fitter.laid_over(*followed));
  consider(fitter.with_limbs_found(best->posture, true));
  return fitter.matched(*best, kFineAnnealing, 2);
}

}  // namespace

std::optional<Solution> read_outline(const Armature& armature, const Flesh& flesh, const Ink& ink, const Region& rough,
                                     bool stretch) {
  const Region region = tightened(rough, ink);
  const std::optional<OutlinedFigure> figure = armature.upright ? find_figure(region) : std::nullopt;
  std::optional<Solution> followed = figure ? follow_figure(armature, *figure, stretch) : std::nullopt;
  if (!armature.upright) followed = read_middle(armature, region, stretch);
  std::optional<Solution> best = trace(Fitter(armature, flesh, ink, region, stretch), followed);
  if (best && best->cost > dearest_tracing(figure)) best.reset();
  if (followed && !best) {
    best = std::move(followed);
    best->traced = false;
    best->explained = share_on(region, ink);
  }
  if (best) best->sole = region.grid.from_pixels(Vec2(0, cv::boundingRect(region.inside).y)).y();
  return best;
}

std::optional<Solution> read_limb_outlines(const Armature& armature, const Flesh& flesh, const Ink& ink,
                                           const Posture& placed, bool stretch) {
  // A limb's outline is left open where it meets the body.
  float girth = 0;
  for (const Chain& chain : std::span(armature.chains).subspan(1)) {
    if (chain.kind != ChainKind::kLoose) girth = std::max(girth, flesh.girths[chain.nodes[chain.root]]);
  }
  const Region region = enclosed_by(ink, std::min(0.3F, 3.2F * girth * placed.scale + 0.03F));
  const Fitter fitter(armature, flesh, ink, region, stretch);
  const Solution found = fitter.with_limbs_found(placed, false);
  if (std::ranges::max(found.posed) == 0) return std::nullopt;
  return fitter.matched(fitter.matched(found, kRoughAnnealing, 1), kFineAnnealing, 1);
}

}  // namespace pegbar::motion::sketch
