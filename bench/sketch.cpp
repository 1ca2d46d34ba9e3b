// Draws seeded poses of a character, poses it by each drawing, and prints how often the joints land and how long it
// takes. Usage: bench_sketch CHARACTER STYLE YAW FIRST_SEED COUNT [MOTION.bvh...] STYLE is bones, rig (with tails, ears
// and capes), limbs, barless, png or outline.

#include <numeric>
#include <random>

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/rotation.hpp"
#include "core/statistics.hpp"
#include "image/centre_lines.hpp"
#include "motion/retarget/retarget.hpp"
#include "motion/sketch/pose_by_sketch.hpp"
#include "ops/character_file.hpp"
#include "raster/nearest.hpp"
#include "render/posed.hpp"
#include "timing.hpp"

namespace {

using namespace pegbar;
using motion::Body;
using motion::Role;
using motion::Stance;

constexpr float kHeight = 600;  // Pixels.
constexpr float kShake = 0.005F * kHeight;
constexpr float kTolerance = 0.03F * kHeight;
constexpr int kPage = 1500;

struct Dice {
  float between(float low, float high) { return std::uniform_real_distribution(low, high)(engine); }
  Vec2 jitter() { return {std::normal_distribution<float>()(engine), std::normal_distribution<float>()(engine)}; }
  Quat turn(const Vec3& low, const Vec3& high) {
    Vec3 degrees;
    for (int axis = 0; axis < 3; ++axis) degrees[axis] = between(low[axis], high[axis]);
    return rotation_by(degrees * radians(1));
  }

  std::mt19937 engine;
};

Stance random_stance(const Body& body, Dice& dice) {
  Stance stance = motion::neutral_stance(body);
  const auto turn = [&](int joint, const Quat& by) {
    if (joint != kNone) turn_branch(body, stance, joint, stance.turns[joint] * by * stance.turns[joint].conjugate());
  };
  turn(body.hips, body.facing * dice.turn({-12, -20, -12}, {12, 20, 12}));
  for (const int joint : std::span(body.spine).subspan(1)) {
    const Vec3 most = Vec3::Constant(joint == body.head ? 20 : 30.0F / static_cast<float>(count(body.spine) - 2));
    turn(joint, dice.turn(-most, most));
  }
  for (const motion::Limb& arm : body.arms) {
    const auto side = static_cast<float>(arm.side);
    turn(arm.upper, dice.turn({-50, -25 * side - 50, -10 * side - 70}, {50, -25 * side + 50, -10 * side + 70}));
    turn(arm.lower, rotation_by(arm.hinge * radians(dice.between(0, 115))));
    turn(arm.end, dice.turn(Vec3::Constant(-20), Vec3::Constant(20)));
  }
  for (const motion::Limb& leg : body.legs) {
    const auto side = static_cast<float>(leg.side);
    turn(leg.upper, dice.turn({-75, -25, 15 * side - 28}, {30, 25, 15 * side + 28}));
    turn(leg.lower, rotation_by(leg.hinge * radians(dice.between(0, 100))));
    turn(leg.end, dice.turn(Vec3::Constant(-15), Vec3::Constant(15)));
  }
  return stance;
}

/// A frame of one of the takes, turned to face within 20 degrees of the way that the body does at rest.
Stance captured_stance(const Body& body, const std::vector<motion::Take>& takes, Dice& dice) {
  const std::vector<Stance>& frames = takes[dice.engine() % takes.size()].frames;
  Stance stance = frames[1 + dice.engine() % (frames.size() - 1)];
  const float heading = twist_angle(stance.turns[body.hips], Vec3::UnitY()) + radians(dice.between(-20, 20));
  turn_branch(body, stance, body.hips, body.facing * rotation_by(Vec3(0, -heading, 0)));
  return stance;
}

struct Drawer {
  [[nodiscard]] Vec2 seen(const Stance& stance, const Vec3& point) const {
    const Vec3 turned = rotation_by(Vec3(0, -radians(yaw), 0)) * (point - stance.points[body.hips]);
    return Vec2(turned.x(), -turned.y()) * kHeight / body.height + Vec2::Constant(kPage / 2.0F);
  }

  [[nodiscard]] bool is_drawn(int joint) const {
    const motion::Bone& bone = body.bones[joint];
    if (bone.parent == kNone) return joint == body.hips;
    const Role role = body.bones[bone.parent].next == joint ? body.bones[bone.parent].role : bone.role;
    return is_drawn(bone.parent) && (is_loose(role) ? style == "rig" : role != Role::kOther && role != Role::kFinger);
  }

