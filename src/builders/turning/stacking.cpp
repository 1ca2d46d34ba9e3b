#include "builders/turning/stacking.hpp"

#include <numeric>

#include "builders/figure/stencil.hpp"
#include "builders/shape/relief.hpp"
#include "core/lists.hpp"
#include "core/parallel.hpp"

namespace pegbar::builders {
namespace {

// Shares of the figure's height. Rivals are kept twice as far apart as they dissolve in, so that a sway shows neither
// through the other; and further at a joint, where a limb that swings should keep its drawn seam for a while.
constexpr float kSoftDepth = 0.018F;
constexpr float kRivalGap = 2 * kSoftDepth;
constexpr float kJointGap = 0.06F;
// Just out of reach of the second coat of the layer that it lies on.
constexpr float kRiderGap = 1.05F * kSoftDepth;

/// How many other votes give way before a layer goes under the one that it lies on.
constexpr int kRiderSay = 1000;

constexpr int kEasings = 100;

/// For two layers: 1 if the first must be over the second, -1 if under, and 0 if either will do.
using Votes = cv::Mat1s;

void vote(int one, int other, bool is_over, Votes& votes) {
  votes(one, other) = is_over ? 1 : -1;
  votes(other, one) = is_over ? -1 : 1;
}

Stencil stencil_of_all(const Picture& picture, float step) {
  Stencil all = stencil_of(picture.drawing, step);
  for (const Cel& cel : picture.cels) {
    if (cel.pixels.data == picture.drawing.cel.pixels.data) continue;
    PartDrawing swapped = picture.drawing;
    swapped.set_cel(cel);
    all = all | stencil_of(swapped, step);
  }
  return all.grown(1);
}

/// What is not drawn is behind what it hangs from, or else on its host.
void vote_on_missing(const Turnaround& turnaround, int station, int layer, Votes& votes) {
  const int troupe = turnaround.layers[layer].troupe;
  const bool is_host = turnaround.troupes[troupe].layer == layer;
  const int other = is_host ? turnaround.carrier(troupe, station) : troupe;
  if (other != kNone) vote(layer, turnaround.troupes[other].layer, !is_host, votes);
}

/// Whether a part, such as a nose, is drawn over a decal of the part that it hangs from. They may meet when it nods.
bool stands_out(const Turnaround& turnaround, int station, int one, int other) {
  const auto stands_over = [&](int part, int decal) {
    const Picture& over = *turnaround.picture(part, station);
    return turnaround.layers[decal].is_decal &&
           turnaround.troupes[turnaround.layers[part].troupe].parent == turnaround.layers[decal].troupe &&
           over.drawing.order > turnaround.picture(decal, station)->drawing.order;
  };
  return stands_over(one, other) || stands_over(other, one);
}

Votes votes_at(const Turnaround& turnaround, int station, float step) {
  const int layers = count(turnaround.layers);
  Votes votes = Votes::zeros(layers, layers);
  std::vector<Stencil> stencils(layers);
  for (int layer = 0; layer < layers; ++layer) {
    const Picture* own = turnaround.picture(layer, station);
    if (own == nullptr) {
      vote_on_missing(turnaround, station, layer, votes);
      continue;
    }
    stencils[layer] = stencil_of_all(*own, step);
    for (int other = 0; other < layer; ++other) {
      if (stencils[other].area == 0 ||
          ((stencils[layer] & stencils[other]).area == 0 && !stands_out(turnaround, station, layer, other)))
        continue;
      vote(layer, other, own->drawing.order >= turnaround.picture(other, station)->drawing.order, votes);
    }
  }
  return votes;
}

/// Two layers of one troupe that overlap anywhere have an order everywhere, or they might cross just as they meet.
void order_riders(const Turnaround& turnaround, int one, int other, std::vector<Votes>& stations) {
  const auto voted = std::ranges::find_if(stations, [&](const Votes& votes) { return votes(one, other) != 0; });
  if (voted == stations.end() || turnaround.layers[one].troupe != turnaround.layers[other].troupe) return;
  const bool usually_over = (*voted)(one, other) > 0;
  for (int station = 0; station < count(stations); ++station) {
    if (stations[station](one, other) != 0) continue;
    const Picture* mine = turnaround.picture(one, station);
    const Picture* theirs = turnaround.picture(other, station);
    vote(one, other, mine != nullptr && theirs != nullptr ? mine->drawing.order > theirs->drawing.order : usually_over,
         stations[station]);
  }
}

/// Where the two stations disagree, the solid that is nearer over most of their overlap is on top.
Votes votes_between(const Turnaround& turnaround, const Figure& figure, int station, const Votes& first,
                    const Votes& second) {
  Votes votes(cv::Mat(cv::min(cv::max(first + second, -1), 1)));
  const float step = stencil_step(figure);
  const std::vector<Relief> reliefs = mapped(turnaround.troupes, [&](const Troupe& troupe) {
    const geometry::Surface solid =
        transformed(troupe.solid, figure.parts[troupe.host].pose.value_or(Eigen::Isometry3f::Identity()));
    return solid.points.empty() ? Relief(solid, Heading(), {Vec2::Zero(), step, {1, 1}})
                                : Relief(solid, turnaround.heading(station, 0.5F), step);
  });
  const auto rect_of = [&](const Relief& relief) {
    return cv::Rect({cvRound(relief.lattice.origin.x() / step), cvRound(relief.lattice.origin.y() / step)},
                    relief.lattice.size);
  };
  for (int one = 0; one < votes.rows; ++one) {
    for (int other = 0; other < one; ++other) {
      const Relief& mine = reliefs[turnaround.layers[one].troupe];
      const Relief& theirs = reliefs[turnaround.layers[other].troupe];
      const cv::Rect both = rect_of(mine) & rect_of(theirs);
      if (first(one, other) * second(one, other) >= 0 || both.empty()) continue;
      const cv::Mat1f near = mine.nearest.depth(both - rect_of(mine).tl());
      const cv::Mat1f far = theirs.nearest.depth(both - rect_of(theirs).tl());
      const Mask shared = (near > -FLT_MAX) & (far > -FLT_MAX);
      const int lead = cv::countNonZero(shared & (near > far)) - cv::countNonZero(shared & (near < far));
      votes(one, other) = static_cast<short>(std::clamp(lead, -1, 1));
      votes(other, one) = static_cast<short>(-votes(one, other));
    }
  }
  return votes;
}

class Stacker {
 public:
  Stacker(const Turnaround& turnaround, float height, const std::vector<Votes>& rows)
      : gaps_(cv::Mat1f::zeros(rows[0].size())) {
    for (int one = 0; one < gaps_.rows; ++one) {
      for (int other = 0; other < gaps_.rows; ++other) {
        const auto any_is = [&](int sign) {
          return std::ranges::any_of(rows, [&](const Votes& row) { return row(one, other) == sign; });
        };
        if (!any_is(1) && !any_is(-1)) continue;
        const int mine = turnaround.layers[one].troupe;
        const int theirs = turnaround.layers[other].troupe;
        const bool joined = turnaround.troupes[mine].parent == theirs || turnaround.troupes[theirs].parent == mine;
        const bool rides = mine == theirs && any_is(1) != any_is(-1);
        gaps_(one, other) = height * (joined ? kJointGap : kRivalGap);
        if (rides) gaps_(one, other) = height * kRiderGap;
        if (!rides && one < other) rivals_.push_back({one, other});
      }
    }
    riders_ = gaps_ == height * kRiderGap;
  }

