#include "builders/flat/angles.hpp"

#include "builders/flat/angles/portrait.hpp"
#include "core/lists.hpp"
#include "core/math.hpp"

// Each cue gives points to the yaws that it suits, and the reading of the whole set with most points wins. One point
// is a hint, and four are nearly proof.
namespace pegbar::builders {
namespace {

using angles::Comparison;
using angles::Portrait;
using Reading = std::vector<float>;

constexpr int kMostCompared = 8;  // Each drawing is compared with this many, so a sprite sheet takes linear time.

/// 1 for a nose that points to the picture's left, -1 to its right, and 0 for a front or a back.
float nose_of(float yaw) {
  return std::clamp(std::round(2 * std::sin(radians(yaw))), -1.0F, 1.0F);
}

/// 1 where the face is toward us, -1 where it is away, and 0 for a side.
float nearness_of(float yaw) {
  return nose_of(yaw + 90);
}

float asymmetry(const Portrait& portrait) {
  return portrait.head_lopsided + 0.3F * portrait.lopsided;
}

/// Points for facing left, from the feet and the lie of the body.
float body_leftward(const Portrait& portrait) {
  return -4 * std::clamp(portrait.toes, -0.5F, 0.5F) - 6 * std::clamp(portrait.head_end, -0.5F, 0.5F);
}

float face_leftward(const Portrait& portrait) {
  return -3 * portrait.face_side * smoothstep(0.1F, 0.6F, portrait.face);
}

/// With nothing to compare it with, a drawing is a front unless it is plainly a profile.
float yaw_alone(const Portrait& portrait) {
  constexpr float kPlainly = 2.2F;
  const float leftward = body_leftward(portrait) + face_leftward(portrait);
  const float one_leg = smoothstep(0.4F, 0.1F, portrait.legs_apart);
  const float two_eyes =
      portrait.eye_pair * smoothstep(0.7F, 0.45F, std::abs(portrait.face_side)) * smoothstep(0.2F, 0.5F, portrait.face);
  const float two_arms =
      smoothstep(0.03F, 0.1F, portrait.arms_out) * smoothstep(0.3F, 0.15F, std::abs(portrait.head_end));
  if (asymmetry(portrait) < 0.2F || std::abs(leftward) + one_leg - 2 * two_eyes - 3 * two_arms < kPlainly) return 0;
  return leftward > 0 ? 90 : 270;
}

class PortraitRing {
 public:
  explicit PortraitRing(const std::vector<AngleClue>& clues)
      : clues_(clues),
        portraits_(mapped(clues, [](const AngleClue& clue) { return angles::portrait_of(clue.figure); })) {
    const int compared = std::min(count(clues), kMostCompared);
    for (int later = 0; later < count(clues); ++later) {
      comparisons_.emplace_back(std::min(later, compared));
      for (int i = 0; i < count(comparisons_.back()); ++i)
        comparisons_[later][i] = compare(portraits_[i], portraits_[later]);
    }
    for (const Portrait& portrait : portraits_) most_face_ = std::max(most_face_, portrait.face);
    for (int i = 0; i < count(clues); ++i) most_detail_ = std::max(most_detail_, detail(i));
    int front = 0;
    for (int i = 0; i < compared; ++i) {
      if (squareness(i) > squareness(squarest_)) squarest_ = i;
      if (squareness(i) + detail(i) / 10 > squareness(front) + detail(front) / 10) front = i;
    }
    for (int i = 0; i < count(clues); ++i) most_change_ = std::max(most_change_, change(i));
    const bool has_face = detail(front) > most_detail_ - 1;
    sightings_ = mapped(portraits_, [&](const Portrait& other) {
      return has_face && &other != &portraits_[front] ? find_face(portraits_[front], other) : angles::Sighting();
    });
  }

  /// A beam search, one drawing at a time.
  [[nodiscard]] Reading best_reading() const {
    constexpr size_t kBeam = 256;
    std::vector<std::pair<float, Reading>> beam(1);
    for (int i = 0; i < count(clues_); ++i) {
      std::vector<std::pair<float, Reading>> longer;
      for (const float yaw : candidates(i)) {
        const float own = own_points(i, yaw);
        for (auto [points, reading] : beam) {
          points += own + points_after(reading, yaw);
          reading.push_back(yaw);
          longer.emplace_back(points, std::move(reading));
        }
      }
      std::ranges::stable_sort(longer, std::greater(), &std::pair<float, Reading>::first);
      longer.resize(std::min(longer.size(), kBeam));
      beam = std::move(longer);
    }
    return beam.front().second;
  }