  /// A line for each bone, or for each run of bones.
  [[nodiscard]] std::vector<Stroke> sticks(const Stance& stance) const {
    std::vector<Stroke> lines;
    std::vector<int> line_of(body.bones.size(), kNone);
    for (const int joint : body.order) {
      const int parent = body.bones[joint].parent;
      if (parent == kNone || !is_drawn(joint)) continue;
      const bool runs_on =
          style != "bones" && style != "rig" && body.bones[parent].next == joint && line_of[parent] != kNone;
      if (!runs_on) lines.push_back({seen(stance, stance.points[parent])});
      line_of[joint] = runs_on ? line_of[parent] : count(lines) - 1;
      if (!is_left_out(joint)) lines[line_of[joint]].push_back(seen(stance, stance.points[joint]));
    }
    return lines;
  }

  [[nodiscard]] bool is_left_out(int joint) const {
    const auto starts = [&](const auto& limbs) { return std::ranges::contains(limbs, joint, &motion::Limb::upper); };
    const Role role = body.bones[joint].role;
    return style == "barless" &&
           (starts(body.arms) || starts(body.legs) || role == Role::kCollar || role == Role::kPelvis);
  }

  [[nodiscard]] std::vector<Stroke> outline(const Stance& stance) const {
    rig::Pose pose = rig::rest_pose(character);
    pose.joints = motion::to_transforms(character, body, stance);
    Mask covered = Mask::zeros(kPage, kPage);
    for (const render::PosedMesh& mesh : render::posed_meshes(character, pose)) {
      const auto points =
          mapped(mesh.vertices.points, [&](const Vec3& point) -> Vec3 { return seen(stance, point).homogeneous(); });
      covered |= raster::rasterise(points, mesh.mesh->surface.triangles, covered.size()).triangle >= 0;
    }
    std::vector<std::vector<cv::Point>> edges;
    cv::findContours(covered, edges, cv::RETR_LIST, cv::CHAIN_APPROX_NONE);
    std::vector<Stroke> lines;
    for (const std::vector<cv::Point>& edge : edges) {
      for (int i = 0; i < count(edge); i += 12) {
        if (i % 300 == 0) lines.push_back({Vec2(edge[i].x, edge[i].y)});
        const cv::Point& next = edge[std::min(i + 12, count(edge) - 1)];
        lines.back().emplace_back(next.x, next.y);
      }
    }
    return lines;
  }

