#include "image/thinning.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

namespace pegbar::image {
namespace {

/// Anticlockwise from the right; the even ones share a side.
constexpr std::array<std::array<int, 2>, 8> kAround{
    {{1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}, {0, 1}, {1, 1}}};

cv::Point step(const cv::Point& pixel, int direction) {
  return pixel + cv::Point(kAround[direction][0], kAround[direction][1]);
}

/// A bit for each neighbour that is set.
unsigned neighbours(const Mask& mask, const cv::Point& pixel) {
  unsigned bits = 0;
  for (int direction = 0; direction < 8; ++direction) {
    if (mask(step(pixel, direction)) != 0) bits |= 1U << static_cast<unsigned>(direction);
  }
  return bits;
}

bool has(unsigned bits, int direction) {
  return ((bits >> static_cast<unsigned>(direction % 8)) & 1U) != 0;
}

/// Whether a pixel with those neighbours is no end, and can go without parting a shape or opening a hole.
bool is_spare(unsigned bits) {
  int crossings = 0;
  for (const int side : {0, 2, 4, 6}) {
    crossings += static_cast<int>(!has(bits, side) && (has(bits, side + 1) || has(bits, side + 2)));
  }
  return crossings == 1 && std::popcount(bits) > 1;
}

/// A run of pixels, and the junctions or ends at which it starts and stops.
struct Branch {
  Line points;
  std::array<int, 2> ends{};
};

class Graph {
 public:
  Graph(const Mask& thinned, const cv::Mat1f& radii) : mask_(thinned), seen_(Mask::zeros(thinned.size())) {
    std::vector<cv::Point> pixels;
    cv::findNonZero(thinned, pixels);
    for (const cv::Point& pixel : pixels) {
      if (std::popcount(neighbours(mask_, pixel)) != 2) add_vertex(pixel, radii);
    }
    for (const cv::Point& pixel : pixels) {
      if (vertex_at(pixel) != nullptr) follow_all(pixel);
    }
    for (const cv::Point& pixel : pixels) {
      if (seen_(pixel) != 0) continue;
      add_vertex(pixel, radii);  // A loop with no junction.
      follow_all(pixel);
    }
  }

  std::vector<Line> lines() && {
    drop_twigs();
    merge_junctions();
    join_through();
    std::vector<Line> lines;
    for (Branch& branch : branches_) {
      if (!branch.points.empty()) lines.push_back(std::move(branch.points));
    }
    return lines;
  }

 private:
  struct Vertex {
    Vec3 sum;  ///< Of the pixels merged into it, and their number.
    float radius;
    int leader;
    std::vector<int> branches;
  };

  void add_vertex(const cv::Point& pixel, const cv::Mat1f& radii) {
    places_[{pixel.x, pixel.y}] = count(vertices_);
    vertices_.push_back({Vec3(Eigen::Vector3i(pixel.x, pixel.y, 1).cast<float>()), radii(pixel), count(vertices_), {}});
  }

  [[nodiscard]] const int* vertex_at(const cv::Point& pixel) const {
    const auto found = places_.find({pixel.x, pixel.y});
    return found == places_.end() ? nullptr : &found->second;
  }

  void follow_all(const cv::Point& start) {
    seen_(start) = 1;
    for (int direction = 0; direction < 8; ++direction) {
      cv::Point before = start;
      cv::Point pixel = step(start, direction);
      if (mask_(pixel) == 0 || seen_(pixel) != 0) continue;
      Line points{Vec2(start.x, start.y), Vec2(pixel.x, pixel.y)};
      while (vertex_at(pixel) == nullptr) {
        seen_(pixel) = 1;
        int onward = 0;
        while (mask_(step(pixel, onward)) == 0 || step(pixel, onward) == before) ++onward;
        before = std::exchange(pixel, step(pixel, onward));
        points.emplace_back(pixel.x, pixel.y);
      }
      branches_.push_back({std::move(points), {*vertex_at(start), *vertex_at(pixel)}});
    }
  }

  int leader(int vertex) {
    while (vertices_[vertex].leader != vertex)
      vertex = vertices_[vertex].leader = vertices_[vertices_[vertex].leader].leader;
    return vertex;
  }

