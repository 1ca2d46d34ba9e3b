#include "raster/cards.hpp"

#include <cmath>

#include "core/parallel.hpp"
#include "raster/run.hpp"
#include "raster/triangle.hpp"

namespace pegbar::raster {
namespace {

using Eigen::Vector3d;

// Rows that are painted together: few enough to stay in a core's cache, and enough to share a turned card's texels.
constexpr int kBandRows = 32;



/// A triangle as lines on the canvas, each of which is positive within it. Those from homogeneous corners leave out
/// what is behind the eye, with no clipping.
struct Shard {
  Fill fill;
  std::array<Vector3d, 3> sides;  ///< Those that are soft give a pixel's coverage.
  std::array<bool, 3> soft{};
  Vector3d u, v, one;
  cv::Rect box;
};

void choose_level(Shard& shard, const Vector3d& at) {
  const Mipmap& texture = *shard.fill.card->texture;
  const double one = shard.one.dot(at);
  const auto slope = [&](const Vector3d& plane, int texels) -> Eigen::Vector2d {
    return texels / one * (plane - plane.dot(at) / one * shard.one).head<2>();
  };
  const double shrink =
      std::max(slope(shard.u, texture.size(0).width).norm(), slope(shard.v, texture.size(0).height).norm());
  const auto [level, next_level] = level_for(texture, texture.smooth ? static_cast<float>(shrink) : 1);
  shard.fill.level = level;
  shard.fill.next_level = cvRound(256 * next_level);
}

std::optional<Shard> shard_of(const Card& card, int triangle, cv::Size canvas) {
  const Triangle& corners = card.triangles[triangle];
  std::array<Vector3d, 3> points;
  for (int k = 0; k < 3; ++k) points[k] = card.points[corners[k]].cast<double>();
  const double volume = points[0].cross(points[1]).dot(points[2]);
  if (!std::isnormal(volume) || std::max({points[0].z(), points[1].z(), points[2].z()}) <= 0) return std::nullopt;

  Shard shard{{&card}, {}, {}, Vector3d::Zero(), Vector3d::Zero(), Vector3d::Zero(), {{}, canvas}};
  Box2 box;
  for (int k = 0; k < 3; ++k) {
    // Two triangles get the same line, but for its sign, from a side that they share.
    shard.sides[k] = points[k].cross(points[(k + 1) % 3]) * std::copysign(1.0, volume);
    const Vector3d weight = shard.sides[k] / std::abs(volume);
    const Vec2& uv = card.uvs[corners[(k + 2) % 3]];
    shard.u += uv.x() * weight;
    shard.v += uv.y() * weight;
    shard.one += weight;
    shard.soft[k] = !card.neighbours.empty() && card.neighbours[triangle][k] == kNone;
    if (shard.soft[k]) shard.sides[k] = shard.sides[k] / shard.sides[k].head<2>().norm() + Vector3d(0, 0, 0.5);
    if (!shard.sides[k].allFinite()) return std::nullopt;
    box.extend(card.points[corners[k]].hnormalized().cwiseMax(-kFarthestCorner).cwiseMin(kFarthestCorner));
  }
  const auto [nearest, farthest] = std::minmax({points[0].z(), points[1].z(), points[2].z()});
  if (nearest > 0) shard.box &= pixels_of(box) - cv::Point(1, 1) + cv::Size(2, 2);
  if (shard.box.empty()) return std::nullopt;
  shard.fill.in_perspective = farthest - nearest > 1e-6 * farthest;
  choose_level(shard, (points[0] + points[1] + points[2]) / (points[0].z() + points[1].z() + points[2].z()));
  const auto share = [&](int channel) {
    return static_cast<PackedColour>(cvRound(256 * card.tint[3] * (channel < 3 ? card.tint[channel] : 1)));
  };
  shard.fill.tint = {share(0) | share(2) << 16, share(1) | share(3) << 16};
  shard.fill.tinted = !card.tint.isOnes();
  return shard;
}

/// The pixels of a row whose centres are on the inner side of all three lines.
std::pair<int, int> span_of(const Shard& shard, double y) {
  double from = shard.box.x;
  double to = shard.box.br().x;
  for (const Vector3d& side : shard.sides) {
    const double rest = side.y() * y + side.z();
    if (side.x() == 0) {
      if (rest < 0 || (rest == 0 && side.y() < 0)) return {0, 0};
      continue;
    }
    const double crossing = -rest / side.x() - 0.5;
    if (side.x() > 0) from = std::max(from, crossing);
    if (side.x() < 0) to = std::min(to, crossing);
  }
  return from < to ? std::pair(cvCeil(from), cvCeil(to)) : std::pair(0, 0);
}

void paint_row(Shard& shard, int y, Image& canvas) {
  const auto [from, to] = span_of(shard, y + 0.5);
  const Mask& stencil = shard.fill.card->stencil;
  for (int x = from; x < to; x += kLongestRun) {
    const Vector3d start(x + 0.5, y + 0.5, 1);
    const int length = std::min(to - x, kLongestRun);
    if (shard.fill.in_perspective) choose_level(shard, start + Vector3d(length / 2.0, 0, 0));
    const double scale = shard.fill.in_perspective ? 1 : 1 / shard.one.dot(start);
    const auto ramp = [&](const Vector3d& plane, double times) {
      return Ramp{static_cast<float>(plane.dot(start) * times), static_cast<float>(plane.x() * times)};
    };
    std::array<Ramp, 3> rims;
    std::size_t fading = 0;
    for (int k = 0; k < 3; ++k) {
      if (!shard.soft[k]) continue;
      const Ramp rim = ramp(shard.sides[k], 1);
      if (std::min(rim.start, rim.start + rim.step * static_cast<float>(length)) < 1) rims[fading++] = rim;
    }
    paint_run(shard.fill,
              {canvas.ptr<PackedColour>(y) + x, stencil.empty() ? nullptr : stencil[y] + x, length,
               ramp(shard.u, scale), ramp(shard.v, scale), ramp(shard.one, scale), std::span(rims).first(fading)});
  }
}

}  // namespace

void draw_cards(std::span<const Card> cards, Image& canvas) {
  std::vector<Shard> shards;
  std::vector<std::vector<int>> bands((canvas.rows + kBandRows - 1) / kBandRows);
  for (const Card& card : cards) {
    for (int triangle = 0; triangle < count(card.triangles); ++triangle) {
      const std::optional<Shard> shard = shard_of(card, triangle, canvas.size());
      if (!shard) continue;
      for (int band = shard->box.y / kBandRows; band * kBandRows < shard->box.br().y; ++band)
        bands[band].push_back(count(shards));
      shards.push_back(*shard);
    }
  }
  parallel_for(count(bands), [&](int band) {
    for (const int index : bands[band]) {
      Shard shard = shards[index];
      const int end = std::min(shard.box.br().y, (band + 1) * kBandRows);
      for (int y = std::max(shard.box.y, band * kBandRows); y < end; ++y) paint_row(shard, y, canvas);
    }
  });
}

Card card_over(const Mipmap& texture, const Box2& box) {
  static constexpr std::array<Triangle, 2> kHalves{{{0, 1, 2}, {2, 1, 3}}};
  static const std::array<Vec2, 4> corners{Vec2(0, 0), Vec2(1, 0), Vec2(0, 1), Vec2(1, 1)};
  Card card{.points = {}, .triangles = kHalves, .neighbours = {}, .uvs = corners, .texture = &texture};
  for (const Vec2& corner : corners)
    card.points.emplace_back((box.min() + corner.cwiseProduct(box.sizes())).homogeneous());
  return card;
}

}  // namespace pegbar::raster