  const Character& character;
  const Body& body;
  std::string style;
  float yaw;
};

/// With strays for a tenth of the strokes, and all of them shaky, shuffled and reversed at random.
std::vector<Stroke> spoilt(std::vector<Stroke> lines, Dice& dice) {
  Box2 box;
  for (const Stroke& line : lines) {
    for (const Vec2& point : line) box.extend(point);
  }
  for (int strays = (count(lines) + 9) / 10; strays > 0; --strays) {
    const Vec2 start = box.min() + box.sizes().cwiseProduct(Vec2(dice.between(-0.1F, 1.1F), dice.between(-0.1F, 1.1F)));
    lines.push_back({start, start + dice.jitter().normalized() * dice.between(0.08F, 0.25F) * kHeight});
  }
  for (Stroke& line : lines) {
    Stroke shaky{line.front()};
    for (int i = 1; i < count(line); ++i) {
      const int steps = 1 + static_cast<int>((line[i] - line[i - 1]).norm() / (0.025F * kHeight));
      for (int step = 1; step <= steps; ++step)
        shaky.emplace_back(line[i - 1] + (line[i] - line[i - 1]) * step / steps);
    }
    for (Vec2& point : shaky) point += kShake * dice.jitter();
    if (dice.between(0, 1) < 0.5F) std::ranges::reverse(shaky);
    line = shaky;
  }
  std::ranges::shuffle(lines, dice.engine);
  return lines;
}

std::vector<Stroke> through_picture(const std::vector<Stroke>& lines) {
  Image picture(kPage, kPage, Pixel::all(255));
  for (const Stroke& line : lines) {
    const auto pixels =
        mapped(line, [](const Vec2& point) { return cv::Point(cvRound(point.x()), cvRound(point.y())); });
    cv::polylines(picture, pixels, false, {40, 40, 40, 255}, 5, cv::LINE_AA);
  }
  return image::drawn_lines(picture);
}

struct Miss {
  float worst = 0;
  float mean = 0;
};

/// In pixels, once the two sets of joints have the same centre. `swaps` has a bit to exchange the arms, and one the
/// legs.
Miss miss_of(const Drawer& drawer, const Stance& found, const Stance& truth, unsigned swaps) {
  const Body& body = drawer.body;
  std::vector<int> twins(body.bones.size());
  std::iota(twins.begin(), twins.end(), 0);
  for (const auto& [limbs, bit] : {std::pair(&body.arms, 1U), std::pair(&body.legs, 2U)}) {
    if ((swaps & bit) == 0 || limbs->size() != 2) continue;
    int one = limbs->front().upper;
    int other = limbs->back().upper;
    for (; body.bones[one].parent != body.bones[other].parent && body.bones[body.bones[one].parent].next == one;
         other = body.bones[other].parent)
      one = body.bones[one].parent;
    for (; one != kNone && other != kNone; one = body.bones[one].next, other = body.bones[other].next) {
      std::swap(twins[one], twins[other]);
    }
  }
  std::vector<Vec2> offs;
  for (const int joint : body.order) {
    if (!drawer.is_drawn(joint)) continue;
    offs.emplace_back(drawer.seen(found, found.points[twins[joint]]) - drawer.seen(truth, truth.points[joint]));
  }
  const Vec2 centre = std::accumulate(offs.begin(), offs.end(), Vec2(0, 0)) / count(offs);
  Miss miss;
  for (const Vec2& off : offs) {
    miss.worst = std::max(miss.worst, (off - centre).norm());
    miss.mean += (off - centre).norm() / static_cast<float>(count(offs));
  }
  return miss;
}

void run(const std::vector<std::string>& arguments) {
  const Character character = ops::read_character(arguments.at(0));
  const Body body = motion::study_body(character);
  const Drawer drawer{character, body, arguments.at(1), std::stof(arguments.at(2))};
  std::vector<motion::Take> takes;
  for (const std::string& file : std::span(arguments).subspan(5)) {
    const Character actor = ops::read_character(file);
    const Body source = motion::study_body(actor);
    takes.push_back(motion::retarget(source, motion::to_take(actor, source, actor.clips.front()), body));
  }
  int by_worst = 0;
  int by_mean = 0;
  int either_side = 0;
  std::vector<float> times;
  const int first = std::stoi(arguments.at(3));
  for (int seed = first; seed < first + std::stoi(arguments.at(4)); ++seed) {
    Dice dice{std::mt19937(seed)};
    const Stance truth = takes.empty() ? random_stance(body, dice) : captured_stance(body, takes, dice);
    Sketch sketch{spoilt(drawer.style == "outline" ? drawer.outline(truth) : drawer.sticks(truth), dice),
                  Vec2::Constant(kPage),
                  {}};
    if (drawer.style == "png") sketch.strokes = through_picture(sketch.strokes);
    Stance found = body.rest;
    const auto solve = [&] {
      try {
        found =
            motion::pose_by_sketch(character, body, sketch, [] { return std::vector<motion::Framing>(); }, {drawer.yaw})
                .stance;
      } catch (const InputError&) {
        found = body.rest;
      }
    };
    times.push_back(static_cast<float>(bench::milliseconds(solve, 1)));
    const Miss miss = miss_of(drawer, found, truth, 0);
    by_worst += static_cast<int>(miss.worst < kTolerance);
    by_mean += static_cast<int>(miss.mean < kTolerance);
    const auto lands = [&](unsigned swaps) { return miss_of(drawer, found, truth, swaps).worst < kTolerance; };
    either_side += static_cast<int>(std::ranges::any_of(std::array{0U, 1U, 2U, 3U}, lands));
  }
  fmt::print(
      "{:<18} {:<7} {:<8} yaw {:>2}: of {}, worst joint {:>3}, mean joint {:>3}, worst if sides may swap {:>3}; median "
      "{:.0f} ms, most {:.0f} ms\n",
      std::filesystem::path(arguments[0]).stem().string(), drawer.style, takes.empty() ? "random" : "captured",
      drawer.yaw, times.size(), by_worst, by_mean, either_side, median(times), quantile(times, 1));
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
