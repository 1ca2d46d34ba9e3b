#include "paint/tween/view_sheet.hpp"

namespace pegbar::paint {
namespace {

float within_turn(float degrees) {
  return degrees - 360 * std::floor(degrees / 360);
}

}  // namespace

ViewSheet::ViewSheet(const DrawnLayer& layer, Poses& poses) : layer_(layer), poses_(poses) {
  std::map<float, Column> by_yaw;
  for (int pose = 0; pose < count(layer.poses); ++pose) {
    if (const std::optional<Vec2>& view = layer.poses[pose].view)
      by_yaw[within_turn(view->x())].views[view->y()] = {pose};
  }
  for (auto& [yaw, column] : by_yaw) {
    column.yaw = yaw;
    column.level =
        std::ranges::min_element(column.views, {}, [](const auto& view) { return std::abs(view.first); })->second.pose;
    columns_.push_back(std::move(column));
  }
  std::vector<Poses::Pair> pairs;
  std::vector<std::shared_ptr<const Pairing>*> homes;
  // The grain is handed on from the far side of a gap, so that it runs unbroken through all the views.
  int start = 0;
  for (int k = 0; k < count(columns_); ++k) {
    columns_[k].span = within_turn(columns_[(k + 1) % count(columns_)].yaw - columns_[k].yaw);
    if (columns_[k].span >= 180) start = k + 1;
  }
  for (int k = start; k < start + count(columns_); ++k) {
    Column& column = columns_[k % count(columns_)];
    if (column.span > 0 && column.span < 180) {
      pairs.push_back({column.level, columns_[(k + 1) % count(columns_)].level});
      homes.push_back(&column.onward);
    }
    for (auto& [pitch, view] : column.views) {
      if (view.pose == column.level) continue;
      pairs.push_back({column.level, view.pose});
      homes.push_back(&view.pairing);
    }
  }
  const auto pairings = poses.pair_up(pairs);
  for (int k = 0; k < count(pairs); ++k) *homes[k] = pairings[k];
}

Figure ViewSheet::pitched(const Column& column, float pitch) const {
  const float level_order = layer_.poses[column.level].order;
  Figure figure{poses_[column.level], level_order};
  const auto add = [&](const View& view, float share) {
    if (view.pairing) blend_toward(poses_[column.level], poses_[view.pose], *view.pairing, share, figure.traces);
    figure.order += share * (layer_.poses[view.pose].order - level_order);
  };
  const auto above = column.views.upper_bound(pitch);
  if (above == column.views.begin() || above == column.views.end()) {
    add(above == column.views.end() ? std::prev(above)->second : above->second, 1);
  } else {
    const auto below = std::prev(above);
    const float share = (pitch - below->first) / (above->first - below->first);
    add(below->second, 1 - share);
    add(above->second, share);
  }
  return figure;
}

Figure ViewSheet::at(float yaw, float pitch) const {
  const auto after = std::ranges::upper_bound(columns_, within_turn(yaw), {}, &Column::yaw);
  const Column& next = after == columns_.end() ? columns_.front() : *after;
  const Column& last = after == columns_.begin() ? columns_.back() : after[-1];
  const float past = within_turn(yaw - last.yaw);
  if (!last.onward || past == 0) {
    Figure held = pitched(2 * past > last.span ? next : last, pitch);
    sort_by_rank(held.traces);
    return held;
  }
  const Figure from = pitched(last, pitch);
  const Figure to = pitched(next, pitch);
  const float share = std::min(past / last.span, 1.0F);
  // Points of a turning head cross the page, and do not swing on it.
  auto [nodes, arrived] = last.onward->ends(from.traces, to.traces);
  for (int k = 0; k < count(nodes); ++k) nodes[k] = mix(nodes[k], arrived[k], share);
  return {last.onward->assembled(from.traces, to.traces, nodes, share), mix(from.order, to.order, share)};
}

}  // namespace pegbar::paint
