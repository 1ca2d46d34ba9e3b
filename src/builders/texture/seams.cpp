#include "builders/texture/seams.hpp"

#include <deque>

#include <opencv2/imgproc.hpp>
#include <opencv2/imgproc/detail/gcgraph.hpp>

#include "builders/shape/relief.hpp"
#include "builders/texture/far_side.hpp"
#include "geometry/pieces.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

using geometry::Surface;
using Neighbours = std::vector<std::vector<int>>;

constexpr float kUnseenCost = 4;       // Against 1 for the most grazing sight of a vertex.
constexpr float kFeatureWorth = 2.5F;  // In the leading view: more than a seam past the feature would cost.
constexpr float kSeamStreaks = 0.22F;  // Cosines at which a mark is drawn out over fourfold, and over twofold.
constexpr float kStretches = 0.45F;
constexpr float kStreakCost = 0.8F;
constexpr int kProbes = 5;  // Colours taken round each vertex, so that a thin line between two is noticed.

/// What one source makes of each vertex.
struct Opinion {
  std::vector<float> cost;
  std::vector<std::array<Pixel, kProbes>> colours;
};

std::vector<Vec3> calm_normals(const Surface& surface, const Neighbours& neighbours) {
  std::vector<Vec3> normals = geometry::vertex_normals(surface);
  std::vector<Vec3> next = normals;
  for (int round = 0; round < 2; ++round) {
    for (int vertex = 0; vertex < count(normals); ++vertex) {
      for (const int other : neighbours[vertex]) next[vertex] += normals[other];
      next[vertex] = next[vertex].norm() > 1e-3F ? next[vertex].normalized() : normals[vertex];
    }
    normals = next;
  }
  return normals;
}

/// The cosine between a normal and a view, as seen from above.
float level_facing_of(const Vec3& normal, const Heading& heading) {
  return normal.dot(heading.toward) / std::sqrt(1.05F - square(normal.y()));
}

Opinion opinion_of(const Source& source, const Surface& surface, const std::vector<Vec3>& normals, float edge) {
  const PartDrawing& drawing = source.drawing;
  const Relief relief(surface, drawing.heading, std::max(edge / 2, geometry::bounds(surface).sizes().norm() / 600));
  Opinion opinion;
  for (int vertex = 0; vertex < count(normals); ++vertex) {
    const Vec3& point = surface.points[vertex];
    const Vec3& normal = normals[vertex];
    const Vec2 seen = drawing.heading.project(point);
    const float facing = normal.dot(drawing.heading.toward);
    // On a slope the depth at the nearest pixel differs though nothing is in the way.
    const float slack = relief.lattice.step * (1.5F + 1 / std::max(facing, 0.08F));
    const bool hidden = relief.depth_at(seen).value_or(-1e30F) > drawing.heading.toward.dot(point) + slack;
    // No view sees the top well, but the one that it leans toward sees it best.
    const float level_facing = level_facing_of(normal, drawing.heading);
    opinion.cost.push_back(hidden || facing < -0.15F
                               ? kUnseenCost
                               : 1 - (level_facing > 0 ? source.favour : 1) * level_facing +
                                     kStreakCost * smoothstep(kStretches, kSeamStreaks, level_facing));
    const Vec3 along = normal.unitOrthogonal() * edge * 0.4F;
    const std::array<Vec3, kProbes> offsets{Vec3::Zero(), along, -along, normal.cross(along), along.cross(normal)};
    std::array<Pixel, kProbes>& colours = opinion.colours.emplace_back();
    for (int k = 0; k < kProbes; ++k) {
      colours[k] = image::nearest(drawing.cel.pixels, drawing.to_cel(drawing.heading.project(point + offsets[k])));
    }
    // Plain colour is the same from any view, but a feature is lost unless the view that has it is used.
    float contrast = 0;
    for (const Pixel& colour : colours) contrast = std::max(contrast, image::colour_gap(colour, colours[0]));
    if (opinion.cost.back() < kUnseenCost && source.leads) {
      opinion.cost.back() -= kFeatureWorth * smoothstep(20, 80, contrast) * smoothstep(kSeamStreaks, 0.55F, facing);
    }
  }
  return opinion;
}

