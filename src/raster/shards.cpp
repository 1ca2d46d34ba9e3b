#include "raster/shards.hpp"

#include <cmath>
#include <numeric>
#include <ranges>

#include "raster/triangle.hpp"

namespace pegbar::raster {
namespace {

using Eigen::Vector3d;

// Paint that is pressed thinner than this would shimmer if it were kept sharp.
constexpr float kMostPressing = 3;

constexpr int kMostSides = 16;

void choose_level(const Shard& shard, const Vector3d& at, Fill& fill) {
  const Mipmap& texture = *shard.fill.card->texture;
  const double w = 1 / shard.one.dot(at);
  const auto squared_slope = [&](const Vector3d& plane, int texels) {
    return static_cast<float>((texels * w * (plane.head<2>() - plane.dot(at) * w * shard.one.head<2>())).squaredNorm());
  };
  const auto [least, most] =
      std::minmax({squared_slope(shard.u, texture.size(0).width), squared_slope(shard.v, texture.size(0).height)});
  // Paint that recedes is pressed thin too.
  const bool is_pressed = shard.fill.card->pressed || shard.fill.in_perspective;
  const float shrink = std::sqrt(is_pressed ? std::max(least, most / square(kMostPressing)) : most);
  const auto [level, next_level] = level_for(texture, texture.smooth ? shrink : 1);
  fill.level = level;
  fill.next_level = cvRound(256 * next_level);
}

/// Its texture is laid on by the triangle's corners, and it is bounded by `outline`, which must be convex and hold
/// those. Nothing if it is not seen.
std::optional<Shard> shard_of(const Card& card, int triangle, std::span<const int> outline, cv::Size canvas) {
  const Triangle& corners = card.triangles[triangle];
  const Vector3d fades = card.fades.empty()
                             ? Vector3d::Ones()
                             : Vector3d(card.fades[corners[0]], card.fades[corners[1]], card.fades[corners[2]]);
  if (fades.maxCoeff() <= 0) return std::nullopt;
  const auto point = [&](int vertex) -> Vector3d { return card.points[vertex].cast<double>(); };
  const double volume = point(corners[0]).cross(point(corners[1])).dot(point(corners[2]));
  const auto [nearest, farthest] =
      std::ranges::minmax(outline | std::views::transform([&](int vertex) { return card.points[vertex].z(); }));
  if (!std::isnormal(volume) || farthest <= 0) return std::nullopt;

  Shard shard{{&card}, Vector3d::Zero(), Vector3d::Zero(), Vector3d::Zero(), {{}, canvas}};
  Vector3d fade = Vector3d::Zero();
  for (int k = 0; k < 3; ++k) {
    const Vector3d weight = point(corners[(k + 1) % 3]).cross(point(corners[(k + 2) % 3])) / volume;
    shard.u += card.uvs[corners[k]].x() * weight;
    shard.v += card.uvs[corners[k]].y() * weight;
    shard.one += weight;
    fade += fades[k] * point(corners[k]).z() * weight;
  }
  if (fades.minCoeff() < 1) shard.rims.push_back(fade);
  Box2 box;
  for (const int vertex : outline)
    box.extend(card.points[vertex].hnormalized().cwiseMax(-kFarthestCorner).cwiseMin(kFarthestCorner));
  if (nearest > 0) shard.box &= pixels_of(box) - cv::Point(1, 1) + cv::Size(2, 2);
  for (int k = 0; k < count(outline) && !shard.box.empty(); ++k) {
    // Two triangles get the same line, but for its sign, from a side that they share.
    Vector3d line = point(outline[k]).cross(point(outline[(k + 1) % count(outline)])) * std::copysign(1.0, volume);
    if (!card.neighbours.empty() && card.neighbours[triangle][k] == kNone) {
      line = shard.rims.emplace_back(line / line.head<2>().norm() + Vector3d(0, 0, 0.5));
    }
    if (!line.allFinite()) return std::nullopt;
    shard.add_side(line);
  }
  if (shard.box.empty()) return std::nullopt;
  shard.fill.in_perspective = farthest - nearest > 1e-6 * farthest;
  const Vector3d middle = point(corners[0]) + point(corners[1]) + point(corners[2]);
  choose_level(shard, middle / middle.z(), shard.fill);
  const auto share = [&](int channel) {
    return static_cast<PackedColour>(cvRound(256 * card.tint[3] * (channel < 3 ? card.tint[channel] : 1)));
  };
  shard.fill.tint = {share(0) | share(2) << 16, share(1) | share(3) << 16};
  shard.fill.tinted = !card.tint.isOnes();
  return shard;
}

/// If the card is a fan round a convex polygon that is not bent, the largest of its triangles; and otherwise kNone.
/// One polygon has fewer and longer runs than its triangles do.
int whole_polygon(const Card& card) {
  const int corners = count(card.points);
  if (corners > kMostSides || count(card.triangles) != corners - 2 || !card.neighbours.empty() || !card.fades.empty())
    return kNone;
  const auto turn = [&](int a, int b, int c) {
    return geometry::cross(card.uvs[b] - card.uvs[a], card.uvs[c % corners] - card.uvs[a]);
  };
  int largest = 0;
  for (int k = 0; k + 2 < corners; ++k) {
    if (card.triangles[k] != Triangle{0, k + 1, k + 2}) return kNone;
    if (std::abs(turn(0, k + 1, k + 2)) > std::abs(turn(0, largest + 1, largest + 2))) largest = k;
  }
  const float area = turn(0, largest + 1, largest + 2);
  const Vec3 across = card.points[largest + 1] - card.points[0];
  const Vec3 along = card.points[largest + 2] - card.points[0];
  for (int k = 0; k < corners; ++k) {
    const Vec3 even = card.points[0] + (turn(0, k, largest + 2) * across + turn(0, largest + 1, k) * along) / area;
    const bool is_flat = (even - card.points[k]).norm() < 1e-4F * (across.norm() + along.norm());
    if (!is_flat || turn(k, (k + 1) % corners, k + 2) / area < -1e-5F) return kNone;
  }
  return largest;
}

/// The pixels of a row whose centres are within it.
std::pair<int, int> span_of(const Shard& shard, double y, cv::Range columns) {
  double from = columns.start;
  double to = columns.end;
  for (const Flank& flank : shard.flanks[0]) from = std::max(from, flank.per_row * y + flank.offset);
  for (const Flank& flank : shard.flanks[1]) to = std::min(to, flank.per_row * y + flank.offset);
  return from < to ? std::pair(cvCeil(from), cvCeil(to)) : std::pair(0, 0);
}

}  // namespace

void Shard::add_side(const Vector3d& line) {
  if (std::abs(line.x()) > 1e-9 * std::abs(line.y())) {
    flanks[line.x() > 0 ? 0 : 1].push_back({-line.y() / line.x(), -line.z() / line.x() - 0.5});
    return;
  }
  const double level = line.y() == 0 ? 0 : -line.z() / line.y() - 0.5;
  const int row = cvCeil(std::clamp<double>(level, box.y, box.br().y));
  if (line.y() != 0)
    box = line.y() > 0 ? cv::Rect({box.x, row}, box.br()) : cv::Rect(box.tl(), cv::Point(box.br().x, row));
}

void add_shards(std::span<const Card> cards, cv::Size canvas, std::vector<Shard>& shards) {
  std::array<int, kMostSides> in_order{};
  std::ranges::iota(in_order, 0);
  for (const Card& card : cards) {
    const auto add = [&](int triangle, std::span<const int> outline) {
      if (std::optional<Shard> shard = shard_of(card, triangle, outline, canvas)) shards.push_back(*std::move(shard));
    };
    const int largest = card.triangles.empty() ? kNone : whole_polygon(card);
    if (largest != kNone) add(largest, std::span(in_order).first(card.points.size()));
    for (int triangle = 0; largest == kNone && triangle < count(card.triangles); ++triangle)
      add(triangle, card.triangles[triangle]);
  }
}

void paint_row(const Shard& shard, int y, cv::Range columns, Image& target, cv::Point origin) {
  Fill fill = shard.fill;
  const auto [from, to] = span_of(shard, y + 0.5, columns);
  const int row = y - origin.y;
  for (int x = from; x < to && row + 1 < target.rows; x += kCacheLine)
    __builtin_prefetch(&target(row + 1, x - origin.x));
  const Mask& stencil = shard.fill.card->stencil;
  for (int x = from; x < to; x += kLongestRun) {
    const Vector3d start(x + 0.5, y + 0.5, 1);
    const int length = std::min(to - x, kLongestRun);
    if (shard.fill.in_perspective) choose_level(shard, start + Vector3d(length / 2.0, 0, 0), fill);
    // Under a camera that only looks up or down, each row of a floor or a wall is at one distance.
    const double one = shard.one.dot(start);
    fill.in_perspective = shard.fill.in_perspective && std::abs(shard.one.x()) * kLongestRun > 1e-6 * one;
    const double scale = fill.in_perspective ? 1 : 1 / one;
    const auto ramp = [&](const Vector3d& plane, double times) {
      return Ramp{static_cast<float>(plane.dot(start) * times), static_cast<float>(plane.x() * times)};
    };
    std::array<Ramp, 3> rims;
    std::size_t fading = 0;
    for (const Vector3d& line : shard.rims) {
      const Ramp rim = ramp(line, 1);
      if (std::min(rim.start, rim.start + rim.step * static_cast<float>(length)) < 1) rims[fading++] = rim;
    }
    paint_run(fill, {target.ptr<PackedColour>(row) + (x - origin.x), stencil.data == nullptr ? nullptr : stencil[y] + x,
                     length, ramp(shard.u, scale), ramp(shard.v, scale), ramp(shard.one, scale),
                     std::span(rims).first(fading)});
  }
}

}  // namespace pegbar::raster
