#include <limits>
#include <numeric>

#include "builders/figure/stages.hpp"
#include "builders/figure/stencil.hpp"
#include "core/error.hpp"

namespace pegbar::builders {
namespace {

/// How strongly two parts are joined, on a scale where 1 more is e times the overlap.
struct Link {
  int a = 0;
  int b = 0;
  float strength = 0;
  bool touches = false;  ///< In every view that has both.
};

/// What the names add to a link between parts that touch.
float affinity(const FigurePart& one, const FigurePart& other) {
  using enum Anatomy;
  constexpr float kChain = 3;  // Outweighs a forearm that lies along the body for its whole length.
  if (names_twins(one.name, other.name) || names_opposite_sides(one.name, other.name)) return -2 * kChain;
  const auto [a, b] = std::minmax(one.anatomy, other.anatomy);
  if (a == kUnknown) return one.twin != kNone && other.twin != kNone ? 1 : 0;
  const bool chained = (a == kArm && (b == kArm || b == kHand)) || (a == kLeg && (b == kLeg || b == kFoot)) ||
                       (a == kHead && (b == kOnHead || b == kWrap)) || (a == kNeck && b == kHead) ||
                       (a == kTrunk && b == kNeck) || (a == b && (a == kTrunk || a == kTail));
  if (chained) return kChain;
  if (a == kTrunk && b != kHand && b != kFoot && b != kOnHead && b != kWrap) return 1;
  return -kChain;
}

float gap_between(const cv::Rect& a, const cv::Rect& b) {
  const cv::Rect whole = a | b;
  return static_cast<float>(
      std::hypot(std::max(0, whole.width - a.width - b.width), std::max(0, whole.height - a.height - b.height)));
}

/// Parts that meet in space overlap in every view, so the view with the least overlap says the most.
Link link_between(const Figure& figure, const Stencils& stencils, int a, int b) {
  constexpr float kApart = -10;  // Below any link that touches.
  float least = std::numeric_limits<float>::max();
  float gap = 0;
  float total = 0;
  float views = 0;
  for (int view = 0; view < count(figure.views); ++view) {
    const Stencil& one = stencils[a][view];
    const Stencil& other = stencils[b][view];
    if (one.area == 0 || other.area == 0) continue;
    const float shared = (one & other).area;
    least = std::min(least, shared);
    gap = std::max(gap, gap_between(one.rect, other.rect));
    total += std::log1p(shared);
    ++views;
  }
  if (views == 0) return {a, b, -1e6F, false};
  const float named = affinity(figure.parts[a], figure.parts[b]);
  if (least == 0) return {a, b, kApart - gap + named + total / views, false};
  return {a, b, 0.75F * std::log1p(least) + 0.25F * total / views + named, true};
}

class Tree {
 public:
  explicit Tree(int size) : neighbours_(size), piece_(size) { std::iota(piece_.begin(), piece_.end(), 0); }

  /// False if the two are joined already.
  bool join(int a, int b) {
    const int from = piece_[a];
    const int to = piece_[b];
    if (from == to) return false;
    std::replace(piece_.begin(), piece_.end(), from, to);
    neighbours_[a].push_back(b);
    neighbours_[b].push_back(a);
    return true;
  }

  [[nodiscard]] const std::vector<int>& neighbours(int part) const { return neighbours_[part]; }

 private:
  std::vector<std::vector<int>> neighbours_;
  std::vector<int> piece_;
};

class HierarchyFinder {
 public:
  explicit HierarchyFinder(Figure& figure)
      : figure_(figure), stencils_(stencils_of(figure)), tree_(count(figure.parts)) {
    for (int part = 0; part < count(figure.parts); ++part) {
      if (!figure.parts[part].is_worn()) bodies_.push_back(part);
      // Parts that only abut still count as touching.
      for (Stencil& stencil : stencils_[part]) stencil = stencil.grown(1);
    }
  }

  void run() {
    join_as_hinted();
    join_strongest();
    const int root = choose_root();
    hang(root, kNone);
    for (const int limb : figure_.limbs_of(root)) hang_from_highest(limb, root);
  }

 private:
  void join_as_hinted() {
    for (const int part : bodies_) {
      const std::optional<std::string>& name = figure_.parts[part].hints.parent;
      if (!name || name->empty()) continue;
      int parent = figure_.hinted_part(*name);
      if (figure_.parts[parent].is_worn()) parent = figure_.parts[parent].parent;
      if (!tree_.join(part, parent)) {
        throw InputError(R"(the hints make '{}' hang from itself, by way of '{}'; change one "parent")",
                         figure_.parts[part].name, *name);
      }
    }
  }

