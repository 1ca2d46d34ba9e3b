#include "geometry/unwrapping/directions.hpp"

#include <utility>

namespace pegbar::geometry::unwrapping {
namespace {

/// The least cosine between a face and its direction, so no face is squeezed to less than a third.
constexpr float kLeastFacing = 1.0F / 3;

/// By axis. Characters are drawn from the front most and from above never.
constexpr std::array<float, 3> kPreference{0.95F, 0.75F, 1.0F};

/// Passes that blur the normals, so that borders follow the large forms.
constexpr int kBlurPasses = 3;

/// Passes that file the teeth off the borders. Each shortens them, and few changes are left after this many.
constexpr int kTidyingPasses = 2;

/// A patch whose area is under this share of the surface's costs more in seams and gutters than it saves in stretch.
constexpr float kSmallPatch = 0.02F;

class Chooser {
 public:
  Chooser(const Surface& surface, const FaceNeighbours& neighbours) : surface_(surface), neighbours_(neighbours) {
    for (const Triangle& corners : surface.triangles) normals_.push_back(area_vector(surface, corners).normalized());
  }

  std::vector<int> run() && {
    follow_blurred_normals();
    tidy();
    dissolve_small_patches();
    tidy();
    return std::move(directions_);
  }

 private:
  [[nodiscard]] bool sees(int direction, int face) const { return along(normals_[face], direction) >= kLeastFacing; }

  void follow_blurred_normals() {
    std::vector<Vec3> blurred = normals_;
    for (int pass = 0; pass < kBlurPasses; ++pass) {
      const std::vector<Vec3> before = blurred;
      for (int face = 0; face < count(blurred); ++face) {
        for (const int other : neighbours_[face]) blurred[face] += before[other < 0 ? face : other];
      }
    }
    directions_.assign(normals_.size(), 0);
    for (int face = 0; face < count(blurred); ++face) {
      const auto merit = [&](int direction) { return kPreference[direction / 2] * along(blurred[face], direction); };
      int& best = directions_[face];
      for (int direction = 1; direction < kDirections; ++direction) {
        if (sees(direction, face) && (!sees(best, face) || merit(direction) > merit(best))) best = direction;
      }
    }
  }

  /// A face takes the direction that two of its neighbours share.
  void tidy() {
    for (int pass = 0; pass < kTidyingPasses; ++pass) {
      for (int face = 0; face < count(directions_); ++face) {
        for (int k = 0; k < 3; ++k) {
          const int a = neighbours_[face][k];
          const int b = neighbours_[face][(k + 1) % 3];
          if (a >= 0 && b >= 0 && directions_[a] == directions_[b] && sees(directions_[a], face)) {
            directions_[face] = directions_[a];
          }
        }
      }
    }
  }

  void dissolve_small_patches() {
    const float small = kSmallPatch * area(surface_);
    std::vector<std::vector<int>> found = patches(directions_, neighbours_);
    std::erase_if(found, [&](const std::vector<int>& patch) { return area(surface_, patch) > small; });
    std::stable_sort(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.size() < b.size(); });
    for (const std::vector<int>& patch : found) dissolve(patch);
  }

  /// Lets the patches around grow into this one, and undoes that unless they take all of it.
  void dissolve(const std::vector<int>& patch) {
    const int own = directions_[patch.front()];
    constexpr int kOpen = -1;
    for (const int face : patch) directions_[face] = kOpen;
    std::vector<std::array<int, 2>> offers;  // A face and a direction for it.
    for (const int face : patch) {
      for (const int other : neighbours_[face]) {
        if (other >= 0 && directions_[other] != kOpen) offers.push_back({face, directions_[other]});
      }
    }
    int taken = 0;
    for (int at = 0; at < count(offers); ++at) {
      const auto [face, direction] = offers[at];
      if (directions_[face] != kOpen || !sees(direction, face)) continue;
      directions_[face] = direction;
      ++taken;
      for (const int other : neighbours_[face]) {
        if (other >= 0 && directions_[other] == kOpen) offers.push_back({other, direction});
      }
    }
    if (taken == count(patch)) return;
    for (const int face : patch) directions_[face] = own;
  }

  const Surface& surface_;
  const FaceNeighbours& neighbours_;
  std::vector<Vec3> normals_;
  std::vector<int> directions_;
};

}  // namespace

std::vector<int> choose_directions(const Surface& surface, const FaceNeighbours& neighbours) {
  return Chooser(surface, neighbours).run();
}

}  // namespace pegbar::geometry::unwrapping
