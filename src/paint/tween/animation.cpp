#include "paint/tween/animation.hpp"

#include "core/lists.hpp"
#include "paint/lattice.hpp"
#include "paint/warp.hpp"

namespace pegbar::paint {
namespace {

template <class Value>
Value sampled(const DrivingTake& take, const std::vector<Value>& rows, float frame) {
  frame -= static_cast<float>(take.start);
  const auto next = std::ranges::upper_bound(take.frames, frame);
  if (next == take.frames.begin()) return rows.front();
  if (next == take.frames.end()) return rows.back();
  const auto row = next - take.frames.begin();
  return mix(rows[row - 1], rows[row], (frame - next[-1]) / (*next - next[-1]));
}

}  // namespace

Animation::Animation(const DrawnLayer& layer, float spacing) : layer_(layer), poses_(layer, spacing) {
  if (!layer.keys.empty()) {
    timeline_.emplace(layer, poses_);
  } else if (std::ranges::any_of(layer.poses, [](const DrawnPose& pose) { return pose.view.has_value(); })) {
    sheet_.emplace(layer, poses_);
  } else if (layer.take) {
    weighted_ =
        poses_.pair_up(mapped(layer.take->weights, [](const auto& weight) { return Poses::Pair{0, weight.pose}; }));
  }
}

Figure Animation::at(float frame, const Vec2& view) const {
  Figure figure;
  if (timeline_) {
    figure = timeline_->at(frame);
  } else if (sheet_) {
    figure = sheet_->at(view.x(), view.y());
  } else if (!layer_.poses.empty()) {
    figure = layer_.take ? weighted(*layer_.take, frame) : Figure{poses_[0], layer_.poses[0].order};
  }
  if (layer_.take && !layer_.take->trackers.empty() && !figure.traces.empty())
    track(*layer_.take, frame, figure.traces);
  return figure;
}

Figure Animation::weighted(const DrivingTake& take, float frame) const {
  Figure figure{poses_[0], layer_.poses[0].order};
  for (int k = 0; k < count(take.weights); ++k) {
    const auto& [pose, values] = take.weights[k];
    const float share = sampled(take, values, frame);
    blend_toward(poses_[0], poses_[pose], *weighted_[k], share, figure.traces);
    figure.order += share * (layer_.poses[pose].order - layer_.poses[0].order);
  }
  sort_by_rank(figure.traces);
  return figure;
}

/// The trackers' moves, at the drawing's scale, move the points of a lattice over the layer.
void Animation::track(const DrivingTake& take, float frame, Traces& traces) const {
  constexpr int kCells = 40;
  std::vector<Pull> pulls = mapped(take.trackers, [](const DrivingTake::Tracker& tracker) {
    return Pull{point_of(tracker.places[0]), point_of(tracker.home.value_or(tracker.places[0]))};
  });
  const Point to_drawing = best_similarity(pulls).turn;
  Bounds box;
  for (int k = 0; k < count(pulls); ++k) {
    const Point moved = point_of(sampled(take, take.trackers[k].places, frame)) - pulls[k].from;
    pulls[k] = {pulls[k].to, pulls[k].to + length(to_drawing) * moved};
  }
  for (int pose = 0; pose < count(layer_.poses); ++pose)
    for_each_node(poses_[pose], [&](const Node& node) { box.extend(node.at); });
  const Warp warp(pulls, box.diagonal() / kCells);
  Lattice lattice(box, {kCells, kCells});
  for (int row = 0; row <= kCells; ++row) {
    for (int column = 0; column <= kCells; ++column) {
      const Point home = lattice.home({column, row});
      lattice.move({column, row}, warp(home) - home);
    }
  }
  for_each_node(traces, [bend = lattice.bending()](Node& node) { node.at = bend(node.at); });
}

}  // namespace pegbar::paint
