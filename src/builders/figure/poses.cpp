#include <opencv2/imgproc.hpp>

#include "builders/figure/pivot.hpp"
#include "builders/figure/stages.hpp"
#include "core/lists.hpp"

namespace pegbar::builders {
namespace {

// A part keeps its heights as the character turns. Past these it was posed, not just drawn loosely.
constexpr float kPosedHeightRatio = 1.3F;
constexpr float kPosedHeightChange = 0.018F;  // Of the figure's height, as is the next.
constexpr float kPosedShift = 0.06F;
// A bone shorter than this in a view points at the camera, and shows nothing of its length.
constexpr float kForeshortened = 0.6F;

using Limb = std::vector<int>;

/// Each run of parts that does not branch, from the body outward. The head and neck are not limbs.
std::vector<Limb> limbs_in(const Figure& figure) {
  std::vector<Limb> limbs;
  for (int end = 0; end < count(figure.parts); ++end) {
    if (figure.parts[end].form != Form::kSolid) continue;
    // A hand may branch into fingers, which are carried along with it.
    if (!figure.limbs_of(end).empty() && figure.parts[end].anatomy != Anatomy::kHand) continue;
    Limb limb;
    for (int part = end; figure.parts[part].parent != kNone; part = figure.parts[part].parent) {
      const Anatomy anatomy = figure.parts[part].anatomy;
      if (anatomy == Anatomy::kHead || anatomy == Anatomy::kNeck || anatomy == Anatomy::kTrunk) break;
      if (part != end && (figure.limbs_of(part).size() > 1 || anatomy == Anatomy::kHand)) break;
      limb.insert(limb.begin(), part);
    }
    const auto in_reference = [&](int part) { return figure.parts[part].in_view(figure.reference) != nullptr; };
    if (limb.empty() || !std::all_of(limb.begin(), limb.end(), in_reference)) continue;
    const int base = figure.parts[limb.front()].parent;
    if (in_reference(base) && figure.parts[base].anatomy != Anatomy::kHand) limbs.push_back(limb);
  }
  return limbs;
}

bool is_posed(const Figure& figure, const FigurePart& part) {
  const PartDrawing* reference = part.in_view(figure.reference);
  if (reference == nullptr) return false;
  const Box2 box = reference->bounds();
  return std::any_of(part.drawings.begin(), part.drawings.end(), [&](const PartDrawing& drawing) {
    const Box2 other = drawing.bounds();
    const auto [shorter, taller] = std::minmax({box.sizes().y(), other.sizes().y()});
    return (taller > kPosedHeightRatio * shorter && taller - shorter > kPosedHeightChange * figure.height) ||
           std::abs(box.center().y() - other.center().y()) > kPosedShift * figure.height;
  });
}

/// Cutout artists reuse a hand or a shoe, turned to show its best side. Both drawings are then the same view of it.
bool repeats(const PartDrawing& drawing, const PartDrawing& reference) {
  constexpr float kIntricate = 0.87F;  // Of the convex hull filled; a ball or a stump is the same from any side.
  const auto intricate = [](const PartDrawing& one) {
    const std::vector<cv::Point2f> hull =
        mapped(one.hull, [](const Vec2& corner) { return cv::Point2f(corner.x(), corner.y()); });
    return one.painted < kIntricate * cv::contourArea(hull);
  };
  const float ratio = drawing.bounds().sizes().x() / reference.bounds().sizes().x();
  return !drawing.heading.along(reference.heading) && ratio > 0.7F && ratio < 1 / 0.7F && intricate(drawing) &&
         intricate(reference);
}

/// The turn on the plane that makes `bone` point straight down.
float turn_to_hang(const Vec2& bone) {
  return -std::atan2(bone.x(), -bone.y());
}

class LimbSettler {
 public:
  LimbSettler(Figure& figure, const Stencils& stencils, float depth)
      : figure_(figure), stencils_(stencils), heading_(figure.views[figure.reference].heading), depth_(depth) {}

  /// The limb takes the reference view's pose, flat at the depth where it leaves the body.
  void settle(const Limb& limb) {
    std::vector<std::vector<std::optional<Pivot>>> pivots;
    for (const int part : limb) pivots.push_back(pivots_of(part));
    Turns turns(figure_.views.size());
    for (int k = 0; k < count(limb); ++k) {
      // A hand or a foot has no bone to go by, and turns with the part before it.
      if (k == 0 || k + 1 < count(limb)) turns = turns_of(pivots[k], k + 1 < count(limb) ? &pivots[k + 1] : nullptr);
      hang(limb[k], pivots[k], turns);
    }
    FigurePart& end = figure_.parts[limb.back()];
    const PartDrawing reference = *end.in_view(figure_.reference);
    std::erase_if(end.drawings, [&](const PartDrawing& drawing) { return repeats(drawing, reference); });
  }

