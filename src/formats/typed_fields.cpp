#include "formats/typed_fields.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace pegbar::formats {

Fields::Fields(const Entry& object, const std::vector<std::string_view>& known) : path_(object.path) {
  for (const auto& [typed, entry] : object.members()) {
    if (!std::ranges::contains(known, folded(typed))) entry.reject_key(fmt::format("{}", fmt::join(known, ", ")));
    members_.emplace(folded(typed), entry);
  }
}

const Entry* Fields::operator[](const std::string& key) const {
  const auto found = members_.find(key);
  return found == members_.end() ? nullptr : &found->second;
}

const Entry& Fields::needed(const std::string& key) const {
  if (const Entry* entry = (*this)[key]) return *entry;
  throw InputError(R"({} has no "{}"; add it)", path_.empty() ? "the file" : path_, key);
}

std::vector<Entry> Fields::several(const std::string& key) const {
  const Entry* entry = (*this)[key];
  if (entry == nullptr || entry->value.is_null()) return {};
  return entry->value.is_array() ? entry->list() : std::vector(1, *entry);
}

bool is_json_of_kind(const std::filesystem::path& file, std::string_view kind) {
  return folded(file.filename().string()).ends_with(fmt::format(".{}.json", kind));
}

int read_frames(const Entry& entry, int least) {
  const float frame = entry.number();
  entry.expect(frame >= static_cast<float>(least) && frame <= limits::kFrames && frame == std::floor(frame),
               fmt::format("a whole number from {} to {}", least, limits::kFrames));
  return static_cast<int>(frame);
}

double read_rate(const Entry& entry) {
  entry.expect(entry.number() >= limits::kLeastTrackRate && entry.number() <= limits::kMostTrackRate,
               fmt::format("from {} to {}", limits::kLeastTrackRate, limits::kMostTrackRate));
  return entry.value.get<double>();
}

float read_positive(const Entry& entry) {
  entry.expect(entry.number() > 0, "over 0");
  return entry.number();
}

Vec2 read_pair(const Entry& entry) {
  entry.expect(entry.value.is_array() && entry.value.size() == 2, "two numbers, such as [120, 80]");
  return Vec2(entry.numbers().data());
}

cv::Size read_size(const Entry& entry) {
  const Vec2 sides = read_pair(entry);
  entry.expect(sides.minCoeff() >= 1 && sides.maxCoeff() <= limits::kImageSide,
               fmt::format("from 1 to {} pixels a side", limits::kImageSide));
  return {cvRound(sides.x()), cvRound(sides.y())};
}

Easing read_easing(const Entry& entry) {
  if (entry.value.is_array()) {
    const std::vector<float> handles = entry.numbers();
    entry.expect(handles.size() == 4 && std::min(handles[0], handles[2]) >= 0 && std::max(handles[0], handles[2]) <= 1,
                 "a curve's two handles, such as [0.4, 0, 0.6, 1], with each time from 0 to 1");
    return {false, {{handles[0], handles[1]}, {handles[2], handles[3]}}};
  }
  enum Named { kLinear, kIn, kOut, kInOut, kStep };
  const int named = entry.choice({"linear", "in", "out", "in-out", "step"});
  if (named == kLinear || named == kStep) return {named == kStep};
  // With their handles at the thirds, these are a parabola from rest, one to rest, and a smoothstep.
  const std::array<Vec2, 3> heights{Vec2(0, 1), Vec2(2, 3), Vec2(0, 3)};
  return {false, {Vec2(1, heights[named - kIn][0]) / 3, Vec2(2, heights[named - kIn][1]) / 3}};
}

std::filesystem::path read_path(const Entry& entry, const std::filesystem::path& folder) {
  std::string typed = stripped(entry.text());
  std::ranges::replace(typed, '\\', '/');
  std::error_code missing;
  if (typed.empty() || !std::filesystem::exists(folder / typed, missing)) {
    throw InputError("{} names '{}', and there is no such file; put it at {}, or correct the name", entry.path,
                     entry.text(), (folder / typed).string());
  }
  return folder / typed;
}

}  // namespace pegbar::formats
