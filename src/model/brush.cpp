#include "model/brush.hpp"

#include <opencv2/imgproc.hpp>

#include "core/text.hpp"
#include "core/words.hpp"
#include "image/quads.hpp"

namespace pegbar {

std::optional<Medium> medium_named(std::string_view name) {
  const std::string word = name_key(folded(name));
  if (word == "watercolor") return Medium::kWatercolour;
  if (word == "inkwash") return Medium::kInk;
  if (word == "scratchboard") return Medium::kScraperboard;
  const auto* const found = std::ranges::find(kMediumNames, word);
  return found == kMediumNames.end() ? std::nullopt : std::optional(static_cast<Medium>(found - kMediumNames.begin()));
}

Tip::Tip(const Mask& cut, std::filesystem::path source) : file(std::move(source)) {
  const int spare = std::abs(cut.cols - cut.rows);
  const int above = cut.rows < cut.cols ? spare : 0;
  const int beside = spare - above;
  Mask squared;
  cv::copyMakeBorder(cut, squared, above / 2, above - above / 2, beside / 2, beside - beside / 2, cv::BORDER_CONSTANT);
  for (int side = kSide; side >= 2; side /= 2) {
    cv::resize(squared, squared, {side, side}, 0, 0, side < squared.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
    Mask level;
    cv::copyMakeBorder(squared, level, 1, 1, 1, 1, cv::BORDER_CONSTANT);
    levels.push_back(image::quads_of(level));
  }
}

Brush brush_of(Medium medium) {
  using enum Medium;
  switch (medium) {
    case kPaintbrush:
      return {.medium = medium, .grain = 0.4F, .taper = 0.85F};
    case kAirbrush:
      return {.medium = medium, .radius = 16, .opacity = 0.85F, .softness = 1, .grain = 0.5F, .taper = 0.3F};
    case kScraperboard:
      return {.medium = medium, .colour = Vec3(247, 245, 235) / 255, .radius = 8, .grain = 0.5F, .taper = 0.3F};
    case kCrayon:
      return {.medium = medium, .radius = 5, .softness = 0.3F, .grain = 0.7F, .taper = 0.3F};
    case kChalk:
      return {.medium = medium, .radius = 8, .softness = 0.5F, .grain = 0.7F, .taper = 0.2F};
    case kWatercolour:
      return {.medium = medium, .radius = 10, .grain = 0.5F, .taper = 0.8F, .water = 0.4F, .bleed = 0.05F};
    case kGouache:
      return {.medium = medium, .radius = 10, .grain = 0.5F, .taper = 0.6F, .water = 0.15F};
    case kInk:
      return {.medium = medium, .radius = 8, .grain = 0.3F, .taper = 0.9F, .water = 0.5F, .bleed = 0.6F};
    case kEraser:
    case kBacking:
      break;
  }
  return {.medium = medium, .radius = 10};
}

Brush in_medium(const Brush& brush, Medium medium) {
  if (brush.medium == medium || brush.medium == Medium::kEraser || brush.medium == Medium::kBacking) return brush;
  Brush changed = brush_of(medium);
  changed.colour = brush.colour;
  changed.radius = brush.radius;
  changed.opacity *= std::min(1.0F, brush.opacity / brush_of(brush.medium).opacity);
  changed.backing = brush.backing;
  return changed;
}

}  // namespace pegbar