  void list_branches() {
    for (Vertex& vertex : vertices_) vertex.branches.clear();
    for (int index = 0; index < count(branches_); ++index) {
      if (branches_[index].points.empty()) continue;
      for (int& end : branches_[index].ends) {
        end = leader(end);
        vertices_[end].branches.push_back(index);
      }
    }
  }

  [[nodiscard]] bool is_stub(const Branch& branch, float widths) const {
    const float radius = std::max(vertices_[branch.ends[0]].radius, vertices_[branch.ends[1]].radius);
    return !branch.points.empty() && static_cast<float>(count(branch.points)) < 2 + 2 * radius * widths;
  }

  [[nodiscard]] int junctions_of(const Branch& branch) const {
    return static_cast<int>(
        std::ranges::count_if(branch.ends, [&](int end) { return count(vertices_[end].branches) > 2; }));
  }

  void drop_twigs() {
    list_branches();
    for (Branch& branch : branches_) {
      if (junctions_of(branch) == 1 && branch.ends[0] != branch.ends[1] && is_stub(branch, 0.8F)) branch.points.clear();
    }
  }

  void merge_junctions() {
    list_branches();
    for (Branch& branch : branches_) {
      if (junctions_of(branch) < 2 || !is_stub(branch, 1)) continue;
      const int one = leader(branch.ends[0]);
      const int other = leader(branch.ends[1]);
      if (one != other) vertices_[one].sum += vertices_[other].sum;
      vertices_[other].leader = one;
      branch.points.clear();
    }
    list_branches();
    for (Branch& branch : branches_) {
      if (branch.points.empty()) continue;
      branch.points.front() = vertices_[branch.ends[0]].sum.hnormalized();
      branch.points.back() = vertices_[branch.ends[1]].sum.hnormalized();
    }
  }

  /// Makes one line of two that meet where a twig has gone.
  void join_through() {
    for (int index = 0; index < count(vertices_); ++index) {
      const std::vector<int> pair = vertices_[index].branches;
      if (count(pair) != 2 || pair[0] == pair[1]) continue;
      Branch& first = branches_[pair[0]];
      Branch& second = branches_[pair[1]];
      if (first.ends[1] != index) reverse(first);
      if (second.ends[0] != index) reverse(second);
      first.points.insert(first.points.end(), second.points.begin() + 1, second.points.end());
      first.ends[1] = second.ends[1];
      second.points = {};
      std::ranges::replace(vertices_[first.ends[1]].branches, pair[1], pair[0]);
    }
  }

  static void reverse(Branch& branch) {
    std::ranges::reverse(branch.points);
    std::ranges::reverse(branch.ends);
  }

  const Mask& mask_;
  Mask seen_;
  std::map<std::pair<int, int>, int> places_;
  std::vector<Vertex> vertices_;
  std::vector<Branch> branches_;
};

}  // namespace

void thin(Mask& mask) {
  constexpr uchar kListed = 1;
  std::vector<cv::Point> edge;
  const auto list = [&](const cv::Point& pixel) {
    if (mask(pixel) > kListed) edge.push_back(pixel);
    mask(pixel) = std::min(mask(pixel), kListed);
  };
  std::vector<cv::Point> pixels;
  cv::findNonZero(mask, pixels);
  for (const cv::Point& pixel : pixels) mask(pixel) = 255;
  for (const cv::Point& pixel : pixels) {
    if (neighbours(mask, pixel) != 255) list(pixel);
  }
  // One side at a time, so that what is left lies in the middle.
  for (int turn = 0, idle = 0; idle < 4; ++turn) {
    const int side = std::array{0, 4, 2, 6}[turn % 4];
    pixels.clear();
    std::ranges::copy_if(edge, std::back_inserter(pixels), [&](const cv::Point& pixel) {
      return mask(step(pixel, side)) == 0 && is_spare(neighbours(mask, pixel));
    });
    idle = pixels.empty() ? idle + 1 : 0;
    for (const cv::Point& pixel : pixels) {
      if (!is_spare(neighbours(mask, pixel))) continue;
      mask(pixel) = 0;
      for (const int direction : {0, 2, 4, 6}) list(step(pixel, direction));
    }
    std::erase_if(edge, [&](const cv::Point& pixel) { return mask(pixel) == 0; });
  }
}

std::vector<Line> trace(const Mask& thinned, const cv::Mat1f& radii) {
  return Graph(thinned, radii).lines();
}

}  // namespace pegbar::image
