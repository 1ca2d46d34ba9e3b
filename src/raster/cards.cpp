#include "raster/cards.hpp"

#include "core/parallel.hpp"
#include "raster/shards.hpp"
#include "raster/triangle.hpp"

namespace pegbar::raster {
namespace {

// A card is quickest painted whole, while its texels are in the cache, so each thread gets only this many bands of
// rows.
constexpr int kBandsPerThread = 3;

constexpr int kMostPrefetched = 100'000;  // Texels: what a core's own cache holds.

/// The texels under some of a shard's pixels, if they are few enough for the cache. The rows of a card that is turned
/// cut across those of its texture, where the processor cannot guess what comes next.
Image texels_under(const Shard& shard, const cv::Rect& pixels) {
  const Image& texels = shard.fill.card->texture->levels[shard.fill.level];
  Eigen::AlignedBox2d reached;
  for (int corner = 0; corner < 4; ++corner) {
    const Eigen::Vector3d at(pixels.x + (corner & 1) * pixels.width, pixels.y + (corner >> 1) * pixels.height, 1);
    reached.extend(Eigen::Vector2d(shard.u.dot(at) * texels.cols, shard.v.dot(at) * texels.rows) / shard.one.dot(at));
  }
  reached.clamp({Eigen::Vector2d::Zero(), Eigen::Vector2d(texels.cols, texels.rows)});
  const bool fits = !reached.isEmpty() && reached.volume() < kMostPrefetched;
  return fits ? texels(pixels_of(reached.cast<float>())) : Image();
}

/// Asks meanwhile for the texels that come `next`, a few at a time, since a burst of hints is mostly dropped.
void paint_shard(const Shard& shard, const cv::Rect& pixels, const Image& next, Image& canvas) {
  for (int y = 0, asked = 0; y < pixels.height; ++y) {
    for (; asked * pixels.height < (y + 1) * next.rows; ++asked) {
      for (int x = 0; x < next.cols; x += kCacheLine) __builtin_prefetch(&next(asked, x), 0, 2);
    }
    paint_row(shard, pixels.y + y, {pixels.x, pixels.br().x}, canvas, {});
  }
}

}  // namespace

void draw_cards(std::span<const Card> cards, Image& canvas) {
  std::vector<Shard> shards;
  add_shards(cards, canvas.size(), shards);
  const int bands = thread_count() == 1 ? 1 : kBandsPerThread * thread_count();
  parallel_for(shards.empty() ? 0 : bands, [&](int band) {
    const cv::Rect rows(cv::Point(0, band * canvas.rows / bands),
                        cv::Point(canvas.cols, (band + 1) * canvas.rows / bands));
    const auto is_in_band = [&](const Shard& shard) { return !(shard.box & rows).empty(); };
    for (auto shard = std::ranges::find_if(shards, is_in_band); shard != shards.end();) {
      const auto next = std::find_if(shard + 1, shards.end(), is_in_band);
      paint_shard(*shard, shard->box & rows, next == shards.end() ? Image() : texels_under(*next, next->box & rows),
                  canvas);
      shard = next;
    }
  });
}

Card card_over(const Mipmap& texture, const Box2& box) {
  static constexpr std::array<Triangle, 2> kHalves{{{0, 1, 2}, {0, 2, 3}}};
  static const std::array<Vec2, 4> corners{Vec2(0, 0), Vec2(1, 0), Vec2(1, 1), Vec2(0, 1)};
  Card card{.points = {}, .triangles = kHalves, .neighbours = {}, .uvs = corners, .texture = &texture};
  for (const Vec2& corner : corners)
    card.points.emplace_back((box.min() + corner.cwiseProduct(box.sizes())).homogeneous());
  return card;
}

}  // namespace pegbar::raster
