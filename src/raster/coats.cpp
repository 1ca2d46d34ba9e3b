#include "raster/coats.hpp"

#include <Eigen/LU>

namespace pegbar::raster {

Sheets::Sheets(const Scene& scene, cv::Size canvas) : bins(canvas) {
  const Eigen::Matrix4d to_canvas = scene.projection.cast<double>().inverse().transpose();
  surfaces.reserve(scene.sheets.size());
  for (const Sheet& sheet : scene.sheets) {
    const Eigen::Vector4d seen = to_canvas * sheet.plane.cast<double>();
    const Plane depth{-seen.x() / seen.z(), -seen.y() / seen.z(), -seen.w() / seen.z()};
    surfaces.push_back({depth, sheet.plane.head<3>(), sheet.response});
    if (std::isfinite(depth.at(1, 1))) add_shards(sheet.cards, canvas, shards);
    owners.resize(shards.size(), count(surfaces) - 1);
  }
  for (int index = 0; index < count(shards); ++index) bins.add(index, shards[index].box);
}

void Coat::lay_on(cv::Point origin, Image& canvas, cv::Range rows) const {
  for (int y = std::max(painted.y, rows.start); y < std::min(painted.br().y, rows.end); ++y) {
    const PackedColour* const from = &pixels[y * kTileSide + painted.x];
    PackedColour* const to = canvas.ptr<PackedColour>(origin.y + y) + origin.x + painted.x;
    if (opaque) {
      std::copy_n(from, painted.width, to);
    } else {
      lay_run(blend, from, painted.width, to);
    }
  }
}

void CoatStack::gather_groups(const cv::Rect& pixels) {
  groups_.clear();
  for (const int& index : sheets_.bins.at(pixels.tl())) {
    const FlatSurface* const surface = &sheets_.surfaces[sheets_.owners[index]];
    const BlendMode blend = sheets_.shards[index].fill.card->blend;
    if (groups_.empty() || groups_.back().surface != surface || blend != BlendMode::kNormal ||
        groups_.back().blend != blend) {
      groups_.push_back({{&index, 1}, surface, blend, range_over(surface->depth, pixels)});
    } else {
      groups_.back().shards = {groups_.back().shards.data(), &index + 1};
    }
  }
  std::ranges::stable_sort(groups_, {},
                           [](const Group& group) { return group.depths.farthest + group.depths.nearest; });
}

/// The run of groups that holds all that cross one another or the solids. If there are none, it is where the solids go.
cv::Range CoatStack::tangled(const cv::Rect& pixels, const DepthRange& solids) const {
  cv::Range run(count(groups_), 0);
  const bool has_solids = solids.farthest <= solids.nearest;
  for (int index = 0; index < count(groups_); ++index) {
    const Group& group = groups_[index];
    if (has_solids && group.depths.nearest >= solids.farthest) run.start = std::min(run.start, index);
    if (has_solids && group.depths.farthest <= solids.nearest) run.end = index + 1;
    for (int under = 0; under < index; ++under) {
      if (groups_[under].depths.nearest <= group.depths.farthest) continue;
      const Plane& top = group.surface->depth;
      const Plane& low = groups_[under].surface->depth;
      const DepthRange gap =
          range_over({top.per_x - low.per_x, top.per_y - low.per_y, top.offset - low.offset}, pixels);
      if (gap.farthest < 0) run = {std::min(run.start, under), index + 1};
    }
  }
  return {run.start, std::max(run.start, run.end)};
}

/// Null if it paints nothing.
Coat* CoatStack::paint_group(const Group& group, const cv::Rect& pixels, std::size_t slot) {
  Coat& coat = slot < coats_.size() ? coats_[slot] : coats_.emplace_back();
  coat.pixels.fill(0);
  coat.painted = {};
  Image target(kTileSide, kTileSide, reinterpret_cast<Pixel*>(coat.pixels.data()));
  for (const int index : group.shards) {
    const Shard& shard = sheets_.shards[index];
    const cv::Rect box = shard.box & pixels;
    for (int y = box.y; y < box.br().y; ++y) paint_row(shard, y, {box.x, box.br().x}, target, pixels.tl());
    coat.painted |= box - pixels.tl();
  }
  PackedColour some = 0;
  PackedColour all = ~0U;
  for (const PackedColour pixel : std::span(coat.pixels).first<kTilePixels>()) {
    some |= pixel;
    all &= pixel;
  }
  if (some == 0) return nullptr;
  coat.blend = group.blend;
  coat.depth = measured_from(pixels.tl(), group.surface->depth);
  coat.opaque = all >> 24 == 255 && group.blend == BlendMode::kNormal;
  // The other modes filter or add to what is under them, which is lit already.
  if (field_ != nullptr && group.surface->response.lit && group.blend == BlendMode::kNormal)
    light_tile(*field_, *group.surface, pixels.tl(), {coat.painted.y, coat.painted.br().y}, coat.pixels.data());
  return &coat;
}

void CoatStack::paint(const cv::Rect& pixels, const DepthRange& solids, float hidden_from) {
  behind.clear();
  among.clear();
  before.clear();
  hides_solids = false;
  gather_groups(pixels);
  std::erase_if(groups_, [&](const Group& group) { return group.depths.nearest < hidden_from; });
  const cv::Range run = tangled(pixels, solids);
  for (int index = count(groups_) - 1; index >= 0; --index) {
    Coat* const coat = paint_group(groups_[index], pixels, behind.size() + among.size() + before.size());
    if (coat == nullptr) continue;
    const bool is_among = index >= run.start && index < run.end;
    std::vector<Coat*>& apart = index < run.start ? behind : before;
    (is_among ? among : apart).push_back(coat);
    if (!coat->opaque || is_among) continue;
    hides_solids = index >= run.end;
    break;
  }
  for (std::vector<Coat*>* coats : {&behind, &among, &before}) std::ranges::reverse(*coats);
}

void CoatStack::lay_clear_rows(cv::Point origin, Image& canvas) {
  const auto clears = [](const Coat* low, const Coat* top, int row) {
    const LocalPlane gap{top->depth.per_x - low->depth.per_x, top->depth.per_y - low->depth.per_y,
                         top->depth.offset - low->depth.offset};
    return std::min(gap.at(Vec2(0, row)), gap.at(Vec2(kTileSide, row))) + std::min(gap.per_y, 0.0F) >= 0;
  };
  const auto lay_if_clear = [&](int row) {
    std::vector<Coat*> order = among;
    std::ranges::stable_sort(order, {},
                             [&](const Coat* coat) { return coat->depth.at(Vec2(kTileSide / 2, row + 0.5)); });
    for (int index = 1; index < count(order); ++index) {
      if (!clears(order[index - 1], order[index], row)) return false;
    }
    for (const Coat* coat : order) coat->lay_on(origin, canvas, {row, row + 1});
    return true;
  };
  cv::Range crossed(0, among.empty() ? 0 : kTileSide);
  while (!crossed.empty() && lay_if_clear(crossed.start)) ++crossed.start;
  while (!crossed.empty() && lay_if_clear(crossed.end - 1)) --crossed.end;
  for (Coat* coat : among) coat->painted &= cv::Rect(0, crossed.start, kTileSide, crossed.size());
}

}  // namespace pegbar::raster