  [[nodiscard]] const std::vector<std::array<int, 2>>& rivals() const { return rivals_; }

  /// Moves the depths as little as will give every vote its way and every pair its gap. Of votes that go round in a
  /// ring, some lose.
  void stack(const Votes& votes, std::vector<float>& depths) const {
    ease(votes, depths);
    const std::vector<int> order = order_of(votes, depths);
    Votes settled = Votes::zeros(votes.size());
    for (int k = 0; k < count(order); ++k) {
      for (int under = 0; under < k; ++under) settled(order[k], order[under]) = 1;
    }
    ease(settled, depths);
    for (const int one : order) {
      for (int under = 0; under < count(order); ++under) {
        if (settled(one, under) > 0 && gaps_(one, under) > 0)
          depths[one] = std::max(depths[one], depths[under] + gaps_(one, under));
      }
    }
  }

 private:
  void ease(const Votes& votes, std::vector<float>& depths) const {
    std::vector<cv::Point> pairs;
    cv::findNonZero((votes > 0) & (gaps_ > 0), pairs);
    for (int round = 0; round < kEasings; ++round) {
      for (const cv::Point& pair : pairs) {
        const float push = std::max(depths[pair.x] + gaps_(pair) - depths[pair.y], 0.0F) / 2;
        depths[pair.y] += push;
        depths[pair.x] -= push;
      }
    }
  }

