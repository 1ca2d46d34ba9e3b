#include "formats/mouth_cues.hpp"

#include <charconv>
#include <ranges>

#include <pugixml.hpp>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "formats/json_entry.hpp"

namespace pegbar::formats {
namespace {

/// The seconds for which a last shape holds, if nothing says when it ends.
constexpr double kLastShapeSeconds = 0.1;

/// A cue as it was typed.
struct TypedCue {
  std::string start;
  std::string end;  ///< May be empty.
  std::string shape;
  std::string place;  ///< For a message.
};

std::string unquoted(std::string_view text) {
  constexpr std::string_view kPadding = " \t\r,;\"";
  const std::size_t first = text.find_first_not_of(kPadding);
  return first == std::string_view::npos ? ""
                                         : std::string(text.substr(first, text.find_last_not_of(kPadding) + 1 - first));
}

std::vector<TypedCue> cues_in_lines(std::string text) {
  if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');
  std::vector<TypedCue> cues;
  int number = 0;
  for (const auto range : text | std::views::split('\n')) {
    ++number;
    const std::string line = unquoted(std::string_view(range));
    const bool is_heading = cues.empty() && line.find_first_of("0123456789") > 1;
    if (line.empty() || line.starts_with('#') || is_heading) continue;
    const std::size_t gap = std::min(line.find_last_of(" \t,;"), line.size());
    cues.push_back({unquoted(line.substr(0, gap)), "", unquoted(line.substr(gap)), fmt::format("line {}", number)});
  }
  return cues;
}

std::vector<TypedCue> cues_in_json(const Bytes& text) {
  const Json root = parse_foreign_json(text);
  std::vector<TypedCue> cues;
  for (const Entry& cue : Entry{root, ""}.at("mouthCues").list()) {
    const std::optional<Entry> end = cue.find("end");
    cues.push_back({cue.at("start").value.dump(), end ? end->value.dump() : "", cue.at("value").text(), cue.path});
  }
  return cues;
}

std::vector<TypedCue> cues_in_xml(const Bytes& text) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result)
    throw InputError("is not XML ({}); mend it, or run Rhubarb again", result.description());
  std::vector<TypedCue> cues;
  for (const pugi::xml_node cue : document.document_element().child("mouthCues").children("mouthCue")) {
    cues.push_back({cue.attribute("start").value(), cue.attribute("end").value(), cue.child_value(),
                    fmt::format("cue {}", cues.size() + 1)});
  }
  return cues;
}

double cue_time(const std::string& typed, const std::string& place) {
  std::string digits = unquoted(typed);
  std::ranges::replace(digits, ',', '.');
  double time = -1;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), time);
  if (error != std::errc() || end != digits.data() + digits.size() || !std::isfinite(time) || time < 0)
    throw InputError("{} has '{}' for a time; write a cue like: 0.25 D", place, typed);
  return time;
}

/// `unit` is the seconds in a unit of time, and `first` the time at which the sound starts.
MouthCues timed_cues(const std::vector<TypedCue>& typed, double unit, double first) {
  if (typed.empty()) throw InputError("holds no mouth cues; use a file that Rhubarb Lip Sync or pegbar convert wrote");
  const bool is_blairs = std::ranges::any_of(typed, [](const TypedCue& cue) { return stripped(cue.shape).size() > 1; });
  MouthCues cues;
  double latest = 0;
  for (const TypedCue& cue : typed) {
    const std::optional<Viseme> shape =
        viseme_named(cue.shape, is_blairs).or_else([&] { return viseme_named(cue.shape); });
    const double start = std::max(cue_time(cue.start, cue.place) - first, 0.0) * unit;
    if (!shape) throw InputError("{} has '{}' for a shape; use A to H, or X for rest", cue.place, cue.shape);
    if (start < latest) throw InputError("{} is earlier than the cue before it; put them in order", cue.place);
    if (start > limits::kSoundSeconds)
      throw InputError("{} is past the limit of {} seconds", cue.place, limits::kSoundSeconds);
    latest = start;
    while (!cues.empty() && cues.back().seconds >= start) cues.pop_back();
    cues.push_back({start, *shape});
    if (!cue.end.empty()) cues.push_back({std::max(cue_time(cue.end, cue.place), start)});
  }
  if (cues.back().shape != Viseme::kRest) cues.push_back({cues.back().seconds + kLastShapeSeconds});
  return cues;
}

}  // namespace

MouthCues read_mouth_cues(const std::filesystem::path& file, double rate) {
  const Bytes bytes = read_file(file);
  return concerning(file, [&] {
    std::string text(bytes.begin(), bytes.end());
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    if (text.contains('\0')) throw InputError("is not text in UTF-8; save it so, or name a file of mouth cues");
    const std::string start = folded(text.substr(0, 256));
    if (start.starts_with('{')) return timed_cues(cues_in_json(bytes), 1, 0);
    if (start.starts_with('<')) return timed_cues(cues_in_xml(bytes), 1, 0);
    const bool counts_frames = start.starts_with("mohoswitch");
    return timed_cues(cues_in_lines(text), counts_frames ? 1 / rate : 1, counts_frames ? 1 : 0);
  });
}

std::string mouth_cues_text(const MouthCues& cues) {
  std::string text;
  for (const MouthCue& cue : cues)
    text += fmt::format("{:.2f}\t{}\n", cue.seconds, kVisemeLetters[static_cast<int>(cue.shape)]);
  return text;
}

}  // namespace pegbar::formats
