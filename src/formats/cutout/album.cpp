#include "formats/cutout/album.hpp"

#include <opencv2/imgproc.hpp>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/art_folder.hpp"
#include "formats/picture.hpp"

namespace pegbar::formats::cutouts {
namespace {

namespace fs = std::filesystem;

/// Straight paint nearly always has a faint edge pixel that is brighter than its alpha.
bool looks_premultiplied(const Image& page) {
  return std::none_of(page.begin(), page.end(),
                      [](const Pixel& pixel) { return std::max({pixel[0], pixel[1], pixel[2]}) > pixel[3] + 1; });
}

DecodedPicture read_counted(const fs::path& file, ArtBudget& budget) {
  const Bytes content = read_file(file);
  return concerning(file, [&] {
    budget.count_painted(picture_size(content));
    return decode_picture(content);
  });
}

/// Windows and macOS find a file whatever its case, so a name in a skeleton may not be as it is on the disk.
std::optional<fs::path> find_file(const fs::path& bounds, fs::path reached, std::string name) {
  std::ranges::replace(name, '\\', '/');
  for (const fs::path& step : fs::path(name)) {
    std::error_code missing;
    fs::path next = reached / step;
    if (!fs::exists(next, missing)) {
      for (const fs::path& other : fs::directory_iterator(reached, missing)) {
        if (folded(other.filename().string()) == folded(step.string())) next = other;
      }
    }
    reached = next;
  }
  const std::optional<fs::path> file = path_within(bounds, reached);
  std::error_code missing;
  return file && fs::is_regular_file(*file, missing) ? file : std::nullopt;
}

}  // namespace

std::vector<fs::path> Album::files_like(const std::string& stem, std::string_view mark) const {
  std::map<std::string, std::vector<fs::path>> by_stem;
  std::error_code unreadable;
  for (const fs::path& file : fs::directory_iterator(folder_, unreadable)) {
    const std::string name = folded(file.filename().string());
    const std::size_t place = name.rfind(mark);
    const bool is_text = name.ends_with(mark) || name.ends_with(mark.starts_with('.') ? ".txt" : ".json");
    if (place != std::string::npos && is_text) by_stem[name.substr(0, place)].push_back(file);
  }
  // `hero.atlas` serves `hero-pro.json`, as does `hero-pma.atlas` if there is no better.
  const std::string own = folded(stem);
  const auto merit = [&](const auto& entry) {
    const std::string& other = entry.first;
    return std::pair(std::ranges::mismatch(own, other).in1 - own.begin(), -std::ssize(other));
  };
  const auto best = std::ranges::max_element(by_stem, {}, merit);
  if (best == by_stem.end() || (by_stem.size() > 1 && merit(*best).first == 0)) return {};
  std::ranges::sort(best->second);
  return best->second;
}

const AtlasPage& Album::loaded(int index) {
  AtlasPage& page = atlas.pages[index];
  if (!page.pixels.empty()) return page;
  const std::optional<fs::path> file = find_file(folder_, folder_, page.name);
  if (!file) {
    throw InputError("the image '{}', a page of {}, is missing; put it in the same folder", page.name,
                     page.atlas.filename().string());
  }
  page.pixels = whole_image(read_counted(*file, budget_));
  // A page may have been scaled since it was packed.
  if (!page.size.empty() && page.size != page.pixels.size()) {
    budget_.count_painted(page.size);
    cv::resize(page.pixels, page.pixels, page.size);
  }
  if (page.premultiplied ? *page.premultiplied : looks_premultiplied(page.pixels)) {
    cv::cvtColor(page.pixels, page.pixels, cv::COLOR_mRGBA2RGBA);
  }
  return page;
}

cutout::Picture Album::from_atlas(const std::string& name, const AtlasRegion& region) {
  const AtlasPage& page = loaded(region.page);
  if ((region.stored & cv::Rect({}, page.pixels.size())) != region.stored) {
    throw InputError("{} puts '{}' outside its page '{}'; pack the atlas again", page.atlas.filename().string(), name,
                     page.name);
  }
  constexpr std::array kUndoing{cv::ROTATE_90_CLOCKWISE, cv::ROTATE_180, cv::ROTATE_90_COUNTERCLOCKWISE};
  Image upright;
  if (region.quarter_turns == 0) {
    upright = page.pixels(region.stored);
  } else if (!region.stored.empty()) {
    cv::rotate(page.pixels(region.stored), upright, kUndoing[region.quarter_turns - 1]);
  }
  budget_.count_painted(region.size);
  return {name, upright.empty() ? Cel() : image::trimmed({upright, region.offset}), region.size, page.scale,
          page.smooth};
}

cutout::Picture Album::picture(const std::string& name) {
  if (const auto region = atlas.regions.find(name); region != atlas.regions.end())
    return from_atlas(name, region->second);
  for (const fs::path& loose : loose_folders) {
    for (const fs::path& base : {folder_, folder_.parent_path()}) {
      for (const char* extension : {".png", ".jpg", ".jpeg", ".webp", ""}) {
        const std::optional<fs::path> file = find_file(folder_.parent_path(), base, loose / (name + extension));
        if (!file) continue;
        const DecodedPicture decoded = read_counted(*file, budget_);
        return {name, decoded.paint, decoded.size};
      }
    }
  }
  const std::string wanted = (loose_folders.front() / (name + ".png")).lexically_normal();
  if (atlas.pages.empty()) {
    throw InputError("the image '{}' is missing; put the skeleton's atlas beside it, or the image at {}", name, wanted);
  }
  throw InputError("the image '{}' is missing from {}; pack the atlas again, or put the image at {}", name,
                   atlas.pages.front().atlas.filename().string(), wanted);
}

}  // namespace pegbar::formats::cutouts
