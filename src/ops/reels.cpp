#include "ops/reels.hpp"

#include <set>

#include <fmt/format.h>

#include "core/lists.hpp"
#include "formats/video.hpp"

namespace pegbar::ops {
namespace {

constexpr std::size_t kDigestLength = 32;

struct PlannedReel {
  formats::Reel reel;
  int start = 1;           ///< In the film.
  std::vector<int> shots;  ///< That are seen in it.
};

/// A reel is named for all that its bytes depend on, and not for its place in the film, so it may move.
std::vector<PlannedReel> plan_reels(const std::vector<LoadedSequence::Cut>& cuts, const formats::Footage& footage,
                                    const std::string& extension) {
  const std::string program = digest_of(read_file("/proc/self/exe"));
  std::vector<PlannedReel> reels;
  const auto add = [&](int from, int to, std::span<const LoadedSequence::Cut> seen) {
    from = std::max(from, footage.first);
    to = std::min(to, footage.last + 1);
    if (from >= to) return;
    std::string recipe =
        fmt::format("{} {} {} {}", program, footage.opaque, to - from, seen.size() > 1 ? seen[1].dissolve : 0);
    for (const LoadedSequence::Cut& cut : seen)
      recipe += fmt::format(" {} {}", cut.fingerprint, cut.first + from - cut.start);
    if (seen.size() > 1) recipe += fmt::format(" {}", from - seen[1].start);
    reels.push_back(
        {{digest_of(bytes_of(recipe)) + extension, to - from}, from, mapped(seen, [&](const LoadedSequence::Cut& cut) {
           return static_cast<int>(&cut - cuts.data());
         })});
  };
  for (int index = 0; index < count(cuts); ++index) {
    const LoadedSequence::Cut& cut = cuts[index];
    if (index > 0) add(cut.start, cut.start + cut.dissolve, {&cuts[index - 1], 2});
    add(cut.start + cut.dissolve, index + 1 < count(cuts) ? cuts[index + 1].start : cut.end(), {&cut, 1});
  }
  return reels;
}

void remove_other_reels(const std::filesystem::path& folder, const std::vector<PlannedReel>& kept) {
  std::error_code ignored;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string stem = file.stem();
    const bool is_reel =
        stem.size() == kDigestLength && stem.find_first_not_of("0123456789abcdef") == std::string::npos;
    const auto is_it = [&](const PlannedReel& planned) { return planned.reel.name == file.filename(); };
    if (is_reel && std::ranges::none_of(kept, is_it)) std::filesystem::remove(file, ignored);
  }
}

}  // namespace

std::string write_from_reels(const std::vector<LoadedSequence::Cut>& cuts, const formats::Footage& footage,
                             const std::filesystem::path& output, const Progress& progress) {
  const std::filesystem::path folder =
      std::filesystem::absolute(output).parent_path() / ("." + output.filename().string() + ".shots");
  const std::vector<PlannedReel> reels = plan_reels(cuts, footage, extension_of(output));
  std::set<int> kept;  // The shots that are seen in a reel that was there already.
  const auto make_reels = [&] {
    create_folder(folder);
    for (const PlannedReel& planned : reels) {
      if (std::filesystem::exists(folder / planned.reel.name)) kept.insert_range(planned.shots);
    }
    for (const PlannedReel& planned : reels) {
      if (std::filesystem::exists(folder / planned.reel.name)) continue;
      formats::Footage part = footage;
      part.first = planned.start;
      part.last = planned.start + planned.reel.frames - 1;
      part.sounds.clear();
      const auto report = [&](std::string_view stage, double done) {
        progress.report(stage, (part.first - footage.first + done * part.length()) / footage.length());
        return true;
      };
      formats::write_video(folder / planned.reel.name, part, {report});
    }
    return mapped(reels, &PlannedReel::reel);
  };
  formats::join_reels(output, footage, folder, make_reels, progress);
  if (footage.length() == cuts.back().end() - 1) remove_other_reels(folder, reels);
  std::vector<std::string> rendered;
  for (const PlannedReel& planned : reels) {
    for (const int shot : planned.shots) {
      if (kept.insert(shot).second) rendered.push_back(cuts[shot].file.filename());
    }
  }
  return fmt::format("rendered {} of {} shots{}{}\n", rendered.size(), cuts.size(), rendered.empty() ? "" : ": ",
                     fmt::join(rendered, ", "));
}

}  // namespace pegbar::ops
