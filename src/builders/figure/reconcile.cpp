#include "builders/figure/stages.hpp"
#include "core/lists.hpp"
#include "core/statistics.hpp"

namespace pegbar::builders {
namespace {

// Left and right are taken to match when they differ by less than this many times what the views do.
constexpr float kSymmetryTolerance = 2.5F;
// Of a part's width: how far its middle may honestly seem to wander as it turns, since it is not a ball.
constexpr float kNaturalWander = 0.06F;

Box2 flipped(const Box2& box, float about = 0) {
  return {Vec2(2 * about - box.max().x(), box.min().y()), Vec2(2 * about - box.min().x(), box.max().y())};
}

Box2 mean_of(const std::vector<Box2>& boxes) {
  Box2 mean(Vec2::Zero(), Vec2::Zero());
  for (const Box2& box : boxes) {
    mean.min() += box.min() / static_cast<float>(boxes.size());
    mean.max() += box.max() / static_cast<float>(boxes.size());
  }
  return mean;
}

/// The box that a part should have from a heading: the mean width of the drawings along it, and the mean heights of
/// them all. A settled limb keeps the reference view's heights, which its hinges were set by; so does a part that was
/// cut from a flat picture, which would otherwise come apart.
std::optional<Box2> agreed_box(const Figure& figure, const FigurePart& part, const Heading& heading) {
  std::vector<Box2> all;
  std::vector<Box2> along;
  for (const PartDrawing& drawing : part.drawings) {
    const Box2 box = drawing.bounds();
    const bool anchored = part.pose || (part.cut && part.in_view(figure.reference) != nullptr);
    if (!anchored || drawing.view == figure.reference) all.push_back(box);
    if (drawing.heading.along(heading))
      along.push_back(drawing.heading.right.dot(heading.right) > 0 ? box : flipped(box));
  }
  if (along.empty()) return std::nullopt;
  Box2 box = mean_of(along);
  box.min().y() = mean_of(all).min().y();
  box.max().y() = mean_of(all).max().y();
  return box;
}

/// How far one drawing's edge typically lies from where the others have it.
float looseness(const Figure& figure) {
  std::vector<float> misses;
  for (const FigurePart& part : figure.parts) {
    if (part.is_worn() || part.pose) continue;
    for (std::size_t k = 1; k < part.drawings.size(); ++k) {
      const Box2 one = part.drawings[k - 1].bounds();
      const Box2 other = part.drawings[k].bounds();
      misses.push_back(std::abs(one.min().y() - other.min().y()));
      misses.push_back(std::abs(one.max().y() - other.max().y()));
    }
  }
  return median(misses);
}

/// The x of the plane that mirrors left to right.
std::optional<float> mirror_plane(const Figure& figure) {
  std::vector<float> middles;
  for (const FigurePart& part : figure.parts) {
    if (part.is_worn() || part.pose) continue;
    const std::optional<Box2> own = agreed_box(figure, part, Heading(0));
    const std::optional<Box2> other =
        part.twin == kNone ? own : agreed_box(figure, figure.parts[part.twin], Heading(0));
    if (own && other) middles.push_back((own->center().x() + other->center().x()) / 2);
  }
  if (middles.empty()) return std::nullopt;
  return median(middles);
}

class Reconciler {
 public:
  explicit Reconciler(const Figure& figure)
      : figure_(figure), looseness_(looseness(figure)), mirror_(mirror_plane(figure)) {}

  /// The box for each of a part's drawings.
  [[nodiscard]] std::vector<Box2> targets(const FigurePart& part) const {
    std::vector<Box2> boxes = mapped(part.drawings, [&](const PartDrawing& drawing) {
      return agreed_box(figure_, part, drawing.heading).value_or(drawing.bounds());
    });
    if (part.pose || part.cut) return boxes;
    share_with_mirror_image(part, boxes);
    centre_on_one_axis(part, boxes);
    return boxes;
  }