  /// A view whose outline is nearly the front's and which shows the whole face has turned less than it seems to or is
  /// named for: many a `side` is a three-quarter view.
  [[nodiscard]] float refined(int i, float yaw) const {
    const Portrait& portrait = portraits_[i];
    const float reshaped = between(squarest_, i).reshaped;
    const bool whole_face = sightings_[i].likeness > 0.6F || (portrait.face > 0.85F * most_face_ && portrait.face > 1);
    const bool open = !clues_[i].yaw && i != squarest_ && nose_of(yaw) != 0 && nearness_of(yaw) >= 0;
    if (!open || !whole_face || reshaped > 0.12F || asymmetry(portrait) < 0.1F) return yaw;
    float turn = reshaped < 0.09F ? 30 : 45;
    if (std::abs(portrait.face_side) > 0.5F) turn = 60;
    return nose_of(yaw) > 0 ? turn : 360 - turn;
  }

  /// Whether a drawing could as well face the other way, and it would matter.
  [[nodiscard]] bool is_in_doubt(const Reading& reading, int i) const {
    // With no name to say that it has turned, a lopsided drawing may be just a pose.
    const float no_evidence = clues_[i].turn || nearness_of(reading[i]) == 0 ? 0.15F : 1.2F;
    if (clues_[i].yaw || nose_of(reading[i]) == 0 || asymmetry(portraits_[i]) < 0.1F) return false;
    Reading turned = reading;
    turned[i] = 360 - reading[i];
    return points_of(reading) - points_of(turned) < no_evidence;
  }

 private:
  [[nodiscard]] std::vector<float> candidates(int i) const {
    const AngleClue& clue = clues_[i];
    if (clue.yaw) return {*clue.yaw};
    if (clue.turn) return {*clue.turn, std::fmod(360 - *clue.turn, 360.0F)};
    return {0, 90, 180, 270, 45, 315, 135, 225};
  }

  /// Those of its measures that have a direction hold only for `a` < `b`.
  [[nodiscard]] Comparison between(int a, int b) const {
    return a == b ? Comparison() : comparisons_[std::max(a, b)][std::min(a, b)];
  }

  /// Highest for the drawing that is most surely a front or a back.
  [[nodiscard]] float squareness(int i) const {
    const std::optional<float> told = clues_[i].yaw ? clues_[i].yaw : clues_[i].turn;
    return (told ? 1 - 2 * std::abs(nose_of(*told)) : 0) - asymmetry(portraits_[i]);
  }

  /// How far its outline is from the squarest drawing's, which is most in a side view.
  [[nodiscard]] float change(int i) const {
    const double widths = static_cast<double>(portraits_[i].shape.cols) / portraits_[squarest_].shape.cols;
    return between(squarest_, i).reshaped + 0.5F * static_cast<float>(std::abs(std::log(widths)));
  }

  /// Points for showing a face: it has spots, and colours that the other heads lack.
  [[nodiscard]] float detail(int i) const {
    const int compared = std::min(count(clues_), kMostCompared);
    float richer = 0;
    for (int other = 0; other < compared; ++other) richer += between(i, other).plainer * (i < other ? 1.0F : -1.0F);
    return 4 * portraits_[i].face / most_face_ + 10 * richer / static_cast<float>(compared);
  }