/// Alpha expansion (Boykov, Veksler and Zabih 2001) over the vertices.
class SeamCutter {
 public:
  SeamCutter(const std::vector<Opinion>& opinions, const Neighbours& neighbours)
      : opinions_(opinions), neighbours_(neighbours) {
    for (int vertex = 0; vertex < count(neighbours); ++vertex) {
      const auto best = std::min_element(opinions.begin(), opinions.end(),
                                         [&](auto& a, auto& b) { return a.cost[vertex] < b.cost[vertex]; });
      labels_.push_back(static_cast<int>(best - opinions.begin()));
    }
  }

  std::vector<int> cut() {
    for (int source = 0; source < count(opinions_) && opinions_.size() > 1; ++source) expand(source);
    return labels_;
  }

 private:
  [[nodiscard]] float seam_cost(int one, int other, int a, int b) const {
    constexpr float kPlainSeam = 0.05F;
    constexpr float kSeamPerLevel = 1.0F / 255;
    if (a == b) return 0;
    float gap = 0;
    for (const int vertex : {one, other}) {
      for (int k = 0; k < kProbes; ++k) {
        const Pixel& p = opinions_[a].colours[vertex][k];
        const Pixel& q = opinions_[b].colours[vertex][k];
        gap += std::max(image::colour_gap(p, q), static_cast<float>(std::abs(p[3] - q[3])));
      }
    }
    return kPlainSeam + kSeamPerLevel * gap;
  }

  /// Gives `source` whichever set of vertices lowers the cost most.
  void expand(int source) {
    std::vector<int> nodes(labels_.size(), -1);
    cv::detail::GCGraph<float> graph(labels_.size(), 6 * labels_.size());
    for (int vertex = 0; vertex < count(labels_); ++vertex) {
      if (labels_[vertex] != source && opinions_[source].cost[vertex] < kUnseenCost) nodes[vertex] = graph.addVtx();
    }
    bool has_edges = false;
    for (int vertex = 0; vertex < count(labels_); ++vertex) {
      if (nodes[vertex] < 0) continue;
      const int label = labels_[vertex];
      float change = opinions_[source].cost[vertex] - opinions_[label].cost[vertex];
      for (const int other : neighbours_[vertex]) {
        const float as_is = seam_cost(vertex, other, label, labels_[other]);
        const float this_changed = seam_cost(vertex, other, source, labels_[other]);
        if (nodes[other] < 0) {
          change += this_changed - as_is;
          continue;
        }
        const float other_changed = seam_cost(vertex, other, label, source);
        change += (this_changed - other_changed - as_is) / 2;
        if (other < vertex) continue;
        const float link = std::max(this_changed + other_changed - as_is, 0.0F) / 2;
        graph.addEdges(nodes[vertex], nodes[other], link, link);
        has_edges = true;
      }
      graph.addTermWeights(nodes[vertex], std::max(change, 0.0F), std::max(-change, 0.0F));
    }
    if (!has_edges) return;
    graph.maxFlow();
    for (int vertex = 0; vertex < count(labels_); ++vertex) {
      if (nodes[vertex] >= 0 && !graph.inSourceSegment(nodes[vertex])) labels_[vertex] = source;
    }
  }

  const std::vector<Opinion>& opinions_;
  const Neighbours& neighbours_;
  std::vector<int> labels_;
};

