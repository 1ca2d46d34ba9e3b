#include "motion/spring/example.hpp"

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "motion/spring/fit.hpp"
#include "motion/spring/squash.hpp"
#include "motion/spring/stretch.hpp"
#include "rig/frames.hpp"
#include "rig/pose.hpp"

namespace pegbar::motion {
namespace {

constexpr double kLeastStrain = 0.001;   // Less is rounding in the file.
constexpr float kShortestBone = 0.005F;  // In heights; a shorter bone's strain is all noise.
constexpr int kMostFrames = 2400;        // More adds time and no accuracy.
constexpr float kGoodFit = 0.9F;
constexpr double kUsualStrain = 0.08;  // What the usual springs make of a lively motion.
constexpr double kMostGive = 10;       // Times the usual. Beyond it a bone only flips between its bounds.

/// A clip as the world sees it.
struct Record {
  double rate = 24;
  std::vector<std::vector<Affine>> frames;
};

/// One bone through a clip.
struct Trace {
  int joint = kNone;
  int end = kNone;  ///< The child that it runs to, if its length is measured to one.
  Curves spans;
  Curves lengths;
  double strain = 0;
};

Record record(const Character& cartoon, const Clip& clip) {
  const rig::Frames frames = rig::frames_of(clip);
  Record result{1 / frames.step, {}};
  for (int frame = 0; frame < std::min(frames.count, kMostFrames); ++frame) {
    result.frames.push_back(rig::world_transforms(cartoon, rig::sample(cartoon, clip, frames.time(frame))));
  }
  return result;
}

template <class Vector>
Curves each_frame(const Record& record, const Vector& vector) {
  Curves curves(count(record.frames), 3);
  for (int frame = 0; frame < count(record.frames); ++frame) set_vector(curves, frame, vector(record.frames[frame]));
  return curves;
}

Curves path_in(const Record& record, int joint) {
  return each_frame(record, [&](const std::vector<Affine>& world) { return Vec3(world[joint].translation()); });
}

Trace trace_of(const Body& body, int joint, int end, Curves spans) {
  Trace trace{joint, end, std::move(spans), {}, 0};
  trace.lengths = trace.spans.rowwise().norm();
  const double mean = trace.lengths.mean();
  if (mean > kShortestBone * body.height) trace.strain = std::sqrt((trace.lengths.array() / mean - 1).square().mean());
  return trace;
}

/// Measured by our own leaf, or to the bone's end, or failing both by the scale of its joint.
Trace trace_bone(const Character& cartoon, const Body& body, const Record& record, int joint) {
  const Bone& bone = body.bones[joint];
  const auto scaled_by = [&](int node, const Vec3& span) {
    const auto carried = [&](const std::vector<Affine>& world) { return Vec3(world[node].linear() * span); };
    return trace_of(body, joint, kNone, each_frame(record, carried));
  };
  Trace trace;
  if (bone.next != kNone) trace = trace_of(body, joint, bone.next, path_in(record, bone.next) - path_in(record, joint));
  const Vec3 own_span = bone.axes.inverse() * bone.span;
  if (const int leaf = find_stretch_leaf(cartoon, joint); leaf != kNone) {
    const Transform& rest = cartoon.joints[leaf].rest;
    const Trace flesh = scaled_by(leaf, (rest.rotation.conjugate() * own_span).cwiseQuotient(rest.scale));
    if (flesh.strain > kLeastStrain) {
      if (bone.next == kNone) trace = flesh;
      const double length = bone.span.norm();
      trace.lengths = flesh.lengths.unaryExpr([&](double now) { return length * (1 + strain_behind(now / length)); });
      trace.strain = flesh.strain;
    }
  }
  return trace.strain > kLeastStrain ? trace : scaled_by(joint, own_span);
}

/// The bones that stretch, or if none does, any other links between joints that do.
std::vector<Trace> stretching_bones(const Character& cartoon, const Body& body, const Record& record) {
  std::vector<Trace> traces;
  const auto keep = [&](Trace trace) {
    if (trace.strain > kLeastStrain) traces.push_back(std::move(trace));
  };
  // From a root that stands still to the hips is travel, and no bone.
  const auto is_travel = [&](int from, int to) {
    if (to == kNone || !descends(body, body.hips, to)) return false;
    const Curves path = path_in(record, from);
    return (path.colwise().maxCoeff() - path.colwise().minCoeff()).norm() < kShortestBone * body.height;
  };
  for (const int joint : body.order) {
    const bool on_body = body.bones[joint].role != Role::kOther;
    if (on_body && !is_travel(joint, body.bones[joint].next)) keep(trace_bone(cartoon, body, record, joint));
  }
  if (!traces.empty()) return traces;
  for (const int end : body.order) {
    const int joint = body.bones[end].parent;
    if (joint == kNone || is_travel(joint, end)) continue;
    keep(trace_of(body, joint, end, path_in(record, end) - path_in(record, joint)));
  }
  return traces;
}

/// How far the bone's end is from where it would be at its mean length.
Curves excess_of(const Trace& trace) {
  return trace.spans - trace.spans.rowwise().norm().mean() * trace.spans.rowwise().normalized();
}

/// How far the stretch of the bones above a joint has moved it.
Curves excess_above(const Body& body, const std::vector<Trace>& traces, int joint) {
  Curves excess = Curves::Zero(traces.front().spans.rows(), 3);
  for (const Trace& above : traces) {
    if (above.end != kNone && descends(body, joint, above.end)) excess += excess_of(above);
  }
  return excess;
}

/// How far the stretch of the legs, and of the lowest most, has raised the body.
Curves rise_on_legs(const Body& body, const Record& record, const std::vector<Trace>& traces) {
  Curves rise = Curves::Zero(count(record.frames), 3);
  Eigen::ArrayXd total = Eigen::ArrayXd::Zero(rise.rows());
  for (const Limb& leg : body.legs) {
    if (leg.end == kNone) continue;
    const Curves below_hips = path_in(record, body.hips) - path_in(record, leg.end);
    const Eigen::ArrayXd weights = (below_hips.col(1).array() / stride_scale(body)).min(10).max(-10).exp().square();
    rise.col(1).array() -= weights * excess_above(body, traces, leg.end).col(1).array();
    total += weights;
  }
  if (total.minCoeff() > 0) rise.col(1).array() /= total;
  return rise;
}

/// The accelerations along the bone that may be what pulls it longer: the inertia of its start or its end, or the
/// weight of the hips that stand on it. An animator may have had in mind the motion with or without its stretch.
Curves pulls_on(const Body& body, const Record& record, const std::vector<Trace>& traces, const Trace& trace) {
  const Curves start = path_in(record, trace.joint);
  const Curves end = start + trace.spans - excess_of(trace);
  const Curves rigid_end = end - excess_above(body, traces, trace.joint);
  const Curves rise = rise_on_legs(body, record, traces);
  const Curves hips = path_in(record, body.hips);
  const auto sharp = [&](const Curves& path) { return sharp_derivative(path, 2, record.rate); };
  const int margin = derivative_margin(count(record.frames));
  const int rows = count(record.frames) - 2 * margin;
  const auto steadied = [&](const Curves& path) {
    return Curves(acceleration_of(path, {record.rate}).middleRows(margin, rows));
  };
  // A program that takes second differences and joins them by lines blurs by a third of a frame squared.
  const auto blunt = [&](const Curves& path) {
    return smoothed(sharp(path), {record.rate}, std::sqrt(1.0 / 3) / record.rate);
  };
  const Curves rigid_start = start - excess_above(body, traces, trace.joint);
  // The last two are as our own squash has them.
  const std::array<Curves, 9> accelerations = {
      sharp(-start),     sharp(-end), sharp(-rigid_start),        sharp(-rigid_end),    blunt(-rigid_start),
      blunt(-rigid_end), sharp(hips), steadied(rise - rigid_end), steadied(hips - rise)};
  Curves pulls(rows, count(accelerations));
  for (int column = 0; column < count(accelerations); ++column) {
    for (int row = 0; row < pulls.rows(); ++row) {
      pulls(row, column) = vector_at(accelerations[column], row).dot(vector_at(trace.spans, row + margin).normalized());
    }
  }
  return pulls;
}

ExampleSpring fit_bone(const Body& body, const Trace& trace, const Curves& pulls, double rate,
                       const BoneSpring& usual) {
  const auto [spring, drive, explained] = fit_spring(trace.lengths, pulls, rate);
  const BoneSpring found{spring, usual.mass,
                         drive * gravity_for(body) / std::pow(spring.frequency, 2) / trace.lengths.mean()};

  const double give = usual.give * trace.strain / kUsualStrain;
  const double trust = smoothstep(kPoorFit, kGoodFit, static_cast<float>(explained));
  const auto mixed = [&](double ordinary, double fitted) { return ordinary * std::pow(fitted / ordinary, trust); };
  const BoneSpring trusted{
      {mixed(usual.spring.frequency, spring.frequency), mixed(usual.spring.damping, spring.damping)},
      usual.mass,
      mixed(give, found.give)};
  const Bone& bone = body.bones[trace.joint];
  return {bone.name, bone.role, found, trusted, usual, drive, explained, trace.strain};
}

double total_strain(const std::vector<Trace>& traces) {
  double total = 0;
  for (const Trace& trace : traces) total += trace.strain;
  return total;
}

/// Those of the example that say most about a bone.
std::vector<ExampleSpring> models_for(const Bone& bone, std::vector<ExampleSpring> example) {
  const auto narrow = [&](const auto& fits) {
    if (std::ranges::any_of(example, fits)) std::erase_if(example, std::not_fn(fits));
  };
  const double best = std::ranges::max(mapped(example, &ExampleSpring::explained));
  narrow([&](const ExampleSpring& one) { return one.explained >= best / 2; });
  narrow([&](const ExampleSpring& one) { return one.role == bone.role; });
  narrow([&](const ExampleSpring& one) { return one.role == bone.role && one.name == bone.name; });
  return example;
}

}  // namespace

std::vector<ExampleSpring> fit_example(const Character& cartoon) {
  const Body body = study_body(cartoon);
  Record chosen;
  std::vector<Trace> traces;
  for (const Clip& clip : cartoon.clips) {
    Record other = record(cartoon, clip);
    std::vector<Trace> found = stretching_bones(cartoon, body, other);
    if (total_strain(found) <= total_strain(traces)) continue;
    chosen = std::move(other);
    traces = std::move(found);
  }
  if (traces.empty() || body.height <= 0) {
    throw InputError("no bone in it stretches; give a cartoon with position or scale keys on its inner joints");
  }
  if (count(chosen.frames) < kFewestFitFrames) {
    throw InputError("its {} frames are too few to fit a spring to; give a cartoon of {} or more", chosen.frames.size(),
                     kFewestFitFrames);
  }
  const std::vector<BoneSpring> usual = bone_springs(body, weigh_flesh(cartoon, body));
  std::vector<ExampleSpring> example(traces.size());
  parallel_for(count(traces), [&](int index) {
    const Trace& trace = traces[index];
    example[index] = fit_bone(body, trace, pulls_on(body, chosen, traces, trace), chosen.rate, usual[trace.joint]);
  });
  return example;
}

void imitate(const std::vector<ExampleSpring>& example, const Body& body, std::vector<BoneSpring>& springs) {
  for (int joint = 0; joint < count(springs); ++joint) {
    const std::vector<ExampleSpring> models = models_for(body.bones[joint], example);
    const auto times_usual = [&](const auto& measure) -> double {
      return median(mapped(models, [&](const ExampleSpring& one) {
        return static_cast<float>(measure(one.trusted) / measure(one.usual));
      }));
    };
    springs[joint].spring.frequency *= times_usual([](const BoneSpring& one) { return one.spring.frequency; });
    springs[joint].spring.damping *= times_usual([](const BoneSpring& one) { return one.spring.damping; });
    springs[joint].give *= std::min(times_usual([](const BoneSpring& one) { return one.give; }), kMostGive);
  }
}

}  // namespace pegbar::motion