  [[nodiscard]] float own_points(int i, float yaw) const {
    constexpr float kSeldomDrawn = 1.5F;  // A three-quarter view; and from behind, one and a half times that.
    const Portrait& portrait = portraits_[i];
    const float nose = nose_of(yaw);
    const float nearness = nearness_of(yaw);
    float points = nearness * std::clamp(1 - (most_detail_ - detail(i)), -2.0F, 1.0F);
    const float same_face = smoothstep(0.45F, 0.7F, sightings_[i].likeness);
    if (nose == 0) {
      const bool another_pose = most_face_ > 0.8F && between(squarest_, i).reshaped > 0.05F;
      if (another_pose)
        points += (nearness > 0 ? 2.0F : -3.0F) * same_face * smoothstep(0.2F, 0.1F, std::abs(sightings_[i].side));
      const float excess = asymmetry(portrait) - asymmetry(portraits_[squarest_]);
      return points + 4 * smoothstep(0.25F, 0.05F, asymmetry(portrait)) + 1 - 5 * smoothstep(0.03F, 0.33F, excess);
    }
    points += nose * (body_leftward(portrait) + (nearness < 0 ? 0.3F : 1) * face_leftward(portrait) -
                      6 * same_face * sightings_[i].side);
    if (nearness != 0) return points - kSeldomDrawn * (nearness < 0 ? 1.5F : 1);
    points += 2 * smoothstep(0.4F, 0.7F, std::abs(portrait.face_side));
    if (i == squarest_) return points;
    return points - 3 * smoothstep(0.95F, 0.75F, change(i) / most_change_) -
           2 * smoothstep(0.24F, 0.12F, between(squarest_, i).reshaped);
  }

  /// Points for two drawings being of one angle. A back has a front's outline, where another pose does not.
  [[nodiscard]] static float twin_points(const Comparison& pair, float yaw) {
    if (nose_of(yaw) != 0) return -0.5F - 5 * smoothstep(0.1F, 0.35F, pair.unlike);
    return -1 - 4 * smoothstep(0.01F, 0.1F, pair.unlike) * smoothstep(0.08F, 0.03F, pair.reshaped);
  }

  /// Points for how the next drawing, at `yaw`, goes with those before it.
  [[nodiscard]] float points_after(const Reading& before, float yaw) const {
    constexpr float kHasFront = 3.5F;
    constexpr float kInOrder = 0.4F;  // Sheets tend to start at the front and turn by steps.
    const auto same = [&](float other) { return std::abs(std::remainder(other - yaw, 360.0F)) < 1; };
    float points = same(0) && std::ranges::none_of(before, same) ? kHasFront : 0;
    const float step = before.empty() ? 0 : std::abs(std::remainder(yaw - before.back(), 360.0F));
    if (before.empty() ? same(0) : step > 1 && step < 91) points += kInOrder;
    const float share = 2.0F / static_cast<float>(std::clamp(count(clues_), 2, kMostCompared));
    float as_twin = -INFINITY;
    for (int i = 0; i < std::min(count(before), kMostCompared); ++i) {
      const Comparison pair = between(i, count(before));
      points += share * 10 * std::clamp(pair.onward, -0.3F, 0.3F) * nose_of(yaw - before[i]);
      if (same(before[i])) as_twin = std::max(as_twin, twin_points(pair, yaw));
    }
    return points + (std::isfinite(as_twin) ? as_twin : 0);
  }

  [[nodiscard]] float points_of(const Reading& reading) const {
    float points = 0;
    for (int i = 0; i < count(reading); ++i) {
      points += own_points(i, reading[i]) + points_after({reading.begin(), reading.begin() + i}, reading[i]);
    }
    return points;
  }

  const std::vector<AngleClue>& clues_;
  std::vector<Portrait> portraits_;
  std::vector<std::vector<Comparison>> comparisons_;  ///< By the later drawing, then the earlier.
  std::vector<angles::Sighting> sightings_;           ///< Of the likeliest front's face.
  int squarest_ = 0;
  float most_face_ = 0.2F;  ///< Less than this is noise.
  float most_change_ = 0.01F;
  float most_detail_ = 0;
};

}  // namespace

std::vector<std::optional<float>> tell_angles(const std::vector<AngleClue>& clues) {
  std::vector<std::optional<float>> yaws = mapped(clues, &AngleClue::yaw);
  std::vector<AngleClue> drawn;
  std::ranges::copy_if(clues, std::back_inserter(drawn), [](const AngleClue& clue) { return !clue.figure.empty(); });
  if (std::ranges::all_of(drawn, [](const AngleClue& clue) { return clue.yaw.has_value(); })) return yaws;
  if (clues.size() == 1 && !clues.front().turn) return {yaw_alone(angles::portrait_of(clues.front().figure))};
  const PortraitRing turnaround(drawn);
  const Reading reading = turnaround.best_reading();
  for (int i = 0, told = 0; i < count(clues); ++i) {
    if (clues[i].figure.empty()) continue;
    if (!turnaround.is_in_doubt(reading, told)) yaws[i] = turnaround.refined(told, reading[told]);
    ++told;
  }
  return yaws;
}

}  // namespace pegbar::builders