  void join_strongest() {
    for (const int a : bodies_) {
      for (const int b : bodies_) {
        if (a < b) links_.push_back(link_between(figure_, stencils_, a, b));
      }
    }
    discount_garments();
    std::stable_sort(links_.begin(), links_.end(), [](auto& a, auto& b) { return a.strength > b.strength; });
    // Cloth brushes against everything and carries nothing, so it is hung last.
    const auto lateness = [&](int part) { return static_cast<int>(figure_.parts[part].form == Form::kSheet); };
    for (int round = 0; round < 3; ++round) {
      for (const Link& link : links_) {
        if (lateness(link.a) + lateness(link.b) == round && !overrules_hints(link)) tree_.join(link.a, link.b);
      }
    }
    for (const Link& link : links_) tree_.join(link.a, link.b);
  }

  [[nodiscard]] bool touch(int a, int b) const {
    return std::any_of(links_.begin(), links_.end(), [&](const Link& link) {
      return link.touches && std::minmax(link.a, link.b) == std::minmax(a, b);
    });
  }

  /// A skirt overlaps the legs more than the body does, and belongs to neither leg.
  void discount_garments() {
    constexpr float kGarment = 4;
    const auto rank = [&](int part) { return std::pair(figure_.parts[part].anatomy == Anatomy::kTrunk, size(part)); };
    std::vector<bool> garments(figure_.parts.size());
    for (const int limb : bodies_) {
      const int twin = figure_.parts[limb].twin;
      if (twin == kNone) continue;
      std::vector<int> across;
      std::copy_if(bodies_.begin(), bodies_.end(), std::back_inserter(across), [&](int part) {
        return figure_.parts[part].twin == kNone && figure_.parts[part].form == Form::kSolid && touch(part, limb) &&
               touch(part, twin);
      });
      for (const int part : across) {
        const bool outranked =
            std::any_of(across.begin(), across.end(), [&](int other) { return rank(other) > rank(part); });
        if (outranked && figure_.parts[part].anatomy == Anatomy::kUnknown) garments[part] = true;
      }
    }
    const auto is_limb = [&](int part) { return figure_.parts[part].twin != kNone; };
    for (Link& link : links_) {
      if ((garments[link.a] && is_limb(link.b)) || (garments[link.b] && is_limb(link.a))) link.strength -= kGarment;
    }
  }

  /// A part whose parent is hinted may still carry others, but never the larger ones that it touches.
  [[nodiscard]] bool overrules_hints(const Link& link) const {
    const auto outranked = [&](int part, int other) {
      const std::optional<std::string>& parent = figure_.parts[part].hints.parent;
      return parent && !parent->empty() && size(other) > size(part);
    };
    return outranked(link.a, link.b) || outranked(link.b, link.a);
  }

  [[nodiscard]] float size(int part) const {
    float total = 0;
    for (const Stencil& stencil : stencils_[part]) total += stencil.area;
    return total;
  }

  /// The part that the most limbs meet in.
  [[nodiscard]] int choose_root() const {
    const auto merit = [&](int index) {
      const FigurePart& part = figure_.parts[index];
      const bool limb = part.twin != kNone || part.form == Form::kSheet;
      return std::tuple(part.hints.parent == "", !part.hints.parent, part.anatomy == Anatomy::kTrunk, !limb,
                        tree_.neighbours(index).size(), size(index));
    };
    return *std::max_element(bodies_.begin(), bodies_.end(), [&](int a, int b) { return merit(a) < merit(b); });
  }

  void hang(int part, int parent) {
    figure_.parts[part].parent = parent;
    for (const int next : tree_.neighbours(part)) {
      if (next != parent) hang(next, part);
    }
  }

  [[nodiscard]] float top(int part) const {
    float highest = std::numeric_limits<float>::lowest();
    for (const PartDrawing& drawing : figure_.parts[part].drawings)
      highest = std::max(highest, drawing.bounds().max().y());
    return highest;
  }

  /// An arm that hangs beside the body may overlap it most at the forearm, but it starts at the shoulder.
  void hang_from_highest(int limb, int root) {
    FigurePart& first = figure_.parts[limb];
    if (first.hints.parent || first.anatomy == Anatomy::kNeck || first.anatomy == Anatomy::kHead) return;
    for (const int next : figure_.limbs_of(limb)) {
      const bool clearly_higher =
          top(next) > top(limb) + 0.05F * figure_.height && top(next) < top(root) + 0.05F * figure_.height;
      if (!touch(next, root) || !clearly_higher || figure_.parts[next].hints.parent) continue;
      figure_.parts[next].parent = root;
      first.parent = next;
      hang_from_highest(next, root);
      return;
    }
  }

  Figure& figure_;
  Stencils stencils_;
  Tree tree_;
  std::vector<int> bodies_;
  std::vector<Link> links_;
};

}  // namespace

void find_hierarchy(Figure& figure) {
  HierarchyFinder(figure).run();
}

}  // namespace pegbar::builders
