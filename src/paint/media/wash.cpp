#include "paint/media/wash.hpp"

#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "paint/media/kernels.hpp"

namespace pegbar::paint {
namespace {

constexpr int kSteps = 28;
constexpr float kEvaporation = 0.006F;    // Of the water, at each half of a step.
constexpr float kEdgeEvaporation = 0.3F;  // More at the rim, which draws water and pigment out to it.
constexpr int kBlocksAtOnce = 2048;

/// How far the paper has travelled. The cells go with it, so that a wash that is only moved dries the same.
Point travel_of(std::span<const Trace> traces) {
  std::vector<float> across;
  std::vector<float> down;
  for_each_node(traces, [&](const Node& node) {
    across.push_back((node.at - node.paper).real());
    down.push_back((node.at - node.paper).imag());
  });
  return {median(std::move(across)), median(std::move(down))};
}

/// The cells under the traces, as far as they matter to the pixels.
Raster cells_for(std::span<const Trace> traces, const Raster& pixels) {
  Raster cells = pixels;
  cells.scale = 1 / (Wash::kCell * pixels.grain);
  cells.blur = 2;
  Bounds box;
  for (const Trace& trace : traces) {
    const Bounds painted = painted_bounds(trace, pixels.grain);
    for (const Point corner : {painted.low, painted.high}) box.extend(corner, 2 / cells.scale);
  }
  Bounds seen;
  for (const cv::Point& tile : {pixels.tiles.tl(), pixels.tiles.br()}) {
    const Point pixel = Point(static_cast<float>(tile.x), static_cast<float>(tile.y)) * float{kTileSide};
    seen.extend((pixel - pixels.origin) / pixels.scale, Wash::kReach / cells.scale);
  }
  const Point travel = travel_of(traces) * cells.scale;
  const auto range = [&](float (*part)(const Point&)) {
    const float phase = part(travel) - std::floor(part(travel));
    const float first = std::floor(std::max(part(box.low), part(seen.low)) * cells.scale - phase) + phase;
    const float length = std::min(part(box.high), part(seen.high)) * cells.scale - first;
    return std::pair(-first, length > 0 ? static_cast<int>(length) / kTileSide + 1 : 0);
  };
  const auto [x, columns] = range([](const Point& point) { return point.real(); });
  const auto [y, rows] = range([](const Point& point) { return point.imag(); });
  cells.origin = {x, y};
  cells.tiles = {0, 0, columns, rows};
  return cells;
}

std::array<double, 4> totals_of(Puddle& puddle, const std::vector<Pigment>& pigments, int (*field)(int)) {
  std::array<double, 4> totals{};
  for (int pigment = 0; pigment < puddle.pigments; ++pigment) {
    const double amount = cv::sum(puddle.picture(field(pigment)))[0];
    for (int k = 0; k < 4; ++k) totals[k] += amount * pigments[pigment][k];
  }
  return totals;
}

}  // namespace

Pigment pigment_of(const Brush& brush) {
  constexpr float kDarkest = 0.02F;
  constexpr float kBody = 60;  // Enough scattering to hide black under white.
  // Gouache soon stops hiding as it is thinned.
  const float scattering =
      brush.medium == Medium::kGouache ? kBody * square(square(brush.opacity)) : 0.02F * brush.opacity;
  Pigment pigment{0, 0, 0, scattering};
  for (int channel = 0; channel < 3; ++channel) {
    const float colour = std::max(brush.colour[channel], kDarkest);
    // Light crosses a glaze twice, and a thick coat reflects by the ratio of the two alone.
    pigment[channel] = std::max(-brush.opacity * std::log(colour), scattering * square(1 - colour) / colour) / 2;
  }
  return pigment;
}

Puddle::Puddle(cv::Size tiles, int pigment_count)
    : size(tiles * kTileSide),
      stride(size.width + kBlock),
      pigments(pigment_count),
      field_size_(static_cast<std::size_t>(size.height + 2) * stride),
      cells_(field_size_ * floating(pigments)),
      touched_(field_size_ / kBlock) {}

void Puddle::dry() {
  std::vector<int> blocks;
  for (int block = 0; block < count(touched_); ++block) {
    if (touched_[block] != 0) blocks.push_back(block * kBlock);
  }
  cv::Mat1f around;
  cv::Mat1f fullest;
  cv::GaussianBlur(picture(kArea), around, {7, 7}, 1.5, 1.5, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  // A stroke that is fading wets each cell in part, and is not all rim for that.
  cv::dilate(picture(kArea), fullest, Mask(7, 7, 1));
  cv::divide(around, cv::max(fullest, 0.01), around);
  for (const int block : blocks) {
    const float* const wetted = &around(block / stride, block % stride);
    for (int k = 0; k < kBlock; ++k) {
      field(kDrying)[block + k] =
          kEvaporation + kEdgeEvaporation * (1 - wetted[k]) * wetted[k] * (1 - field(kPorous)[block + k]);
      // The pull of its own surface helps water to the rim.
      field(kDrag)[block + k] *= 0.15F + 0.85F * square(square(square(wetted[k])));
    }
  }
  std::copy_n(field(kArea), size.height * stride, field(kWet));
  const auto sweep = [&](auto work, auto... way) {
    const auto batch = [&](int number) {
      const std::span<const int> rest = std::span(blocks).subspan(static_cast<std::size_t>(number) * kBlocksAtOnce);
      work(*this, rest.first(std::min(count(rest), kBlocksAtOnce)), way...);
    };
    if (count(blocks) <= kBlocksAtOnce) return batch(0);
    parallel_for((count(blocks) - 1) / kBlocksAtOnce + 1, batch);
  };
  // Across and down take turns, which lets the water go twice as far in a step without emptying a cell.
  for (int step = 0; step < kSteps; ++step) {
    sweep(push_water);
    for (const int down : {0, 1}) sweep(carry_pigment, down);
  }
  for (int pigment = 0; pigment < pigments; ++pigment) {
    cv::Mat1f left = picture(settled(pigment));
    cv::add(left, picture(floating(pigment)), left);
  }
}

Wash::Wash(std::span<const Trace> traces, const Raster& raster) {
  const Raster cells = cells_for(traces, raster);
  if (cells.tiles.empty()) return;
  cells_per_pixel = cells.scale / raster.scale;
  corner = cells.origin - raster.origin * cells_per_pixel;
  const std::vector<Pigment> loads = mapped(traces, [](const Trace& trace) { return pigment_of(trace.brush); });
  // The coefficients of a mixture are the sums of its parts', so four fields hold any number of pigments.
  const bool is_mixed = std::ranges::count(loads, loads[0]) < count(loads);
  pigments = {loads[0]};
  if (is_mixed) pigments = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
  Puddle puddle(cells.tiles.size(), count(pigments));
  for (int k = 0; k < count(traces); ++k) {
    const Coat coat(traces[k], cells);
    for (const CoatPiece& piece : coat.pieces) load_puddle(coat, piece, is_mixed ? loads[k] : Pigment{1}, puddle);
  }
  laid = totals_of(puddle, pigments, Puddle::floating);
  puddle.dry();
  dried = totals_of(puddle, pigments, Puddle::settled);
  cv::Mat1f wet;
  cv::max(puddle.picture(Puddle::kWet), 0.02, wet);
  cv::blur(puddle.picture(Puddle::kArea).clone(), inland, {11, 11}, {-1, -1}, cv::BORDER_REPLICATE);
  deposits.resize(pigments.size());
  for (int k = 0; k < count(pigments); ++k) cv::divide(puddle.picture(Puddle::settled(k)), wet, deposits[k]);
  if (std::ranges::any_of(traces, [](const Trace& trace) { return trace.brush.bleed > 0.1F; })) {
    seep = puddle.picture(Puddle::kDamp).clone();
  }
}

}  // namespace pegbar::paint
