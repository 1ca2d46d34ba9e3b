#include "motion/sketch/interpret.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "motion/sketch/outline/outline.hpp"
#include "motion/sketch/stick/stick.hpp"

namespace pegbar::motion::sketch {
namespace {

/// The widest gap in an outline, in heights, and the shares of the ink round a region that make one sure or possible.
constexpr float kOutlineGap = 0.07F;
constexpr float kSurelyOutline = 0.84F;
constexpr float kPerhapsOutline = 0.6F;
/// The shares of the ink that a reading must explain to end the search, and to be used at all.
constexpr float kConvincing = 0.78F;
constexpr float kPassable = 0.45F;
/// A simpler reading is taken unless another explains this much more of the ink.
constexpr float kSimplicity = 0.13F;
/// The most that a limb drawn by itself may cost. A line that merely passes near one costs more.
constexpr float kDearestLimb = 17;
/// The most that a stick figure may cost, to be believed where the ink could be an outline.
constexpr float kDearestFigure = 50;
/// How large, in heights of the framed character, the ink of one limb and of several can be.
constexpr float kLongestLimb = 0.62F;
constexpr float kWidestSpread = 3;
/// The cost of explaining none of the ink, when framings are compared.
constexpr float kUnexplainedCost = 30;

using Maybe = std::optional<Interpretation>;

float explained(const Maybe& found) {
  return found ? found->solution.explained : 0;
}

class Interpreter {
 public:
  Interpreter(const Character& character, const Body& body, const Armature& armature, const Sketch& sketch,
              bool stretch)
      : character_(character),
        body_(body),
        armature_(armature),
        sketch_(sketch),
        stretch_(stretch),
        ink_(prepare_ink(sketch)) {
    if (ink_.strokes.empty()) {
      throw InputError("it has no strokes; draw a stick figure, an outline or a line of action");
    }
    sticks_ = ink_;
    head_ = take_ring(sticks_);
  }

  Maybe run(const FindFramings& framings) {
    if (sticks_.strokes.empty()) return std::nullopt;
    const Region region = enclosed_by(ink_, kOutlineGap);
    const float bordering = share_on(region, sticks_);
    Maybe whole = bordering > kSurelyOutline ? outline(region) : std::nullopt;
    if (whole) {
      // A closed line round one limb can pass for a whole body.
      Maybe limbs = lone_limbs(framings, kLongestLimb);
      if (limbs && explained(limbs) > kConvincing - kSimplicity && limbs->kind == SketchKind::kLimbOutlines)
        return limbs;
    }
    Maybe figure = stick_figure();
    if (whole && explained(whole) > kConvincing) {
      // A crouching stick figure encloses as much as an outline, and a thin outline's edge can pass for sticks.
      const bool is_close = figure && figure->solution.traced && figure->solution.cost < kDearestFigure;
      return is_close && is_complete(figure) && explained(figure) > kConvincing - kSimplicity ? figure : whole;
    }
    if (is_complete(figure) && explained(figure) > kConvincing) return figure;
    if (!whole) {
      if (bordering > kPerhapsOutline) whole = outline(region);
      if (explained(figure) > explained(whole)) whole = std::move(figure);
    }
    Maybe line = named(SketchKind::kLineOfAction, read_line_of_action(armature_, sticks_, head_), ink_);
    if (line && bordering <= kSurelyOutline && explained(line) + kSimplicity > explained(whole))
      whole = std::move(line);
    Maybe limbs = lone_limbs(framings, kWidestSpread);
    if (limbs && explained(limbs) + kSimplicity > explained(whole)) return limbs;
    return whole;
  }

 private:
  static Maybe named(SketchKind kind, std::optional<Solution> solution, const Ink& ink) {
    return solution ? Maybe({kind, std::move(*solution), ink.page}) : std::nullopt;
  }

  [[nodiscard]] int limbs() const {
    return count(armature_.chains) - 1 -
           static_cast<int>(std::ranges::count(armature_.chains, ChainKind::kLoose, &Chain::kind));
  }