 private:
  /// A twin's drawings, or a middle part's own, are more samples of the same shape, unless they clearly differ.
  void share_with_mirror_image(const FigurePart& part, std::vector<Box2>& boxes) const {
    const FigurePart& twin = part.twin == kNone ? part : figure_.parts[part.twin];
    if (!mirror_ || twin.pose) return;
    std::vector<Box2> shared;
    for (int k = 0; k < count(boxes); ++k) {
      const Heading& heading = part.drawings[k].heading;
      const std::optional<Box2> seen = agreed_box(figure_, twin, Heading(-heading.yaw));
      if (!seen) return;
      const Box2 image = flipped(*seen, *mirror_ * heading.right.x());
      const float miss = std::max((image.min() - boxes[k].min()).cwiseAbs().maxCoeff(),
                                  (image.max() - boxes[k].max()).cwiseAbs().maxCoeff());
      if (miss > kSymmetryTolerance * looseness_) return;
      shared.push_back(mean_of({boxes[k], image}));
    }
    boxes = shared;
  }

  /// Three directions or more over-determine where a part stands.
  void centre_on_one_axis(const FigurePart& part, std::vector<Box2>& boxes) const {
    std::vector<Sighting> middles;
    middles.reserve(boxes.size());
    for (int k = 0; k < count(boxes); ++k) middles.push_back({part.drawings[k].heading, boxes[k].center()});
    const Vec3 middle = triangulated(middles, Vec3::Zero());
    for (int k = 0; k < count(boxes); ++k) {
      const float blame = square(looseness_) / (square(looseness_) + square(kNaturalWander * boxes[k].sizes().x()));
      boxes[k].translate(Vec2(blame * (middles[k].heading.project(middle) - boxes[k].center()).x(), 0));
    }
  }

  const Figure& figure_;
  float looseness_;
  std::optional<float> mirror_;
};

/// A side view often leaves out the far limb. It stands right behind the near one.
void borrow_from_twin(const Figure& figure, FigurePart& part, const FigurePart& twin) {
  const Heading side(90);
  const auto from_side = [&](const PartDrawing& drawing) { return drawing.heading.along(side); };
  const PartDrawing* own = part.in_view(figure.reference);
  const PartDrawing* other = twin.in_view(figure.reference);
  if (own == nullptr || other == nullptr || std::any_of(part.drawings.begin(), part.drawings.end(), from_side)) return;
  const auto drawn = std::find_if(twin.drawings.begin(), twin.drawings.end(), from_side);
  const bool level = std::abs(own->bounds().center().y() - other->bounds().center().y()) < 0.03F * figure.height;
  if (drawn == twin.drawings.end() || !level || part.pose.has_value() != twin.pose.has_value()) return;
  if (!part.hints.views.empty() || (part.pose && part.anatomy >= Anatomy::kHand && part.anatomy != Anatomy::kLeg))
    return;
  part.drawings.push_back(*drawn);
  part.drawings.back().borrowed = true;
}

/// Where a part is mostly hidden, an artist may draw only the bit that shows. That is not its silhouette.
void drop_glimpses(FigurePart& part) {
  constexpr float kGlimpse = 0.6F;  // Of the area that the opposite view has.
  const std::vector<PartDrawing> all = part.drawings;
  std::erase_if(part.drawings, [&](const PartDrawing& drawing) {
    return !part.pose && std::any_of(all.begin(), all.end(), [&](const PartDrawing& other) {
      return other.heading.along(drawing.heading) && drawing.area() < kGlimpse * other.area();
    });
  });
}

}  // namespace

void reconcile(Figure& figure) {
  for (FigurePart& part : figure.parts) {
    if (!part.is_worn()) drop_glimpses(part);
  }
  for (FigurePart& part : figure.parts) {
    if (part.twin != kNone && !part.is_worn()) borrow_from_twin(figure, part, figure.parts[part.twin]);
  }
  const Figure drawn = figure;
  const Reconciler reconciler(drawn);
  for (int index = 0; index < count(figure.parts); ++index) {
    FigurePart& part = figure.parts[index];
    if (part.is_worn()) continue;
    const std::vector<Box2> boxes = reconciler.targets(drawn.parts[index]);
    for (int k = 0; k < count(boxes); ++k) {
      const Box2 box = part.drawings[k].bounds();
      part.loose =
          part.loose ||
          std::abs(box.sizes().y() - boxes[k].sizes().y()) + std::abs(box.min().y() - boxes[k].min().y()) > 1.5F;
      // Less than a pixel is rounding, and resampling for it would only blur the texture.
      const float miss = std::max((box.min() - boxes[k].min()).norm(), (box.max() - boxes[k].max()).norm());
      if (miss > std::min(1.0F, 0.002F * figure.height)) part.drawings[k].placement.fit(box, boxes[k]);
    }
  }
}

}  // namespace pegbar::builders
