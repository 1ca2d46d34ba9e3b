#include <cmath>
#include <optional>

#include "core/limits.hpp"
#include "formats/bvh.hpp"
#include "formats/bvh/hierarchy.hpp"

namespace pegbar::formats {
namespace bvh {
namespace {

struct Motion {
  int frames = 0;
  int width = 0;  ///< Numbers in a frame.
  double frame_time = 0;
  std::vector<float> numbers;
};

double read_field(Scanner& scanner, std::string_view label) {
  scanner.expect(label);
  scanner.accept(":");
  return scanner.number();
}

int most_frames(const std::vector<Node>& nodes) {
  return static_cast<int>(std::min<std::int64_t>(limits::kFrames, limits::kClipKeys / count(nodes)));
}

/// A line that is not one frame.
struct OddLine {
  int line = 0;
  int numbers = 0;
  bool last = false;
};

/// Reads numbers to the end of the file, and gives the first odd line.
std::optional<OddLine> read_numbers(Scanner& scanner, int most, Motion& motion) {
  std::optional<OddLine> odd;
  while (!scanner.at_end()) {
    const int line = scanner.line();
    int numbers = 0;
    for (; !scanner.at_end() && scanner.line() == line; ++numbers) {
      if (motion.numbers.size() == static_cast<std::size_t>(most) * motion.width) {
        scanner.refuse("the clip is past the limit of {} frames for this skeleton; cut it into shorter clips", most);
      }
      motion.numbers.push_back(static_cast<float>(scanner.number()));
    }
    if (!odd && numbers != motion.width) odd = {line, numbers, scanner.at_end()};
  }
  return odd;
}

[[noreturn]] void refuse_line(const OddLine& odd, int width) {
  if (odd.last && odd.numbers < width) {
    throw InputError(
        "line {}: the file is cut off in the middle of a frame, after {} of its {} numbers; copy or export it again",
        odd.line, odd.numbers, width);
  }
  throw InputError("line {}: a frame has {} numbers, and the joints have {} channels; mend it or export the file again",
                   odd.line, odd.numbers, width);
}

/// Frames beyond the stated count are kept. Too few may mean that the rest were lost, so that is refused.
Motion read_motion(Scanner& scanner, const std::vector<Node>& nodes) {
  Motion motion;
  if (scanner.at_end()) return motion;
  scanner.expect("MOTION");
  const Scanner at_count = scanner;
  const double stated = read_field(scanner, "Frames");
  if (stated == 0 && scanner.at_end()) return motion;
  const Scanner at_time = scanner;
  scanner.expect("Frame");
  motion.frame_time = read_field(scanner, "Time");

  for (const Node& node : nodes) motion.width += count(node.columns);
  if (motion.width == 0) {
    if (!scanner.at_end()) scanner.refuse("there are frames, but no joint has CHANNELS; export the file again");
    return motion;
  }
  const std::optional<OddLine> odd = read_numbers(scanner, most_frames(nodes), motion);
  motion.frames = count(motion.numbers) / motion.width;
  // Some programs wrap long frames, which is safe to follow only if the total is right.
  if (odd && (motion.frames != stated || count(motion.numbers) % motion.width != 0)) refuse_line(*odd, motion.width);
  if (motion.frames < stated) {
    at_count.refuse(
        "the frame count is {0}, but the file holds {1}, so it may be cut off; copy it again, or if it is whole write "
        "'Frames: {1}'",
        stated, motion.frames);
  }
  if (motion.frames > 1 &&
      (motion.frame_time < limits::kLeastFrameTime || motion.frame_time > limits::kMostFrameTime)) {
    at_time.refuse("the frame time is {}, and may be {} to {} seconds; write 0.033333 for 30 frames a second",
                   motion.frame_time, limits::kLeastFrameTime, limits::kMostFrameTime);
  }
  return motion;
}

/// `numbers` starts at the node's first column.
Transform transform_at(const Node& node, const float* numbers) {
  Transform transform{.translation = node.offset};
  Eigen::Quaterniond rotation = Eigen::Quaterniond::Identity();
  for (const Column& column : node.columns) {
    const float value = *numbers++;
    if (column.turns) {
      rotation *=
          Eigen::Quaterniond(Eigen::AngleAxisd(value * std::numbers::pi / 180, Eigen::Vector3d::Unit(column.axis)));
    } else {
      transform.translation[column.axis] = value;
    }
  }
  transform.rotation = rotation.cast<float>();
  return transform;
}

Clip to_clip(const std::vector<Node>& nodes, const Motion& motion, const std::string& name) {
  std::vector<float> times(motion.frames);
  for (int frame = 1; frame < motion.frames; ++frame) times[frame] = static_cast<float>(frame * motion.frame_time);
  Clip clip{name, {}};
  std::size_t first_column = 0;
  for (int joint = 0; joint < count(nodes); ++joint) {
    const Node& node = nodes[joint];
    Track moves{Channel::kTranslation, joint, Interpolation::kLinear, times, {}};
    Track turns{Channel::kRotation, joint, Interpolation::kLinear, times, {}};
    Vec4 rotation = Vec4::UnitW();
    for (std::size_t frame = 0; frame < times.size(); ++frame) {
      const Transform key = transform_at(node, motion.numbers.data() + frame * motion.width + first_column);
      rotation = key.rotation.coeffs() * (key.rotation.coeffs().dot(rotation) < 0 ? -1.0F : 1.0F);
      moves.values.insert(moves.values.end(), key.translation.data(), key.translation.data() + 3);
      turns.values.insert(turns.values.end(), rotation.data(), rotation.data() + 4);
    }
    const auto turning = std::ranges::count(node.columns, true, &Column::turns);
    if (turning < count(node.columns)) clip.tracks.push_back(std::move(moves));
    if (turning > 0) clip.tracks.push_back(std::move(turns));
    first_column += node.columns.size();
  }
  return clip;
}

}  // namespace
}  // namespace bvh

Character read_bvh(const std::filesystem::path& file) {
  const Bytes content = read_file(file);
  return concerning(file, [&] {
    bvh::Scanner scanner(content);
    const std::vector<bvh::Node> nodes = bvh::read_hierarchy(scanner);
    const bvh::Motion motion = bvh::read_motion(scanner, nodes);
    Character character;
    character.name = file.stem();
    for (const bvh::Node& node : nodes) character.joints.push_back({node.name, node.parent, {node.offset}});
    if (motion.frames > 0) character.clips.push_back(bvh::to_clip(nodes, motion, character.name));
    return character;
  });
}

}  // namespace pegbar::formats
