#include "formats/point_track.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "formats/json_entry.hpp"

namespace pegbar::formats {
namespace {

constexpr int kTrackVersion = 1;
constexpr float kLeastConfidence = 0.1F;  // Trackers report a guess, or the origin, below about this.
constexpr double kFarthestPixel = 1e7;    // Past it, a float no longer tells one pixel from the next.

/// Python writes a bare NaN, which is not JSON. It becomes null.
Bytes with_null_for_nan(const Bytes& text) {
  const ByteView nan = bytes_of("NaN");
  const ByteView null = bytes_of("null");
  Bytes mended;
  mended.reserve(text.size());
  bool quoted = false;
  bool escaped = false;
  for (const std::uint8_t byte : text) {
    if (byte == '"' && !escaped) quoted = !quoted;
    escaped = byte == '\\' && !escaped;
    mended.push_back(byte);
    if (!quoted && mended.size() >= nan.size() && std::equal(nan.rbegin(), nan.rend(), mended.rbegin())) {
      mended.resize(mended.size() - nan.size());
      mended.insert(mended.end(), null.begin(), null.end());
    }
  }
  return mended;
}

bool is_missing(const Json& value) {
  if (!value.is_string()) return value.empty();
  const std::string word = folded(value.get<std::string>());
  return word.empty() || word == "nan" || word == "null" || word == "none" || word == "na" || word == "n/a";
}

std::optional<Vec2> read_point(const Entry& point) {
  const Json& value = point.value;
  if (is_missing(value)) return std::nullopt;
  point.expect(value.is_array() && (value.size() == 2 || value.size() == 3), "[x, y], [x, y, confidence] or null");
  if (is_missing(value[0]) || is_missing(value[1])) return std::nullopt;
  for (const Json& number : {value[0], value[1]}) {
    point.expect(number.is_number(), "numbers, without quotes");
    point.expect(std::abs(number.get<double>()) <= kFarthestPixel, "within ten million pixels of the origin");
  }
  if (value.size() == 3 && !is_missing(value[2])) {
    point.expect(value[2].is_number() && value[2] >= 0, "[x, y, confidence], with a confidence of 0 or more");
    if (value[2] < kLeastConfidence) return std::nullopt;
  }
  return Vec2(value[0].get<float>(), value[1].get<float>());
}

std::vector<std::optional<Vec2>> read_frame(const Entry& frame, int joints) {
  const std::vector<Entry> items = is_missing(frame.value) ? std::vector<Entry>() : frame.list();
  if (count(items) > joints) {
    throw InputError("{} has {} points for {} joints; give one [x, y] for each name in joints", frame.path,
                     items.size(), joints);
  }
  std::vector<std::optional<Vec2>> points = mapped(items, read_point);
  points.resize(joints);
  return points;
}

std::vector<std::string> read_names(const Entry& entry) {
  std::vector<std::string> names = entry.names();
  entry.expect(!names.empty() && count(names) <= limits::kTrackJoints,
               fmt::format("a list of 1 to {} names", limits::kTrackJoints));
  std::set<std::string> met;
  for (std::string& name : names) {
    name = stripped(name);
    if (!name.empty() && !met.insert(name).second) throw InputError("joints names \"{}\" twice; rename one", name);
  }
  return names;
}

/// Trackers write a point that they lost as the picture's corner. In a track that is centred on the figure, the origin
/// is a real place.
void forget_lost_points(PointTrack& track) {
  const std::optional<Vec2> origin = Vec2::Zero();
  const auto is_negative = [](const std::optional<Vec2>& point) { return point && point->minCoeff() < 0; };
  const bool centred =
      std::ranges::all_of(track.frames, [&](const auto& points) { return std::ranges::any_of(points, is_negative); });
  if (centred) return;
  for (auto& points : track.frames) std::ranges::replace(points, origin, std::optional<Vec2>());
}

PointTrack read_tracked(const Entry& root) {
  const auto members = root.members();
  const auto member = [&](std::string_view key) -> const Entry& {
    const auto found = std::ranges::find(members, key, [](const auto& item) { return folded(item.first); });
    if (found == members.end()) {
      throw InputError(R"(it has no "{}"; a track is {{"fps": 24, "joints": [names], "frames": [[[x, y], ...], ...]}})",
                       key);
    }
    return found->second;
  };
  PointTrack track;
  track.joints = read_names(member("joints"));
  track.rate = member("fps").number();
  member("fps").expect(track.rate >= limits::kLeastTrackRate && track.rate <= limits::kMostTrackRate,
                       fmt::format("from {} to {} frames a second", limits::kLeastTrackRate, limits::kMostTrackRate));
  const std::vector<Entry> frames = member("frames").list();
  member("frames").expect(!frames.empty() && count(frames) <= limits::kFrames,
                          fmt::format("a list of 1 to {} frames", limits::kFrames));
  track.frames = mapped(frames, [&](const Entry& frame) { return read_frame(frame, count(track.joints)); });
  forget_lost_points(track);
  return track;
}

}  // namespace

PointTrack read_point_track(const std::filesystem::path& file) {
  const Bytes text = read_file(file);
  return concerning(file,
                    [&] { return read_tracked({parse_json(with_null_for_nan(text), "track", kTrackVersion), ""}); });
}

}  // namespace pegbar::formats
