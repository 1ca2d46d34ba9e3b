#include "raster/dabs.hpp"

#include "raster/bins.hpp"

namespace pegbar::raster {
namespace {

/// The length of a stroke's point, as a share of the subject's size; a mark much shorter than this is a speck.
/// It spans several dabs even in a thumbnail, and is bounded in a close-up, since the work grows with it.
constexpr float kTaper = 0.016F;
constexpr float kLeastTaperPixels = 2;
constexpr float kMostTaperPixels = 256;

/// How much line there is about a dab is 1 along a stroke, and a half at its tip. The taper runs between these.
constexpr float kTipSupport = 0.45F;
constexpr float kFullSupport = 0.95F;

/// Evening out may widen a dab by this factor at most, so that a faint flick beside a bold line stays faint.
constexpr float kMostWidening = 2;

float taper_of(const Dab& dab) {
  return std::clamp(kTaper * dab.subject_size, kLeastTaperPixels, kMostTaperPixels);
}

/// Takes in the dab that follows it on an edge, if their taper could not tell the two from one.
bool absorb(Dab& length, const Dab& dab) {
  constexpr float kHalfLength = 0.12F;  // Of the taper.
  const float half_length = length.half_length + dab.half_length;
  if (length.inward != dab.inward || length.outline != dab.outline || half_length > kHalfLength * taper_of(dab) ||
      (length.centre - dab.centre).squaredNorm() > square(1.1F * half_length)) {
    return false;
  }
  length.centre += dab.half_length / half_length * (dab.centre - length.centre);
  length.radius += dab.half_length / half_length * (dab.radius - length.radius);
  length.half_length = half_length;
  return true;
}

/// Four lengths of line, side by side.
struct Neighbours {
  Eigen::Array4f x = Eigen::Array4f::Zero();
  Eigen::Array4f y = x;
  Eigen::Array4f inward_x = x;
  Eigen::Array4f inward_y = x;
  Eigen::Array4f length = x;
  Eigen::Array4f radius = x;
};

/// Those of one outline that are within reach of a tile.
struct Neighbourhood {
  int outline = 0;
  int size = 0;
  std::vector<Neighbours> fours = {};

  void add(const Dab& dab) {
    const int lane = size++ % 4;
    Neighbours& four = lane == 0 ? fours.emplace_back() : fours.back();
    four.x[lane] = dab.centre.x();
    four.y[lane] = dab.centre.y();
    four.inward_x[lane] = dab.inward.x();
    four.inward_y[lane] = dab.inward.y();
    four.length[lane] = 2 * dab.half_length;
    four.radius[lane] = dab.radius;
  }
};

/// Any line near it holds off the taper, so a stroke that runs under another keeps its width up to the join.
float shaped_radius(const Dab& dab, const Neighbourhood& nearby) {
  const float reach = taper_of(dab);
  Eigen::Array4f lengths = Eigen::Array4f::Zero();
  Eigen::Array4f alongside = lengths;
  Eigen::Array4f radii = lengths;
  for (const Neighbours& four : nearby.fours) {
    const Eigen::Array4f closeness =
        1 - ((four.x - dab.centre.x()).square() + (four.y - dab.centre.y()).square()) * (1 / square(reach));
    const Eigen::Array4f share = closeness.max(0) * four.length;
    const Eigen::Array4f share_alongside =
        share * (four.inward_x * dab.inward.x() + four.inward_y * dab.inward.y()).max(0);
    lengths += share;
    alongside += share_alongside;
    radii += share_alongside * four.radius;
  }
  const float length = lengths.sum();
  const float support = length / (reach * 4 / 3);
  const float t = std::clamp((support - kTipSupport) / (kFullSupport - kTipSupport), 0.0F, 1.0F);
  return t * std::min(radii.sum() / alongside.sum(), kMostWidening * dab.radius);
}

}  // namespace

cv::Rect Dab::box() const {
  const Vec2 along = inward.reverse().cwiseAbs() * (half_length + radius);
  const Vec2 across = inward * radius;
  return pixels_of({centre - along + across.cwiseMin(0), centre + along + across.cwiseMax(0)});
}

void shape_strokes(Dabs& dabs, cv::Size canvas) {
  TileGrid<std::vector<Neighbourhood>> within_reach(canvas);
  for (auto next = dabs.begin(); next != dabs.end();) {
    Dab length = *next++;
    while (next != dabs.end() && absorb(length, *next)) ++next;
    const float reach = taper_of(length);
    within_reach.under(pixels_of({length.centre.array() - reach, length.centre.array() + reach}),
                       [&](std::vector<Neighbourhood>& bin, const cv::Rect& /*tile*/) {
                         if (bin.empty() || bin.back().outline != length.outline) bin.push_back({length.outline});
                         bin.back().add(length);
                       });
  }
  for (Dab& dab : dabs) {
    if (dab.floor == kNoDepth) continue;
    const std::vector<Neighbourhood>& bin =
        within_reach.at({std::clamp(cvFloor(dab.centre.x()), 0, canvas.width - 1),
                         std::clamp(cvFloor(dab.centre.y()), 0, canvas.height - 1)});
    const auto own = std::ranges::find(bin, dab.outline, &Neighbourhood::outline);
    dab.radius = own == bin.end() ? 0 : shaped_radius(dab, *own);
  }
  std::erase_if(dabs, [](const Dab& dab) { return !(dab.radius > 0); });
}

}  // namespace pegbar::raster