  [[nodiscard]] bool is_complete(const Maybe& found) const {
    return found && limbs() > 0 && limbs_posed(armature_, found->solution) == limbs();
  }

  const Flesh& flesh() {
    if (!flesh_) flesh_ = flesh_of(character_, body_, armature_);
    return *flesh_;
  }

  Maybe outline(const Region& region) {
    return named(SketchKind::kOutline, read_outline(armature_, flesh(), ink_, region, stretch_), ink_);
  }

  [[nodiscard]] Maybe stick_figure() const {
    Maybe found = named(SketchKind::kStickFigure, read_stick_figure(armature_, sticks_, head_, stretch_), ink_);
    if (head_ && (!is_complete(found) || explained(found) < kConvincing)) {
      // The ring may be two arms that meet, or a stray.
      Maybe other = named(SketchKind::kStickFigure, read_stick_figure(armature_, ink_, std::nullopt, stretch_), ink_);
      if (explained(other) > kConvincing && (is_complete(other) || explained(found) < kPassable)) return other;
    }
    return found;
  }

  /// In the framings that make the ink no larger than that many heights.
  Maybe lone_limbs(const FindFramings& framings, float largest) {
    Maybe best;
    const auto rank = [](const Solution& solution) {
      return solution.cost + kUnexplainedCost * (1 - solution.explained);
    };
    const auto consider = [&](Maybe found) {
      if (!found || found->solution.cost >
                        kDearestLimb * static_cast<float>(std::max(1, limbs_posed(armature_, found->solution))))
        return;
      if (!best || rank(found->solution) < rank(best->solution)) best = std::move(found);
    };
    const Vec3 hips = armature_.camera * armature_.start.points[body_.hips];
    for (const Framing& framing : framings()) {
      if (ink_.page.unit > largest * framing.pixels_per_unit * body_.height) continue;
      const Ink ink = prepare_ink(sketch_, framing.pixels_per_unit * body_.height);
      if (ink.strokes.empty()) continue;
      Posture placed = start_posture(armature_);
      placed.origin = ink.page.to_ink(framing.origin + framing.pixels_per_unit * Vec2(hips.x(), -hips.y()));
      if (!(placed.origin.norm() < 2)) continue;
      const Maybe sticks = named(SketchKind::kStickLimbs, read_stick_limbs(armature_, ink, placed, stretch_), ink);
      consider(sticks);
      if ((sticks && explained(sticks) > kConvincing && sticks->solution.cost < kDearestLimb / 2) ||
          flesh().triangles.empty())
        continue;
      consider(named(SketchKind::kLimbOutlines, read_limb_outlines(armature_, flesh(), ink, placed, stretch_), ink));
    }
    return best;
  }

  const Character& character_;
  const Body& body_;
  const Armature& armature_;
  const Sketch& sketch_;
  bool stretch_;
  Ink ink_;
  Ink sticks_;  ///< Without the head's ring.
  std::optional<Ring> head_;
  std::optional<Flesh> flesh_;
};

}  // namespace

int limbs_posed(const Armature& armature, const Solution& solution) {
  int limbs = 0;
  for (int chain = 1; chain < count(armature.chains); ++chain) {
    limbs += static_cast<int>(armature.chains[chain].kind != ChainKind::kLoose && solution.posed[chain] > 0);
  }
  return limbs;
}

Interpretation interpret(const Character& character, const Body& body, const Armature& armature, const Sketch& sketch,
                         const FindFramings& framings, bool stretch) {
  Maybe found = Interpreter(character, body, armature, sketch, stretch).run(framings);
  if (!found || found->solution.explained < kPassable) {
    if (count(armature.chains) == 1) {
      throw InputError(
          "the character has no arms or legs for its strokes to pose; rig its limbs, or draw one line of action for "
          "its spine");
    }
    throw InputError(
        "its strokes make no figure; draw a stick figure, an outline or a line of action, or draw one limb over a "
        "render of the character");
  }
  return std::move(*found);
}

}  // namespace pegbar::motion::sketch