  /// From the back: each time, the deepest of those that have least left to lie on.
  [[nodiscard]] std::vector<int> order_of(const Votes& votes, const std::vector<float>& depths) const {
    cv::Mat1i says = cv::Mat1i::zeros(votes.size());
    says.setTo(1, votes > 0).setTo(kRiderSay, (votes > 0) & riders_);
    std::vector<int> left(depths.size());
    std::ranges::iota(left, 0);
    std::vector<int> waits = mapped(left, [&](int one) { return cvRound(cv::sum(says.row(one))[0]); });
    std::vector<int> order;
    while (!left.empty()) {
      const int next =
          order.emplace_back(std::ranges::min(left, {}, [&](int one) { return std::pair(waits[one], depths[one]); }));
      std::erase(left, next);
      for (const int one : left) waits[one] -= says(one, next);
    }
    return order;
  }

  cv::Mat1f gaps_;  ///< 0 for layers that never overlap.
  Mask riders_;     ///< Layers of one troupe that always have one order.
  std::vector<std::array<int, 2>> rivals_;
};

}  // namespace

void stack_layers(const Turnaround& turnaround, const Figure& figure, Turning& turning) {
  std::vector<Votes> drawn(turnaround.stations.size());
  parallel_for(count(drawn),
               [&](int station) { drawn[station] = votes_at(turnaround, station, stencil_step(figure)); });
  for (int one = 0; one < count(turnaround.layers); ++one) {
    for (int other = 0; other < one; ++other) order_riders(turnaround, one, other, drawn);
  }
  const Stacker stacker(turnaround, figure.height, drawn);
  const std::vector<Vec3> middles = mapped(turnaround.troupes, [&](const Troupe& troupe) {
    const FigurePart& part = figure.parts[troupe.host];
    return part.posed(troupe.solid.points.empty() ? part.middle() : geometry::bounds(troupe.solid).center());
  });
  turning.rivals = stacker.rivals();
  turning.soft_depth = kSoftDepth * figure.height;
  for (int station = 0; station < count(drawn); ++station) {
    const Votes agreed = votes_between(turnaround, figure, station, drawn[station], drawn[turnaround.after(station)]);
    for (const float t : {0.0F, 0.5F}) {
      const Heading heading = turnaround.heading(station, t);
      std::vector<float> depths =
          mapped(turnaround.layers, [&](const ArtLayer& layer) { return heading.toward.dot(middles[layer.troupe]); });
      stacker.stack(t == 0 ? drawn[station] : agreed, depths);
      turning.yaws.push_back(heading.yaw);
      for (int layer = 0; layer < count(depths); ++layer) turning.parts[layer].depths.push_back(depths[layer]);
    }
  }
}

}  // namespace pegbar::builders
