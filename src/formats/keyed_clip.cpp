#include "formats/keyed_clip.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "formats/json_entry.hpp"

namespace pegbar::formats {
namespace {

constexpr int kClipVersion = 1;

int read_frame_number(const Entry& entry) {
  const float frame = entry.number();
  entry.expect(frame >= 1 && frame <= limits::kFrames && frame == std::floor(frame),
               fmt::format("a whole number from 1 to {}", limits::kFrames));
  return static_cast<int>(frame);
}

ClipKey read_key(const Entry& item) {
  ClipKey key{0, {}};
  for (const auto& [typed, entry] : item.members()) {
    if (folded(typed) == "frame") {
      key.frame = read_frame_number(entry);
    } else if (folded(typed) == "show") {
      for (const auto& [part, drawing] : entry.members()) key.show[part] = drawing.text();
    } else {
      entry.reject_key("frame and show");
    }
  }
  item.expect(key.frame > 0 && !key.show.empty(), R"(like {"frame": 1, "show": {"mouth": "smile"}})");
  return key;
}

KeyedClip read_keyed(const Entry& root) {
  KeyedClip clip;
  std::optional<int> frames;
  for (const auto& [typed, entry] : root.members()) {
    const std::string key = folded(typed);
    if (key == "fps") {
      clip.rate = entry.number();
      entry.expect(clip.rate >= limits::kLeastTrackRate && clip.rate <= limits::kMostTrackRate,
                   fmt::format("from {} to {}", limits::kLeastTrackRate, limits::kMostTrackRate));
    } else if (key == "frames") {
      frames = read_frame_number(entry);
    } else if (key == "keys") {
      for (const Entry& item : entry.list()) clip.keys.push_back(read_key(item));
    } else if (key != "version") {
      entry.reject_key("version, fps, frames and keys");
    }
  }
  if (clip.keys.empty()) throw InputError(R"(has no "keys"; add some)");
  std::ranges::stable_sort(clip.keys, {}, &ClipKey::frame);
  clip.frames = frames.value_or(clip.keys.back().frame);
  if (clip.frames < clip.keys.back().frame) {
    throw InputError(R"(has a key at frame {}, past its {} "frames"; raise that)", clip.keys.back().frame, clip.frames);
  }
  return clip;
}

}  // namespace

bool names_a_keyed_clip(const std::filesystem::path& file) {
  return extension_of(file) == ".json" && extension_of(file.stem()) == ".clip";
}

KeyedClip read_keyed_clip(const std::filesystem::path& file) {
  const Bytes text = read_file(file);
  KeyedClip clip = concerning(file, [&] { return read_keyed({parse_json(text, "clip", kClipVersion), ""}); });
  clip.name = file.stem().stem();
  return clip;
}

}  // namespace pegbar::formats
