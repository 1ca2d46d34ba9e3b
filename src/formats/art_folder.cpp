#include "formats/art_folder.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/words.hpp"

namespace pegbar::formats {
namespace {

namespace fs = std::filesystem;

/// The richest first: a picture beside a layered file of the same name is its export.
constexpr std::array<std::string_view, 12> kArtExtensions{".kra",  ".krz", ".psd",  ".psb", ".ora",  ".svg",
                                                          ".svgz", ".png", ".webp", ".jpg", ".jpeg", ".jfif"};

std::size_t rank_of(const fs::path& file) {
  return std::ranges::find(kArtExtensions, extension_of(file)) - kArtExtensions.begin();
}

/// What systems and programs leave beside a user's files.
bool is_litter(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name.starts_with("~$") || name.ends_with("-autosave.kra") ||
         among(name, " __MACOSX @eaDir ");
}

bool is_other_art(const fs::path& file) {
  return among(extension_of(file), " .gif .bmp .tif .tiff .tga .heic .avif .jxl .xcf .clip .procreate .ai .afdesign ");
}

class Lister {
 public:
  Lister(ArtBudget& budget, std::vector<std::string>& warnings) : budget_(budget), warnings_(warnings) {}

  std::vector<ArtEntry> list(const std::vector<fs::path>& paths, int depth) {
    std::vector<ArtEntry> entries;
    for (const fs::path& path : richest(paths)) {
      if (depth == 0) root_ = path;
      concerning(root_, [&] { budget_.count_layer(depth); });
      ArtEntry entry{path, fs::is_directory(path), {}};
      if (entry.is_folder) entry.entries = list(art_in(path), depth + 1);
      if (depth == 0 || !entry.is_folder || !entry.entries.empty()) entries.push_back(std::move(entry));
    }
    return entries;
  }

 private:
  std::vector<fs::path> art_in(const fs::path& folder) {
    std::error_code cause;
    const fs::directory_iterator listing(folder, cause);
    if (cause) throw InputError("{}: cannot be read ({}); check its permissions", folder.string(), cause.message());
    std::vector<fs::path> paths(fs::begin(listing), fs::end(listing));
    std::ranges::sort(paths);
    std::erase_if(paths, [&](const fs::path& path) { return is_litter(path) || !is_art(path); });
    return paths;
  }

  bool is_art(const fs::path& path) {
    std::error_code unreadable;
    const bool is_folder = fs::is_directory(path, unreadable);
    if (!is_folder && is_other_art(path)) return leave_out(path, "is of a kind that is not read; export it as PNG");
    if (!is_folder && rank_of(path) == kArtExtensions.size()) return false;
    const std::optional<fs::path> target = path_within(root_, fs::absolute(path));
    if (!target) return leave_out(path, "is a link that leads out of the folder; copy the file in to use it");
    if (is_folder) return !path_within(*target, fs::absolute(path).parent_path());
    return fs::is_regular_file(path, unreadable) || leave_out(path, "is a broken link, or no ordinary file");
  }

  std::vector<fs::path> richest(const std::vector<fs::path>& paths) {
    const auto drawing_of = [](const fs::path& path) {
      const fs::path whole = fs::absolute(path).lexically_normal();
      return fs::is_directory(path) ? whole / "" : fs::path(whole).replace_extension();
    };
    std::map<fs::path, fs::path> best;
    for (const fs::path& path : paths) {
      fs::path& rival = best.try_emplace(drawing_of(path), path).first->second;
      if (rank_of(path) < rank_of(rival)) rival = path;
    }
    std::vector<fs::path> kept;
    std::set<fs::path> seen;
    std::ranges::copy_if(paths, std::back_inserter(kept), [&](const fs::path& path) {
      const fs::path& winner = best.at(drawing_of(path));
      if (path == winner) return seen.insert(path).second;
      return leave_out(path, fmt::format("is taken for a copy of '{}'", winner.filename().string()));
    });
    return kept;
  }

  bool leave_out(const fs::path& path, const std::string& why) {
    const fs::path shown = root_.empty() ? path : path.lexically_relative(root_);
    warnings_.push_back(fmt::format("'{}' is left out: it {}", shown.string(), why));
    return false;
  }

  ArtBudget& budget_;
  std::vector<std::string>& warnings_;
  fs::path root_;  ///< The folder that the user named, which no link may leave.
};

}  // namespace

std::vector<ArtEntry> list_art(const std::vector<fs::path>& paths, ArtBudget& budget,
                               std::vector<std::string>& warnings) {
  for (const fs::path& path : paths) {
    std::error_code cause;
    if (!fs::exists(fs::status(path, cause))) {
      throw InputError("{}: cannot be read ({}); check the name", path.string(), cause.message());
    }
  }
  return Lister(budget, warnings).list(paths, 0);
}

std::optional<fs::path> path_within(const fs::path& folder, const fs::path& path) {
  std::error_code cause;
  const fs::path root = fs::canonical(folder, cause);
  if (cause) return std::nullopt;
  // Resolving stops at the first name that is missing, and `missing/../link` would leave the link unresolved.
  fs::path target = fs::weakly_canonical((root / path).lexically_normal(), cause);
  if (cause || std::ranges::mismatch(root, target).in1 != root.end()) return std::nullopt;
  return target;
}

}  // namespace pegbar::formats
