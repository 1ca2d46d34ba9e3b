#include "ops/art.hpp"

#include "builders/layers/flatten.hpp"
#include "builders/sheet/sort_art.hpp"
#include "builders/survey/corrections.hpp"
#include "builders/survey/survey.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/lists.hpp"
#include "formats/art.hpp"
#include "formats/hints.hpp"
#include "ops/hints_file.hpp"

namespace pegbar::ops {
namespace {

namespace fs = std::filesystem;
using builders::Figure;

struct Understanding {
  ModelSheet sheet;
  Figure figure;
};

Understanding understand(const Artwork& artwork, const Hints& hints) {
  ModelSheet sheet = builders::sort_art(artwork, hints);
  Figure figure = builders::study(sheet, hints);
  return {std::move(sheet), std::move(figure)};
}

/// A written hints file's corrections, brought up to date with the art.
class Revision {
 public:
  Revision(const Artwork& artwork, const HintsFile& file)
      : artwork_(artwork), corrections_(builders::corrections_in(file.hints, file.found)) {
    try {
      understand_plainly(file.found);
    } catch (const InputError&) {
      // A redraw may leave unclear an angle that the earlier drawing showed.
      if (corrections_.views == file.hints.views) throw;
      corrections_.views = file.hints.views;
      understand_plainly(file.found);
    }
    if (corrections_ != plain_) builders::carry_marks(corrections_, file.found, understood());
    builders::hold_rig(corrections_, file.found, plainly_.figure);
  }

  [[nodiscard]] Understanding corrected() const {
    return corrections_ == plain_ ? plainly_ : understand(artwork_, corrections_);
  }
  [[nodiscard]] HintsFile file() const { return builders::with_corrections(understood(), corrections_); }

 private:
  void understand_plainly(const Hints& found) {
    plain_ = builders::without_marks(corrections_, found);
    plainly_ = understand(artwork_, plain_);
  }

  [[nodiscard]] Hints understood() const {
    return builders::as_hints(plainly_.figure, builders::survey(plainly_.figure));
  }

  const Artwork& artwork_;
  Hints corrections_;
  Hints plain_;
  Understanding plainly_;  ///< As `plain_` gives it.
};

enum class HintsUse { kRead, kRewrite };

StudiedArt study(const ArtFiles& files, HintsUse use, const Progress& progress) {
  progress.report("reading", 0);
  Artwork artwork = formats::read_art(files.art);
  const fs::path path = files.hints.empty() ? hints_beside(files.art.front(), artwork.name) : files.hints;
  const bool has_hints = fs::exists(path) || (use == HintsUse::kRead && !files.hints.empty());
  const HintsFile file = has_hints ? formats::read_hints(path) : HintsFile();
  StudiedArt studied{
      {}, file.hints.height, has_hints || use == HintsUse::kRewrite ? path : "", std::move(artwork.warnings)};

  studied.markers = builders::take_markers(artwork);

  progress.report("studying", 0.1);
  std::string text;
  auto [sheet, figure] = concerning(files.label() + (has_hints ? " with " + path.string() : ""), [&] {
    if (use == HintsUse::kRead && file.found == Hints()) return understand(artwork, file.hints);
    const Revision revision(artwork, file);
    if (use == HintsUse::kRewrite) text = formats::hints_text(revision.file());
    return revision.corrected();
  });
  studied.sheet = std::move(sheet);
  studied.figure = std::move(figure);
  if (use == HintsUse::kRewrite) {
    const Bytes earlier = has_hints ? read_file(path) : Bytes();
    if (has_hints && !std::ranges::equal(earlier, bytes_of(text))) write_file(path.string() + ".bak", earlier);
    write_file(path, bytes_of(text));
  }
  return studied;
}

}  // namespace

std::string ArtFiles::label() const {
  return art.front().string() + (art.size() > 1 ? fmt::format(" and {} more", art.size() - 1) : "");
}

Flattened read_flattened(const fs::path& file) {
  Artwork artwork = formats::read_art({file});
  if (artwork.canvas.empty()) throw InputError("{}: holds no pictures; check the name", file.string());
  return {builders::flatten(artwork.layers, cv::Rect({}, artwork.canvas)).pixels, std::move(artwork.warnings)};
}

std::vector<std::string> left_out(const std::vector<Ignored>& ignored) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const Ignored& one : ignored) {
    if (one.surprising) by_reason[one.reason].push_back(one.name);
  }
  return mapped(by_reason, [](const auto& entry) {
    const auto& [reason, names] = entry;
    const std::string others =
        names.size() > 1 ? fmt::format("; so for {} more, which inspect lists", names.size() - 1) : "";
    return fmt::format("'{}' is left out: {}{}", names.front(), reason, others);
  });
}

StudiedArt study_art(const ArtFiles& files, const Progress& progress) {
  return study(files, HintsUse::kRead, progress);
}

StudiedArt study_art_into_hints(const ArtFiles& files, const Progress& progress) {
  return study(files, HintsUse::kRewrite, progress);
}

}  // namespace pegbar::ops
