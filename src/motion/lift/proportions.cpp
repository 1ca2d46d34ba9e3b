#include "motion/lift/proportions.hpp"

#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "motion/lift/search.hpp"

namespace pegbar::motion {
namespace {

// These are shares of the height.
constexpr float kOwnSlack = 0.0002F;      // The rounding of a skeleton's file.
constexpr float kTailoredSlack = 0.004F;  // A tracked or drawn joint is not quite a pivot.
constexpr float kLongStick = 0.07F;       // Shorter sticks say little about the scale.

constexpr int kMostSamples = 600;      // Frames that a length is measured on.
constexpr int kFewFrames = 5;          // In so few, nothing says that a bone must ever lie flat.
constexpr float kLeastBuild = 0.4F;    // A stick that looks shorter than this beside the others is likely end on.
constexpr float kLivelySwing = 0.25F;  // More than breathing or a shift of weight.

// The strain that tailoring must save before a track with the character's own names is taken for another build.
constexpr float kLivelyMargin = 1;
constexpr float kStillMargin = 6;

// Student's degrees of freedom for a stick that looks too long. One stick must outlast its glitches, whereas the scale
// may rest on the only stick that lies flat.
constexpr float kLenient = 6;
constexpr float kStrict = 60;

// Each stick of a tailored figure pays these, beside the strain of the poses.
constexpr float kOddCost = 4;        // By the squared log of its proportion: builds differ by about a third.
constexpr float kNeverFlatCost = 3;  // For each radian by which a long bone is supposed never to lie flat.

/// A stick's length in the picture and the error of it, as multiples of its length at rest.
struct SeenLength {
  float length;
  float error;
};

std::vector<SeenLength> glimpses_of(const Figure& figure, const Stick& stick) {
  const float error = length_error(figure);
  std::vector<SeenLength> glimpses;
  for (int frame = 0; frame < figure.sighting.frames; frame += 1 + figure.sighting.frames / kMostSamples) {
    if (guesswork(figure, stick, frame) > 0) continue;
    glimpses.push_back({in_picture(figure, stick, frame).norm() / stick.rest.norm(), error / stick.rest.norm()});
  }
  return glimpses;
}

/// The likeliest full length. A stick that leans at random looks nearly full most often, and never longer but by error.
float full_length(const std::vector<SeenLength>& glimpses, float freedom = kLenient) {
  constexpr float kPeakBelow = 0.25F;  // Errors by which the commonest length falls short.
  const auto cost_of = [&](float full) {
    float cost = 0;
    for (const SeenLength& glimpse : glimpses) {
      const float past = (glimpse.length - full) / glimpse.error + kPeakBelow;
      cost += past < 0 ? std::log1p(-past) / 2 : freedom / 2 * std::log1p(square(past) / freedom);
    }
    return cost;
  };
  const std::vector<float> lengths = mapped(glimpses, &SeenLength::length);
  // The top is sharp, so the trials crowd toward it, and then close in on the best.
  std::vector<float> trials;
  for (int above = count(lengths) * 2 / 3 + 1; above > 0 && !lengths.empty(); above = above * 2 / 3) {
    trials.push_back(quantile(lengths, 1 - static_cast<float>(above - 1) / static_cast<float>(lengths.size())));
  }
  const auto cheapest = [&] {
    const std::vector<float> costs = mapped(trials, cost_of);
    return trials[std::ranges::min_element(costs) - costs.begin()];
  };
  if (trials.empty()) return 0;
  float best = cheapest();
  for (const float errors : {1.0F, 0.5F, 0.25F, 0.125F}) {
    trials = {best, best - errors * glimpses.front().error, best + errors * glimpses.front().error};
    best = cheapest();
  }
  return std::max(best, 0.0F);
}

Figure at_scale(const Body& body, const Sighting& sighting, float scale, float slack) {
  if (!std::isnormal(scale * body.height) || scale < 0) {
    throw InputError("no bone of the figure is ever seen to have a length; check the track's points");
  }
  const auto scaled = [&](const Bone& bone) -> Vec3 { return scale * bone.offset; };
  return make_figure(body, sighting, mapped(body.bones, scaled), scale * body.height, slack);
}

std::vector<Stick> long_sticks(const Figure& figure) {
  std::vector<Stick> sticks = figure.sticks;
  std::erase_if(sticks, [&](const Stick& stick) { return stick.rest.norm() < kLongStick * figure.height; });
  return sticks.empty() ? figure.sticks : sticks;
}

bool are_twins(const Figure& figure, const Stick& one, const Stick& other) {
  const Bone& bone = figure.body.bones[one.to];
  const Bone& other_bone = figure.body.bones[other.to];
  return bone.side != other_bone.side && bone.role == other_bone.role &&
         (one.rest - other.rest.cwiseProduct(Vec3(-1, 1, 1))).norm() < 0.15F * one.rest.norm();
}

/// How far a stick's end strays in the picture, as a share of the longest that it looks.
float swing_of(const Figure& figure, const Stick& stick) {
  Box2 strayed;
  float longest = 1e-9F;
  for (int frame = 0; frame < figure.sighting.frames; ++frame) {
    strayed.extend(in_picture(figure, stick, frame));
    longest = std::max(longest, in_picture(figure, stick, frame).norm());
  }
  return strayed.diagonal().norm() / longest;
}

/// Whether a stick swings in the picture and keeps its length, as a piece of a cutout figure does.
bool swings_flat(const Figure& figure, const Stick& stick) {
  const std::vector<SeenLength> glimpses = glimpses_of(figure, stick);
  const std::vector<float> lengths = mapped(glimpses, &SeenLength::length);
  return swing_of(figure, stick) > kLivelySwing && quantile(lengths, 0.05F) > 0.995F * quantile(lengths, 0.95F);
}

/// For each stick, the multiple of its length that it reaches in the picture; or its twin's, if that is much more.
std::vector<float> reaches_of(const Figure& figure) {
  const auto own = mapped(figure.sticks, [&](const Stick& stick) { return full_length(glimpses_of(figure, stick)); });
  std::vector<float> reaches = own;
  for (int one = 0; one < count(own); ++one) {
    if (swings_flat(figure, figure.sticks[one])) {
      const std::vector<SeenLength> glimpses = glimpses_of(figure, figure.sticks[one]);
      reaches[one] = median(mapped(glimpses, &SeenLength::length));
      continue;
    }
    for (int other = 0; other < count(own); ++other) {
      if (own[one] < 0.93F * own[other] && are_twins(figure, figure.sticks[one], figure.sticks[other])) {
        reaches[one] = own[other];
      }
    }
  }
  return reaches;
}

Figure with_lengths(const Figure& figure, const std::vector<float>& multiples) {
  std::vector<Vec3> offsets = figure.offsets;
  for (int index = 0; index < count(multiples); ++index) {
    const Stick& stick = figure.sticks[index];
    for (int joint = stick.to; joint != stick.from; joint = figure.body.bones[joint].parent) {
      offsets[joint] = multiples[index] * figure.offsets[joint];
    }
  }
  Figure tailored = make_figure(figure.body, figure.sighting, std::move(offsets), figure.height, kTailoredSlack);
  tailored.tailored = true;
  return tailored;
}

/// Sticks that are foreshortened together, by the role of the joint that they lead to. The widths are one group.
std::map<Role, std::vector<int>> groups_of(const Figure& figure) {
  std::map<Role, std::vector<int>> groups;
  for (int index = 0; index < count(figure.sticks); ++index) {
    const Role role = figure.body.bones[figure.sticks[index].to].role;
    const bool width =
        role == Role::kThigh || role == Role::kUpperArm || role == Role::kCollar || role == Role::kPelvis;
    groups[width ? Role::kHips : role].push_back(index);
  }
  return groups;
}

/// Supposes in turn that the group is never seen at more than some share of its length, and keeps the best.
std::vector<float> tailor_group(const Figure& figure, const std::vector<int>& group, const std::vector<float>& reaches,
                                std::vector<float> multiples, float lean_cost) {
  std::vector<std::pair<std::vector<float>, float>> trials;
  // The cosines of 0, 30, 45 and 60 degrees, and then end on.
  for (const float shown : {1.0F, 0.87F, 0.7F, 0.5F, 0.0F}) {
    float cost = 0;
    for (const int index : group) {
      const float reach = reaches[index];
      multiples[index] = std::max(reach, reach >= shown ? 1 : std::max(reach / shown, kLeastBuild / 2));
      cost += kOddCost * square(std::log(multiples[index])) + lean_cost * std::acos(reach / multiples[index]);
    }
    if (trials.empty() || trials.back().first != multiples) trials.emplace_back(multiples, cost);
  }
  for (auto& [trial, cost] : trials) cost += trials.size() > 1 ? least_strain(with_lengths(figure, trial)) : 0;
  return std::ranges::min_element(trials, {}, [](const auto& trial) { return trial.second; })->first;
}

Figure scaled_figure(const Body& body, const Sighting& sighting) {
  const Figure rough = at_scale(body, sighting, 1 / body.height, kOwnSlack);
  std::vector<SeenLength> glimpses;
  std::vector<Stick> sticks = long_sticks(rough);
  // From the front, the hips' width lies flat even if the figure crouches.
  if (body.legs.size() >= 2) {
    const int one = body.legs[0].upper;
    const int other = body.legs[1].upper;
    const Vec3 width = rough.offsets[other] - rough.offsets[one];
    const bool rigid = body.bones[one].parent == body.bones[other].parent && width.norm() > kLongStick;
    if (rigid && sighting.shows(one) && sighting.shows(other)) sticks.push_back({one, other, body.hips, width});
  }
  for (const Stick& stick : sticks) {
    const std::vector<SeenLength> own = glimpses_of(rough, stick);
    glimpses.insert(glimpses.end(), own.begin(), own.end());
  }
  return at_scale(body, sighting, full_length(glimpses, kStrict) / body.height, kOwnSlack);
}

/// Whether tailoring cut both bones of every one of these limbs well short. A limb may point at the camera for a whole
/// clip, but seldom a pair of them in every bone.
bool are_cut_short(const Figure& scaled, const Figure& tailored, const std::vector<Limb>& limbs) {
  std::vector<float> shares;
  for (const Limb& limb : limbs) {
    for (const int joint : {limb.lower, limb.end}) {
      if (scaled.sighting.shows(joint) && !scaled.offsets[joint].isZero()) {
        shares.push_back(tailored.offsets[joint].norm() / scaled.offsets[joint].norm());
      }
    }
  }
  return quantile(shares, 1, 1) < 0.9F;
}

/// The share of the long sticks that are seen at just their full length.
float agreement_of(const Figure& scaled) {
  const std::vector<float> reaches = reaches_of(scaled);
  float agreeing = 0;
  float total = 0;
  for (int index = 0; index < count(reaches); ++index) {
    const float length = scaled.sticks[index].rest.norm();
    if (length < kLongStick * scaled.height) continue;
    total += 1;
    agreeing += static_cast<float>(std::abs(1 - reaches[index]) < 0.005F + scaled.sighting.blur / length);
  }
  return total > 0 ? agreeing / total : 1;
}

}  // namespace

Figure tailored_figure(const Body& body, const Sighting& sighting) {
  const Figure rough = at_scale(body, sighting, 1 / body.height, kTailoredSlack);
  const std::vector<Stick> sticks = long_sticks(rough);
  const auto scales = mapped(sticks, [&](const Stick& stick) { return full_length(glimpses_of(rough, stick)); });
  const Figure figure = at_scale(body, sighting, median(scales) / body.height, kTailoredSlack);
  const std::vector<float> reaches = reaches_of(figure);
  std::vector<float> multiples = mapped(reaches, [](float reach) { return reach < kLeastBuild ? 1 : reach; });
  for (const auto& [role, group] : groups_of(figure)) {
    const bool lies_flat =
        role != Role::kHips && role != Role::kToe && role != Role::kOther && sighting.frames > kFewFrames;
    multiples = tailor_group(figure, group, reaches, multiples, lies_flat ? kNeverFlatCost : 0);
  }
  return with_lengths(figure, multiples);
}

Figure own_figure(const Body& body, const Sighting& sighting) {
  Figure scaled = scaled_figure(body, sighting);
  const float agreement = agreement_of(scaled);
  if (agreement == 1) return scaled;
  Figure tailored = tailored_figure(body, sighting);
  // In a figure that hardly moves, a short bone cannot be told from one that leans.
  const std::vector<Stick> sticks = long_sticks(scaled);
  const auto swings = mapped(sticks, [&](const Stick& stick) { return swing_of(scaled, stick); });
  const bool lively = quantile(swings, 0.75F) > kLivelySwing;
  const bool cut = are_cut_short(scaled, tailored, body.arms) || are_cut_short(scaled, tailored, body.legs);
  if (lively && cut) return tailored;
  // Tailoring always eases the poses a little. The more lengths agree, the more it must do to be believed.
  const float strain = least_strain(with_lengths(scaled, std::vector<float>(scaled.sticks.size(), 1)));
  const float margin = (lively ? kLivelyMargin : kStillMargin) + square(agreement) * (2 + strain);
  return strain - least_strain(tailored) < margin ? scaled : tailored;
}

}  // namespace pegbar::motion