/// Each unseen vertex takes the colour of the nearest seen one, and the colours are then evened out.
void fill_unseen(std::vector<Vec4>& colours, const std::vector<bool>& seen, const Neighbours& neighbours) {
  std::vector<bool> reached = seen;
  std::deque<int> front;
  std::vector<int> unseen;
  for (int vertex = 0; vertex < count(seen); ++vertex) {
    if (seen[vertex]) front.push_back(vertex);
  }
  for (; !front.empty(); front.pop_front()) {
    for (const int other : neighbours[front.front()]) {
      if (reached[other]) continue;
      reached[other] = true;
      colours[other] = colours[front.front()];
      front.push_back(other);
      unseen.push_back(other);
    }
  }
  for (int round = 0; round < 4; ++round) {
    for (const int vertex : unseen) {
      Vec4 sum = Vec4::Zero();
      for (const int other : neighbours[vertex]) sum += colours[other];
      colours[vertex] = sum / static_cast<float>(neighbours[vertex].size());
    }
  }
}

/// Of the colours round a vertex, the one most like the others: the paint, and not a line across it.
Pixel commonest(const std::array<Pixel, kProbes>& colours) {
  const auto oddness = [&](const Pixel& one) {
    float total = 0;
    for (const Pixel& other : colours) total += image::colour_gap(one, other);
    return total;
  };
  return *std::min_element(colours.begin(), colours.end(), [&](auto& a, auto& b) { return oddness(a) < oddness(b); });
}

void calm_grazed(Coat& coat, const std::vector<Source>& sources, const std::vector<Vec3>& normals, float ink_width) {
  coat.grazing = Eigen::MatrixXf::Zero(coat.shares.rows(), coat.shares.cols());
  coat.calm.resize(sources.size());
  for (int k = 0; k < count(sources); ++k) {
    const auto& [drawing, favour, leads, far_side, is_decal] = sources[k];
    for (int vertex = 0; vertex < count(normals) && !is_decal; ++vertex) {
      const float facing = far_side.empty() ? level_facing_of(normals[vertex], drawing.heading)
                                            : normals[vertex].dot(drawing.heading.toward);
      if (coat.shares(k, vertex) > 0) coat.grazing(k, vertex) = smoothstep(kStretches, kSeamStreaks, facing);
    }
    if (coat.grazing.row(k).maxCoeff() == 0) continue;
    coat.calm[k] = far_side.empty()
                       ? calmed(drawing.cel.pixels, drawing.coverage, ink_width / drawing.placement.scale())
                       : far_side;
  }
}

}  // namespace

Coat plan_coat(const Surface& surface, const std::vector<Source>& sources, float ink_width) {
  const Neighbours neighbours = geometry::vertex_neighbours(surface);
  const std::vector<Vec3> normals = calm_normals(surface, neighbours);
  const float edge = geometry::mean_edge(surface);
  Coat coat;
  std::vector<Opinion> opinions;
  for (const Source& source : sources) {
    opinions.push_back(opinion_of(source, surface, normals, edge));
    std::vector<Vec2>& spots = coat.spots.emplace_back();
    for (const Vec3& point : surface.points)
      spots.push_back(source.drawing.to_cel(source.drawing.heading.project(point)));
  }
  const std::vector<int> labels = SeamCutter(opinions, neighbours).cut();

  std::vector<bool> seen;
  coat.shares = Eigen::MatrixXf::Zero(count(sources), count(labels));
  for (int vertex = 0; vertex < count(labels); ++vertex) {
    seen.push_back(opinions[labels[vertex]].cost[vertex] < kUnseenCost);
    coat.fill.push_back(image::value_of(commonest(opinions[labels[vertex]].colours[vertex])));
  }
  fill_unseen(coat.fill, seen, neighbours);
  // Averaging over each ring turns the seam's zigzag into a curve.
  for (int vertex = 0; vertex < count(labels); ++vertex) {
    const float share = 1 / static_cast<float>(neighbours[vertex].size() + 1);
    if (seen[vertex]) coat.shares(labels[vertex], vertex) += share;
    for (const int other : neighbours[vertex]) {
      if (seen[other]) coat.shares(labels[other], vertex) += share;
    }
  }
  calm_grazed(coat, sources, normals, ink_width);
  return coat;
}

}  // namespace pegbar::builders
