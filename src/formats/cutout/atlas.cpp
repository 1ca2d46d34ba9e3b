#include <charconv>
#include <ranges>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "formats/cutout/album.hpp"
#include "formats/json_entry.hpp"

namespace pegbar::formats::cutouts {
namespace {

/// A name on a line of its own, and the `key: values` lines under it.
struct Section {
  std::string name;
  bool is_page = false;
  std::map<std::string, std::string> fields = {};

  [[nodiscard]] std::string field(const std::string& key) const { return fields.contains(key) ? fields.at(key) : ""; }

  /// Empty if the key is missing.
  [[nodiscard]] std::vector<float> numbers(const std::string& key, int wanted) const {
    if (!fields.contains(key)) return {};
    std::vector<float> values;
    bool valid = true;
    for (const auto piece : std::views::split(fields.at(key), ',')) {
      const std::string text = stripped(std::string_view(piece));
      const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), values.emplace_back());
      valid = valid && fault == std::errc() && *end == 0 && std::abs(values.back()) <= 4 * limits::kImageSide;
    }
    if (!valid || count(values) != wanted) {
      throw InputError("'{}' has '{}: {}', and that takes {} numbers; pack the atlas again", name, key, fields.at(key),
                       wanted);
    }
    return values;
  }

  /// The newer form's four numbers, or else the older form's two pairs. Those that are missing are 0.
  [[nodiscard]] cv::Rect box(const std::string& both, const std::string& place, const std::string& size) const {
    std::vector<float> values = numbers(both, 4);
    if (values.empty()) {
      values = numbers(place, 2);
      values.resize(2);
      values.append_range(numbers(size, 2));
      values.resize(4);
    }
    return {cv::Point(cvRound(values[0]), cvRound(values[1])), checked_size(cvRound(values[2]), cvRound(values[3]))};
  }
};

std::vector<Section> sections_of(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<Section> sections;
  for (const auto piece : std::views::split(text, '\n')) {
    const std::string line = stripped(std::string_view(piece));
    const std::size_t colon = line.find(':');
    if (line.empty()) continue;
    if (colon == std::string::npos) {
      sections.push_back({line});
    } else if (!sections.empty()) {
      sections.back().fields[folded(line.substr(0, colon))] = folded(line.substr(colon + 1));
    }
  }
  // A blank line should come before a page, and editors add and drop those.
  for (Section& section : sections)
    section.is_page = !section.fields.contains("bounds") && !section.fields.contains("xy");
  if (sections.empty() || !sections.front().is_page) {
    throw InputError("does not start with the name of a page; pack the atlas again, and save it as UTF-8");
  }
  return sections;
}

AtlasPage page_of(const Section& section, const std::filesystem::path& file) {
  AtlasPage page{file, section.name, section.box("", "", "size").size()};
  page.smooth = !section.field("filter").ends_with(" nearest") && !section.field("filter").ends_with(",nearest");
  if (section.fields.contains("pma")) page.premultiplied = section.field("pma") == "true";
  return page;
}

AtlasRegion region_of(const Section& section, int page) {
  const cv::Rect bounds = section.box("bounds", "xy", "size");
  const cv::Rect trim = section.box("offsets", "offset", "orig");
  const std::string rotate = section.field("rotate");
  AtlasRegion region{page, bounds, rotate == "true" ? 1 : 0};
  if (!rotate.empty() && rotate != "true" && rotate != "false") {
    region.quarter_turns = cvRound(section.numbers("rotate", 1)[0] / 90) & 3;
  }
  if (region.quarter_turns % 2 == 1) std::swap(region.stored.width, region.stored.height);
  region.size = trim.empty() ? bounds.size() : trim.size();
  // The trim is counted from the bottom.
  region.offset = {trim.x, region.size.height - bounds.height - trim.y};
  return region;
}

}  // namespace

void read_text_atlas(const std::filesystem::path& file, Atlas& atlas) {
  const Bytes content = read_file(file);
  concerning(file.filename(), [&] {
    for (const Section& section : sections_of({reinterpret_cast<const char*>(content.data()), content.size()})) {
      if (section.is_page) {
        atlas.pages.push_back(page_of(section, file));
      } else {
        atlas.regions.emplace(section.name, region_of(section, count(atlas.pages) - 1));
      }
    }
  });
}

void read_json_atlas(const std::filesystem::path& file, Atlas& atlas) {
  const Bytes content = read_file(file);
  concerning(file.filename(), [&] {
    const Json json = parse_foreign_json(content);
    const Entry root{json, ""};
    const auto whole = [](const Entry& entry, std::string_view key) { return cvRound(entry.number(key, 0)); };
    AtlasPage page{file, root.text("imagePath", file.stem().string() + ".png"),
                   checked_size(whole(root, "width"), whole(root, "height")), root.number("scale", 1)};
    root.expect(page.scale > 0, "an atlas whose scale is over 0");
    for (const Entry& entry : root.list("SubTexture")) {
      const cv::Size stored = checked_size(whole(entry, "width"), whole(entry, "height"));
      const bool rotated = entry.flag("rotated", false);
      AtlasRegion region{count(atlas.pages),
                         {cv::Point(whole(entry, "x"), whole(entry, "y")), stored},
                         rotated ? 3 : 0,
                         {-whole(entry, "frameX"), -whole(entry, "frameY")},
                         checked_size(whole(entry, "frameWidth"), whole(entry, "frameHeight"))};
      if (region.size.empty()) region.size = rotated ? cv::Size(stored.height, stored.width) : stored;
      atlas.regions.emplace(entry.at("name").text(), region);
    }
    atlas.pages.push_back(std::move(page));
  });
}

}  // namespace pegbar::formats::cutouts
