#pragma once

#include "geometry/springs.hpp"
#include "paint/tween/pairing.hpp"

namespace pegbar::paint {

/// The paths of a pairing's nodes from one key to the next. It is the turns and lengths of the lines that are
/// in-betweened, so a limb swings in an arc and keeps its length; lines that meet in both keys meet throughout, and
/// what is in the same place in both stays there.
class Swing {
 public:
  Swing(const std::vector<Pairing::Run>& runs, const Both<std::vector<Node>>& ends);

  /// A share of the way. If they are not empty, `speeds` are the nodes' at the two keys, for the whole way.
  [[nodiscard]] std::vector<Point> at(float share, const Both<std::vector<Point>>& speeds) const;

  /// The speeds that it has of itself.
  [[nodiscard]] std::vector<Point> speeds(Side side) const;

 private:
  /// A node that the springs act on. Those between follow in the frame of the bone that they are on.
  struct Handle {
    int node;
    int run;
    int bone;  ///< Beside it.
  };

  /// From a handle to the next on its line.
  struct Bone {
    int handle;
    float turn;  ///< Radians.
  };

  /// What gives each tie its direction.
  struct Tie {
    int from;
    int to;
    int bone;
  };

  struct Frame;

  void choose_handles(const std::vector<Pairing::Run>& runs, const std::vector<std::pair<int, int>>& joints);
  void find_turns(int runs, const std::vector<std::pair<int, int>>& joints);
  [[nodiscard]] std::vector<std::pair<int, int>> find_joints(const std::vector<Pairing::Run>& runs,
                                                             const std::vector<Node>& nodes) const;
  [[nodiscard]] geometry::SpringNet tie_up(const std::vector<std::pair<int, int>>& joints);
  [[nodiscard]] float gap(int a, int b) const;
  [[nodiscard]] int handle_at(int node) const;

  Both<std::vector<Point>> places_;
  float size_ = 1;
  std::vector<Handle> handles_;
  std::vector<Bone> bones_;
  std::vector<Tie> ties_;
  std::optional<geometry::SpringNet> net_;
};

}  // namespace pegbar::paint