 private:
  using Pivots = std::vector<std::optional<Pivot>>;
  using Turns = std::vector<std::optional<float>>;

  [[nodiscard]] Pivots pivots_of(int part) const {
    Pivots pivots;
    for (int view = 0; view < count(figure_.views); ++view) pivots.push_back(pivot_in(figure_, stencils_, part, view));
    return pivots;
  }

  [[nodiscard]] Turns turns_of(const Pivots& pivots, const Pivots* next) const {
    const auto bone = [&](int view) -> Vec2 {
      const Vec2 end = next != nullptr && (*next)[view] ? (*next)[view]->sighting.on_plane : pivots[view]->tip;
      return end - pivots[view]->sighting.on_plane;
    };
    Turns turns(pivots.size());
    for (int view = 0; view < count(pivots); ++view) {
      if (pivots[view] && bone(view).norm() >= kForeshortened * bone(figure_.reference).norm()) {
        turns[view] = turn_to_hang(bone(view));
      }
    }
    return turns;
  }

  void hang(int index, const Pivots& pivots, const Turns& turns) {
    FigurePart& part = figure_.parts[index];
    const Pivot pivot = pivots[figure_.reference].value_or(Pivot());
    const Vec3 point = heading_.lift(pivot.sighting.on_plane, depth_);
    part.hinge = {point, pivot.radius, true, pivot.radius};
    part.pose = Eigen::Translation3f(point) *
                Eigen::AngleAxisf(-turns[figure_.reference].value_or(0), heading_.toward) *
                Eigen::Translation3f(-point);
    std::erase_if(part.drawings,
                  [&](const PartDrawing& drawing) { return !pivots[drawing.view] || !turns[drawing.view]; });
    for (PartDrawing& drawing : part.drawings) {
      const Vec2 seen = pivots[drawing.view].value_or(pivot).sighting.on_plane;
      drawing.placement.move(Eigen::Affine2f(Eigen::Translation2f(drawing.heading.project(point)) *
                                             Eigen::Rotation2Df(turns[drawing.view].value_or(0)) *
                                             Eigen::Translation2f(-seen)));
    }
  }

  Figure& figure_;
  const Stencils& stencils_;
  Heading heading_;
  float depth_;
};

/// Where a limb leaves the body, toward the reference view. Twins leave it level with each other.
float root_depth(const Figure& figure, const Stencils& stencils, int part) {
  Vec3 root = hinge_of(figure, stencils, part).point;
  const int twin = figure.parts[part].twin;
  if (twin != kNone && figure.parts[twin].parent == figure.parts[part].parent) {
    root.z() = (root.z() + hinge_of(figure, stencils, twin).point.z()) / 2;
  }
  return figure.views[figure.reference].heading.toward.dot(root);
}

}  // namespace

void settle_poses(Figure& figure) {
  std::vector<Limb> limbs = limbs_in(figure);
  // One leg of a stride may happen to keep its heights; it is posed if its twin is.
  std::erase_if(limbs, [&](const Limb& limb) {
    return std::none_of(limb.begin(), limb.end(), [&](int index) {
      const FigurePart& part = figure.parts[index];
      return is_posed(figure, part) || (part.twin != kNone && is_posed(figure, figure.parts[part.twin]));
    });
  });
  if (limbs.empty()) return;
  const Stencils stencils = stencils_of(figure);
  const std::vector<float> depths =
      mapped(limbs, [&](const Limb& limb) { return root_depth(figure, stencils, limb.front()); });
  for (int k = 0; k < count(limbs); ++k) LimbSettler(figure, stencils, depths[k]).settle(limbs[k]);
  // Whatever else hangs from a settled part is drawn in another pose too, so only the reference view can place it.
  for (FigurePart& part : figure.parts) {
    if (part.pose || part.is_worn() || part.parent == kNone || !figure.parts[part.parent].pose) continue;
    if (part.in_view(figure.reference) == nullptr) continue;
    std::erase_if(part.drawings, [&](const PartDrawing& drawing) { return drawing.view != figure.reference; });
    part.hinge = hinge_of(figure, stencils, static_cast<int>(&part - figure.parts.data()));
    part.pose = Eigen::Isometry3f::Identity();
  }
}

}  // namespace pegbar::builders
