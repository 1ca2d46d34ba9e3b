#pragma once

#include <span>

#include "paint/media/coat.hpp"

namespace pegbar::paint {

/// How much light a coat of paint absorbs in red, green and blue, and how much it scatters (Kubelka and Munk's K and
/// S).
using Pigment = std::array<float, 4>;

/// That of which one coat, on white, has the brush's colour.
Pigment pigment_of(const Brush& brush);

/// Water and pigment on paper, after Curtis et al. 1997 and Van Laerhoven and Van Reeth 2005. Amounts are for each
/// cell.
class Puddle {
 public:
  enum Field {
    kArea,    ///< The share of the cell that the brush wetted.
    kNear,    ///< How far it is inside the stroke whose paper it has, plus kFarOutside.
    kBed,     ///< The paper's height, as the water feels it.
    kDrag,    ///< The depth of water below which the paper holds it still.
    kWick,    ///< How readily water passes through the paper.
    kPorous,  ///< How readily the paper takes it in.
    kSettle,  ///< How readily pigment settles.
    kDrying,  ///< The share of the water that evaporates at a step.
    kWet,     ///< The share of the cell that water can flow over.
    kSpeed,   ///< Toward the next cell, in cells a step.
    kSpeedDown,
    kGive,  ///< The share of this cell's load that crosses to the next at a step,
    kGiveDown,
    kTake,  ///< and of the next one's that crosses back.
    kTakeDown,
    kWater,
    kWaterMidway,  ///< Half way through a step.
    kDamp,         ///< The water within the paper.
    kDampMidway,
    kPigments,  ///< For each, that which floats, the same midway, and that which has settled.
  };
  static constexpr float kFarOutside = 1000;

  Puddle(cv::Size tiles, int pigment_count);

  [[nodiscard]] float* field(int number) { return &cells_[number * field_size_ + stride]; }
  [[nodiscard]] auto fields() {
    std::array<float*, kPigments + 3 * std::tuple_size_v<Pigment>> all{};
    for (int number = 0; number < floating(pigments); ++number) all[number] = field(number);
    return all;
  }
  [[nodiscard]] cv::Mat1f picture(int number) {
    return {size.height, size.width, field(number), stride * sizeof(float)};
  }
  [[nodiscard]] static int floating(int pigment) { return kPigments + 3 * pigment; }
  [[nodiscard]] static int settled(int pigment) { return kPigments + 3 * pigment + 2; }

  /// Notes that the block which starts at this cell takes part.
  void touch(int cell) { touched_[cell / kBlock] = 1; }

  /// Lets it flow, soak and dry, until all its pigment has settled.
  void dry();

  cv::Size size;
  int stride;  ///< Past each row are cells that stay empty, and so is a row at the top and at the bottom.
  int pigments;

 private:
  std::size_t field_size_;
  std::vector<float> cells_;
  std::vector<std::uint8_t> touched_;
};

/// Traces that were wet together, once they have dried.
struct Wash {
  /// Of the paper's texels. Finer things than this are added as it is laid on the pixels.
  static constexpr float kCell = 2.5F;
  /// In cells: how far off paint must be to make next to no difference.
  static constexpr int kReach = 12;

  Wash() = default;
  /// As far as they show on the raster.
  Wash(std::span<const Trace> traces, const Raster& raster);

  float cells_per_pixel = 1;
  Point corner;                     ///< The raster's, in cells.
  std::vector<Pigment> pigments;    ///< One, or else one for each of the four coefficients.
  std::vector<cv::Mat1f> deposits;  ///< For each, the coats of it where the paper was wet.
  cv::Mat1f inland;                 ///< The share of the cells round about that the brush wetted.
  cv::Mat1f seep;                   ///< The share that was wetted through the paper. Empty if none bleeds.

  /// The four coefficients summed over all cells, as the brushes left them and when dry.
  std::array<double, 4> laid{};
  std::array<double, 4> dried{};
};

}  // namespace pegbar::paint
