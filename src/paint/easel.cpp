#include "paint/easel.hpp"

#include "core/parallel.hpp"
#include "paint/media/kernels.hpp"
#include "paint/painter.hpp"

namespace pegbar::paint {

Easel::Easel(const Drawing& page, std::span<const DrawnMark> marks, cv::Size size)
    : raster_(raster_for(page, size)), spacing_(node_spacing(page)), dried_(raster_.tiles.size()), picture_(size) {
  for (const DrawnMark& mark : marks) add(mark);
  const auto is_last_wash = [&](const Trace& trace) {
    return is_wet(trace.brush.medium) && trace.wash == fresh_.back().wash;
  };
  const auto wet = std::find_if_not(fresh_.rbegin(), fresh_.rend(), is_last_wash).base();
  dried_.paint({fresh_.begin(), wet}, raster_);
  fresh_.erase(fresh_.begin(), wet);
  repaint({-Point(Bounds::kFar, Bounds::kFar), {Bounds::kFar, Bounds::kFar}});
}

void Easel::add(const DrawnMark& mark) {
  const int wash = mark.wet && !fresh_.empty() ? fresh_.back().wash : marks_;
  fresh_.push_back(trace_of(mark, spacing_, marks_++));
  fresh_.back().wash = wash;
}

void Easel::let_dry() {
  dried_.paint(fresh_, raster_);
  fresh_.clear();
}

void Easel::begin(const Brush& brush, bool wet) {
  const bool runs_in = wet && is_wet(brush.medium) && !fresh_.empty() && count(fresh_) < kMostWetMarks &&
                       is_wet(fresh_.back().brush.medium);
  if (!runs_in) let_dry();
  live_ = {brush, {}, MarkShape::kLine, runs_in};
  fitter_ = {};
  last_.reset();
}

cv::Rect Easel::extend(const PenSample& sample) {
  fitter_.add(sample);
  // Until the pen lifts the stroke is drawn through its samples, so nothing behind the last one moves.
  const PenSample before = last_.value_or(sample);
  live_.paths = {path_joining(std::array{before.at, sample.at}, false)};
  live_.paths[0].pressure = {before.pressure, sample.pressure};
  live_.paths[0].tilt = {before.tilt, sample.tilt};
  live_.paths[0].time = {before.time, sample.time};
  if (!last_) add(live_);
  last_ = sample;
  const Trace step = trace_of(live_, spacing_, 0);
  std::vector<Node>& nodes = fresh_.back().lines[0].nodes;
  const Node end = nodes.back();
  for (Node node : std::span(step.lines[0].nodes).subspan(1)) {
    node.along += end.along;
    node.rested += end.rested;
    nodes.push_back(node);
  }
  return repaint(painted_bounds(step, raster_.grain));
}

DrawnMark Easel::finish() {
  Bounds changed = painted_bounds(fresh_.back(), raster_.grain);
  fresh_.pop_back();
  --marks_;
  live_.paths = {fitter_.path()};
  add(live_);
  for (const Trace& trace : fresh_) {
    const Bounds box = painted_bounds(trace, raster_.grain);
    for (const Point corner : {box.low, box.high}) changed.extend(corner);
  }
  repaint(changed);
  return live_;
}

cv::Rect Easel::repaint(const Bounds& changed) {
  // Water carries a change beyond the brush.
  const float reach = is_wet(live_.brush.medium) ? 0.6F * Wash::kReach * Wash::kCell * raster_.grain : 0;
  Raster window = raster_;
  window.tiles = tiles_under({changed.low - Point(reach, reach), changed.high + Point(reach, reach)}, raster_);
  PaintedCel cel = dried_;
  cel.paint(fresh_, window);
  parallel_for(window.tiles.area(), [&](int index) {
    const cv::Point place = window.tiles.tl() + cv::Point(index % window.tiles.width, index / window.tiles.width);
    Tile tile;
    fill_tile(tile, {raster_.paper.x(), raster_.paper.y(), raster_.paper.z()}, 1);
    if (const StoredTile* const stored = cel.tile(place)) lay_stored(*stored, 1, tile);
    develop_tile(tile, true, tile_of(picture_, place));
  });
  return cv::Rect(window.tiles.tl() * kTileSide, window.tiles.size() * kTileSide) & cv::Rect({}, picture_.size());
}

}  // namespace pegbar::paint
