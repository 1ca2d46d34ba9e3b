#pragma once

#include <filesystem>
#include <map>

#include "formats/art_budget.hpp"
#include "model/cutout.hpp"

namespace pegbar::formats::cutouts {

struct AtlasPage {
  std::filesystem::path atlas;
  std::string name;  ///< Of its picture, from the atlas's folder.
  cv::Size size = {};
  float scale = 1;
  bool smooth = true;
  std::optional<bool> premultiplied = {};  ///< Older atlases do not say.
  Image pixels = {};                       ///< Straight; empty until it is needed.
};

struct AtlasRegion {
  int page = 0;
  cv::Rect stored = {};   ///< On the page.
  int quarter_turns = 0;  ///< Anticlockwise, as it was packed.
  cv::Point offset = {};  ///< Of its top-left corner within the untrimmed picture.
  cv::Size size = {};     ///< Untrimmed.
};

struct Atlas {
  std::vector<AtlasPage> pages;
  std::map<std::string, AtlasRegion> regions;
};

/// Adds a Spine atlas, in the old form or the new, or a DragonBones one. Throws InputError, naming it.
void read_text_atlas(const std::filesystem::path& file, Atlas& atlas);
void read_json_atlas(const std::filesystem::path& file, Atlas& atlas);

/// The pictures that lie beside a skeleton. Nothing is read from outside the folder that holds the skeleton's own.
class Album {
 public:
  explicit Album(const std::filesystem::path& skeleton) : folder_(skeleton.parent_path()) {}

  /// The files beside the skeleton whose names end so, and suit `stem` best. Failing those, an only one.
  [[nodiscard]] std::vector<std::filesystem::path> files_like(const std::string& stem, std::string_view mark) const;

  /// From the atlas, or else from the first of `loose_folders` that has it. Throws InputError if none does.
  cutout::Picture picture(const std::string& name);

  Atlas atlas;
  std::vector<std::filesystem::path> loose_folders;  ///< From the skeleton's folder, or from the one above it.

 private:
  const AtlasPage& loaded(int index);
  cutout::Picture from_atlas(const std::string& name, const AtlasRegion& region);

  std::filesystem::path folder_;
  ArtBudget budget_;
};

}  // namespace pegbar::formats::cutouts
