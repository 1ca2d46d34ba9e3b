#include "core/limits.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "core/words.hpp"
#include "formats/csv.hpp"
#include "formats/drawing/readers.hpp"

namespace pegbar::formats::drawn {
namespace {

/// With its gaps bridged, and less `origin`.
std::vector<float> filled(const CsvColumn& column, double origin = 0) {
  constexpr double kLargest = 1e6;
  if (!column.complaint.empty()) throw InputError("{}; mend it", column.complaint);
  std::vector<float> values;
  for (int row = 0; row < count(column.values); ++row) {
    const std::optional<double>& cell = column.values[row];
    if (!cell) continue;
    if (std::abs(*cell - origin) > kLargest)
      throw InputError("row {} of {:?} is over a million; mend it", row + 1, column.name);
    const auto value = static_cast<float>(*cell - origin);
    while (count(values) <= row) {
      values.push_back(
          values.empty() ? value : std::lerp(values.back(), value, 1 / static_cast<float>(row + 1 - count(values))));
    }
  }
  if (values.empty()) throw InputError("the column {:?} is empty; fill it in, or remove it", column.name);
  values.resize(column.values.size(), values.back());
  return values;
}

class TakeReader {
 public:
  TakeReader(std::vector<CsvColumn> columns, DrivingTake& take) : columns_(std::move(columns)), take_(take) {}

  void read_frames(double rate) {
    const CsvColumn* const frames = claim("frame");
    const CsvColumn* const times = claim("time");
    take_.frames.resize(columns_[0].values.size());
    std::iota(take_.frames.begin(), take_.frames.end(), 0.0F);
    const CsvColumn* const clock = times != nullptr ? times : frames;
    if (clock == nullptr) return;
    take_.frames = filled(*clock, clock->values[0].value_or(0));
    for (float& frame : take_.frames) frame *= clock == times ? static_cast<float>(rate) : 1;
    const auto fall = std::ranges::adjacent_find(take_.frames, std::greater_equal());
    if (fall != take_.frames.end())
      throw InputError("{:?} does not rise after row {}; sort the rows", clock->name, fall - take_.frames.begin() + 1);
    if (take_.frames.back() > limits::kFrames)
      throw InputError("it runs past the limit of {} frames; times are in seconds", limits::kFrames);
  }

  void read_weights(const DrawnLayer& layer) {
    constexpr float kMostWeight = 4;
    for (int pose = 1; pose < count(layer.poses); ++pose) {
      const CsvColumn* const column = claim(name_key(folded(layer.poses[pose].name)));
      if (column == nullptr) continue;
      take_.weights.push_back({pose, filled(*column)});
      if (std::ranges::any_of(take_.weights.back().values,
                              [](float weight) { return std::abs(weight) > kMostWeight; })) {
        throw InputError("{:?} has weights over {}; a pose is in full at 1, so divide percentages by 100", column->name,
                         kMostWeight);
      }
    }
  }

  void read_trackers() {
    for (const CsvColumn& column : columns_) {
      const std::string key = name_key(folded(column.name));
      if (!key.ends_with('x') || claimed_.contains(&column)) continue;
      const CsvColumn* const down = claim(key.substr(0, key.size() - 1) + "y");
      if (down == nullptr && std::ranges::contains(words_of(column.name), "x"))
        throw InputError("{:?} has no column of y beside it; add one", column.name);
      if (down == nullptr) continue;
      claimed_.insert(&column);
      DrivingTake::Tracker& tracker = take_.trackers.emplace_back(key.substr(0, key.size() - 1));
      std::ranges::transform(filled(column), filled(*down), std::back_inserter(tracker.places),
                             [](float x, float y) { return Vec2(x, y); });
    }
  }

  [[nodiscard]] std::vector<std::string> unused() const {
    std::vector<std::string> names;
    for (const CsvColumn& column : columns_) {
      if (!claimed_.contains(&column)) names.push_back(fmt::format("{:?}", column.name));
    }
    return names;
  }

 private:
  const CsvColumn* claim(const std::string& key) {
    const auto has_key = [&](const CsvColumn& column) { return !key.empty() && name_key(folded(column.name)) == key; };
    if (std::ranges::count_if(columns_, has_key) > 1) throw InputError("two columns are named {:?}; remove one", key);
    const auto found = std::ranges::find_if(columns_, has_key);
    return found == columns_.end() ? nullptr : *claimed_.insert(&*found).first;
  }

  std::vector<CsvColumn> columns_;
  std::set<const CsvColumn*> claimed_;
  DrivingTake& take_;
};

/// Those that are given no home are left out.
void house_trackers(const Entry& homes, DrivingTake& take) {
  for (const auto& [name, home] : homes.members()) {
    const auto tracker = std::ranges::find(take.trackers, name_key(folded(name)), &DrivingTake::Tracker::name);
    home.expect(tracker != take.trackers.end(),
                fmt::format(R"(a point of the CSV, with the columns "{0}.x" and "{0}.y")", name));
    tracker->home = read_pair(home);
  }
  std::erase_if(take.trackers, [](const DrivingTake::Tracker& tracker) { return !tracker.home; });
}

}  // namespace

DrivingTake read_take(const Entry& entry, const DrawnLayer& layer, Context& context) {
  const std::optional<Fields> fields =
      entry.value.is_string() ? std::nullopt : std::optional(Fields(entry, {"file", "start", "points"}));
  DrivingTake take;
  take.file = context.file_at(fields ? fields->needed("file") : entry);
  const Bytes content = read_file(take.file);
  concerning(take.file, [&] {
    TakeReader reader(read_csv(content), take);
    reader.read_frames(context.opened.drawing.rate);
    reader.read_weights(layer);
    reader.read_trackers();
    const std::string unused = fmt::format("{}", fmt::join(reader.unused(), ", "));
    if (take.weights.empty() && take.trackers.empty()) {
      throw InputError(
          "no column drives the layer; name one after a pose but its first, or two like chin.x and chin.y. It has {}",
          unused);
    }
    for (int pose = 1; pose < count(layer.poses) && !take.weights.empty(); ++pose) {
      if (std::ranges::contains(take.weights, pose, &DrivingTake::Weight::pose)) continue;
      context.opened.warnings.push_back(fmt::format("{}: no column is named after the pose {:?}, so it is never shown",
                                                    take.file.string(), layer.poses[pose].name));
    }
  });
  if (!fields) return take;
  if (const Entry* start = (*fields)["start"]) take.start = read_frames(*start, -limits::kFrames);
  if (const Entry* homes = (*fields)["points"]) house_trackers(*homes, take);
  return take;
}

}  // namespace pegbar::formats::drawn
