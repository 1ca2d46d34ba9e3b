#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/math.hpp"
#include "image/image.hpp"

namespace pegbar {

enum class Medium {
  kPaintbrush,
  kAirbrush,
  kScraperboard,
  kCrayon,
  kChalk,
  kWatercolour,
  kGouache,
  kInk,
  kEraser,
  kBacking,  ///< Paints the paper's own colour.
};

inline constexpr std::array<std::string_view, 10> kMediumNames{
    "paintbrush", "airbrush", "scraperboard", "crayon", "chalk", "watercolour", "gouache", "ink", "eraser", "backing"};

/// Whatever its case and punctuation, and by its other usual names too.
std::optional<Medium> medium_named(std::string_view name);

constexpr bool is_wet(Medium medium) {
  return medium == Medium::kWatercolour || medium == Medium::kGouache || medium == Medium::kInk;
}

/// What a scraper cuts at one touch. The stroke runs from its left to its right.
struct Tip {
  static constexpr int kSide = 256;

  /// `cut` is fitted into a square.
  explicit Tip(const Mask& cut, std::filesystem::path source = {});

  std::filesystem::path file;
  std::vector<cv::Mat4b>
      levels;  ///< As quads; each half as wide as the one before, and with a clear border of one texel.
};

/// Lengths are the page's pixels, and the other numbers run from 0 to 1. docs/media.md says what each does.
struct Brush {
  Medium medium = Medium::kPaintbrush;
  Vec3 colour = Vec3::Zero();  ///< sRGB.
  float radius = 4;
  float opacity = 1;
  float softness = 0;
  float grain = 0;
  float taper = 0;  ///< The share of the radius that is lost at no pressure.
  float water = 0;
  float bleed = 0;
  bool backing = false;  ///< It first covers what is under it with the paper's colour.

  std::vector<float> profile = {};  ///< How hard a stick bears on the paper, from one side of it to the other.

  std::shared_ptr<const std::vector<Tip>> tips = {};  ///< From the lightest pressure. If null, a comb.
  float spacing = 0.2F;                               ///< Between tips, in their widths.
  bool turns = true;                                  ///< The tips turn with the stroke.
  std::vector<float> hatch = {};                      ///< Degrees, anticlockwise, at each of which the tip is laid.

  bool operator==(const Brush&) const = default;
};

/// With the settings that make it look like itself.
Brush brush_of(Medium medium);

/// The brush's size and colour in another medium. An eraser or a backing stays as it is.
Brush in_medium(const Brush& brush, Medium medium);

}  // namespace pegbar
