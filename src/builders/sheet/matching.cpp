#include "builders/sheet/matching.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "builders/sheet/names.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

// How far two drawings of one part may differ.
constexpr float kHeightTolerance = 0.3F;  // Of the part's own height, top and bottom together.
constexpr float kColourTolerance = 60;    // Levels, in the mean.

std::string without_separators(const std::string& name) {
  constexpr const char* kSeparators = " _-.";
  const std::size_t first = name.find_first_not_of(kSeparators);
  return first == std::string::npos ? "" : name.substr(first, name.find_last_not_of(kSeparators) - first + 1);
}

std::string without_copy(const std::string& name) {
  const std::size_t place = folded(name).rfind(" copy");
  const bool at_end =
      place != std::string::npos && name.find_first_not_of("0123456789 #", place + 5) == std::string::npos;
  return at_end ? name.substr(0, place) : name;
}

/// Empty if the name neither begins nor ends with the mark.
std::string without_mark(const std::string& name, const std::string& mark) {
  if (folded(name).ends_with(mark)) return without_separators(name.substr(0, name.size() - mark.size()));
  return folded(name).starts_with(mark) ? without_separators(name.substr(mark.size())) : "";
}

/// What a turn leaves the same, and where the drawing is across its view, in heights of the whole view.
struct Look {
  Look(const Cel& cel, const cv::Rect& whole)
      : colour(Eigen::Vector4d(cv::mean(cel.pixels, image::alpha_of(cel.pixels)).val).cast<float>()),
        rows(Vec2(cel.offset.y - whole.y, cel.rect().br().y - whole.y) / whole.height),
        across(static_cast<float>(2 * (cel.offset.x - whole.x) + cel.pixels.cols - whole.width) /
               static_cast<float>(2 * whole.height)) {}

  Vec4 colour;
  Vec2 rows;
  float across;
};

template <class Drawings>
cv::Rect extent_of(const Drawings& drawings) {
  cv::Rect whole;
  for (const auto& drawing : drawings) whole |= drawing.cel.rect();
  return whole;
}

/// Under 1 for two drawings that could be one part. `alike` is the cosine of the turn between their views.
float unlikeness(const Look& a, const Look& b, float alike) {
  const float rows = (a.rows - b.rows).lpNorm<1>() / (kHeightTolerance * (a.rows.y() - a.rows.x()) + 0.02F);
  const float colour = image::colour_gap(a.colour, b.colour) / kColourTolerance;
  return std::max(rows, colour) + 0.5F * std::abs(alike) * std::abs(alike * a.across - b.across);
}

bool could_be_one(const std::string& one, const std::string& other) {
  const Anatomy a = anatomy_named(one);
  const Anatomy b = anatomy_named(other);
  // Each view has its own features of the face, and `Layer 3` could be anything.
  return !names_opposite_sides(one, other) && !names_twins(one, other) && a != Anatomy::kFace &&
         (a == b || names_a_coat(one) || names_a_coat(other));
}

/// The left and right halves of a drawing that is two like pieces side by side.
std::vector<Cel> halves_of(const Cel& cel) {
  cv::Mat1i columns;
  cv::reduce(image::alpha_of(cel.pixels) > 32, columns, 0, cv::REDUCE_SUM, CV_32S);
  const double total = cv::sum(columns)[0];
  double passed = 0;
  for (int x = 0; x < columns.cols; passed += columns(x++)) {
    if (columns(x) > 0 || std::abs(passed / total - 0.5) > 0.2) continue;
    return {image::trimmed({cel.pixels.colRange(0, x), cel.offset}),
            image::trimmed({cel.pixels.colRange(x, columns.cols), cel.offset + cv::Point(x, 0)})};
  }
  return {};
}

void split_pair(ModelSheet& sheet, int part) {
  const int right = count(sheet.parts);
  sheet.parts.push_back(sheet.parts[part] + ".R");
  sheet.parts[part] += ".L";
  for (SheetView& view : sheet.views) {
    const auto drawing =
        std::find_if(view.drawings.begin(), view.drawings.end(), [&](auto& one) { return one.part == part; });
    if (drawing == view.drawings.end()) continue;
    const float frontal = std::cos(radians(view.yaw));
    std::vector<Cel> halves = halves_of(drawing->cel);
    // In profile the one hides the other; elsewhere a merged pair is no outline of either.
    if (halves.empty() && std::abs(frontal) < 0.2F) halves = {drawing->cel, drawing->cel};
    const auto place = view.drawings.erase(drawing);
    if (!halves.empty())
      view.drawings.insert(place, {{frontal >= 0 ? right : part, halves[0]}, {frontal >= 0 ? part : right, halves[1]}});
  }
}

}  // namespace

void strip_view_marks(std::vector<NamedCel>& parts, const std::string& view_name) {
  const auto rename = [&](NamedCel& part, const std::string& name) {
    const auto has_it = [&](const NamedCel& other) { return name_key(other.name) == name_key(name); };
    if (!name.empty() && std::none_of(parts.begin(), parts.end(), has_it)) part.name = name;
  };
  for (NamedCel& part : parts) rename(part, without_copy(part.name));
  const std::string mark = folded(view_name);
  const auto marked =
      std::count_if(parts.begin(), parts.end(), [&](auto& part) { return !without_mark(part.name, mark).empty(); });
  if (4 * marked <= 3 * std::ssize(parts)) return;
  for (NamedCel& part : parts) rename(part, without_mark(part.name, mark));
}

void match_renamed(std::vector<NamedCel>& parts, float yaw, const ModelSheet& sheet) {
  const std::vector<std::string> known = mapped(sheet.parts, name_key);
  std::vector<std::string> here = mapped(parts, [](const NamedCel& part) { return name_key(part.name); });
  const auto lists = [](const std::vector<std::string>& keys, const std::string& key) {
    return std::count(keys.begin(), keys.end(), key) > 0;
  };

  std::vector<std::tuple<float, int, int>> matches;
  for (int index = 0; index < count(parts); ++index) {
    if (lists(known, here[index])) continue;
    const Look look(parts[index].cel, extent_of(parts));
    for (const SheetView& view : sheet.views) {
      for (const SheetDrawing& drawing : view.drawings) {
        if (lists(here, known[drawing.part]) || !could_be_one(parts[index].name, sheet.parts[drawing.part])) continue;
        const float cost =
            unlikeness(Look(drawing.cel, extent_of(view.drawings)), look, std::cos(radians(yaw - view.yaw)));
        if (cost < 1) matches.emplace_back(cost, index, drawing.part);
      }
    }
  }
  std::sort(matches.begin(), matches.end());
  for (const auto& [cost, index, part] : matches) {
    if (lists(known, here[index]) || lists(here, known[part])) continue;
    parts[index].name = sheet.parts[part];
    here[index] = known[part];
  }
}

void split_pairs(ModelSheet& sheet) {
  for (int part = 0, drawn = count(sheet.parts); part < drawn; ++part) {
    if (!names_a_pair(sheet.parts[part])) continue;
    const bool in_two = std::any_of(sheet.views.begin(), sheet.views.end(), [&](const SheetView& view) {
      return std::any_of(view.drawings.begin(), view.drawings.end(), [&](const SheetDrawing& drawing) {
        return drawing.part == part && !halves_of(drawing.cel).empty();
      });
    });
    if (in_two) split_pair(sheet, part);
  }
}

}  // namespace pegbar::builders
