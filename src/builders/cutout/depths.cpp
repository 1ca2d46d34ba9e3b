#include "builders/cutout/depths.hpp"

#include "builders/build_character.hpp"
#include "builders/figure/stencil.hpp"
#include "builders/shape/forms.hpp"
#include "builders/shape/relief.hpp"
#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"

namespace pegbar::builders {
namespace {

constexpr int kRoughTriangles = 400;
constexpr float kBuried =
    0.75F;  // In profile, a part with no twin leaves the midline only if this much of it is overlapped.
constexpr float kMuchOverlap = 0.4F;  // Of the smaller part. Less is a joint, where the two may run into each other.
constexpr float kOnTop = 0.6F;        // The share of an overlap in which the nearer part must show.

constexpr float kFirmTouch = 0.75F;  // Of the distance at which a part and its parent would only just touch.
constexpr float kMostLean = 0.4F;    // Depth for each unit along a limb.
constexpr float kBesideTwin = 1.3F;  // Of a limb's own radius.

/// A part as the cushion that it will inflate to, in pixels of the stencils.
struct Cushion {
  Stencil stencil;
  cv::Mat1f heights;
  float radius = 0;
  float depth = 0;
  float touching = 0;  ///< How far its depth may be from its parent's, with the two still joined.
  float leeway = 0;    ///< The same if it leans.
  float length = 0;    ///< From its joint.
  bool on_flank = false;

  [[nodiscard]] float height_at(const cv::Point& pixel) const { return heights(pixel - stencil.rect.tl()); }
};

Cushion cushion_of(const Figure& figure, const FigurePart& part) {
  const float step = stencil_step(figure);
  const PartDrawing& drawing = part.drawings.front();
  const Stencil stencil = stencil_of(drawing, step);
  if (part.form != Form::kSolid) return {stencil, cv::Mat1f(stencil.rect.size(), 0.0F), stencil.inner_radius()};
  const geometry::Surface rough =
      inflated(figure, part, {kRoughTriangles, std::max(drawing.bounds().sizes().maxCoeff() / 60, 1.0F)});
  const Relief relief(rough, drawing.heading,
                      Lattice{step * Vec2(stencil.rect.x, stencil.rect.y), step, stencil.rect.size()});
  return {stencil, cv::Mat1f(cv::max(relief.nearest.depth, 0)) / step, stencil.inner_radius()};
}

std::vector<cv::Point> shared_pixels(const Cushion& one, const Cushion& other) {
  const Stencil shared = one.stencil & other.stencil;
  std::vector<cv::Point> pixels;
  if (shared.area > 0) cv::findNonZero(shared.mask, pixels);
  for (cv::Point& pixel : pixels) pixel += shared.rect.tl();
  return pixels;
}

bool is_one_of_a_pair(const FigurePart& part) {
  return part.anatomy >= Anatomy::kArm || part.twin != kNone ||
         std::ranges::any_of(words_of(part.name), [](const std::string& word) {
           return side_of(word) != 0 || among(word, " front near rear back far ");
         });
}

class DepthLayout {
 public:
  explicit DepthLayout(Figure& figure) : figure_(figure), step_(stencil_step(figure)) {
    cushions_.resize(figure.parts.size());
    parallel_for(count(cushions_), [&](int part) { cushions_[part] = cushion_of(figure, figure.parts[part]); });
    for (const int part : figure.top_down()) {
      if (!figure.parts[part].is_worn()) solids_.push_back(part);
    }
  }

  void run() {
    const Vec3 toward = figure_.views.front().heading.toward;
    for (const int part : std::span(solids_).subspan(1)) {
      const Cushion& parent = cushions_[figure_.parts[part].parent];
      cushions_[part].depth = parent.depth;
      cushions_[part].on_flank = parent.on_flank;
      measure_joint(part);
      if (in_profile() && !parent.on_flank && is_one_of_a_pair(figure_.parts[part])) put_on_flank(part);
    }
    // Outward from the trunk, so that it is the outer part that gives way.
    std::vector<int> outward = solids_;
    const int middle = order_of(solids_.front());
    std::ranges::stable_sort(
        outward, {}, [&](int part) { return std::pair(order_of(part) < middle, std::abs(order_of(part) - middle)); });
    for (int k = 1; k < count(outward); ++k) {
      for (const int other : std::span(outward).first(k)) keep_order(outward[k], other);
    }
    for (int index = 0; index < count(cushions_); ++index) {
      FigurePart& part = figure_.parts[index];
      const int body = part.is_worn() ? part.parent : index;
      const Vec3 shift = toward * step_ * cushions_[body].depth;
      // A part with a pose of its own, however slight, is inflated at the depth of its hinge and left there.
      part.pose =
          Eigen::Translation3f(0.01F * toward + (figure_.parts[body].form == Form::kSheet ? shift : Vec3::Zero()));
      part.hinge.point += shift;
      part.hinge.touches = false;
    }
  }

  /// Brings the end of a built part back to its parent. That goes by the distance from the joint, so it holds as the
  /// part turns.
  void lean_in(Part& built, const ArtView& view) const {
    int index = figure_.hinted_part(built.name);
    if (figure_.parts[index].is_worn()) index = figure_.parts[index].parent;
    const FigurePart& part = figure_.parts[index];
    if (part.parent == kNone) return;
    const Cushion& own = cushions_[index];
    const float apart = own.depth - cushions_[part.parent].depth;
    const float metres = step_ / view.pixels_per_metre;
    const float gap = metres * (apart - std::clamp(apart, -own.touching, own.touching));
    const FigureView& seen = figure_.views.front();
    const Vec2 pixel = seen.placement.to_canvas(seen.heading.project(part.hinge.point)) - view.origin;
    const Vec2 joint = Vec2(pixel.x(), -pixel.y()) / view.pixels_per_metre;
    const float reach = metres * std::min(own.length, 6 * own.radius);
    for (Alternate& alternate : built.alternates) {
      for (Vec3& point : alternate.meshes.front().surface.points) {
        point -= seen.heading.toward * gap * smoothstep(reach, 0, (seen.heading.project(point) - joint).norm());
      }
    }
  }

 private:
  [[nodiscard]] bool in_profile() const { return std::abs(figure_.views.front().heading.toward.x()) > 0.7F; }
  [[nodiscard]] int order_of(int part) const { return figure_.parts[part].drawings.front().order; }

  /// The two must meet at the joint, since the part will turn about that.
  void measure_joint(int index) {
    const FigurePart& part = figure_.parts[index];
    Cushion& own = cushions_[index];
    const Cushion& parent = cushions_[part.parent];
    const Vec2 joint = figure_.views.front().heading.project(part.hinge.point) / step_;
    float apart = 0;
    const std::vector<cv::Point> pixels = shared_pixels(own, parent);
    const auto distance = [&](const cv::Point& pixel) { return (Vec2(pixel.x, pixel.y) - joint).norm(); };
    const float nearest = pixels.empty() ? 0 : distance(std::ranges::min(pixels, {}, distance));
    for (const cv::Point& pixel : pixels) {
      if (distance(pixel) < nearest + 1.5F * own.radius)
        apart = std::max(apart, own.height_at(pixel) + parent.height_at(pixel));
    }
    own.touching = kFirmTouch * apart;
    for (const Vec2& point : own.stencil.points()) own.length = std::max(own.length, (point - joint).norm());
    own.leeway = own.touching + (is_one_of_a_pair(part) && !parent.on_flank ? kMostLean : kMostLean / 3) *
                                    std::min(own.length, 5 * own.radius);
  }

  void put_on_flank(int index) {
    const FigurePart& part = figure_.parts[index];
    Cushion& own = cushions_[index];
    const float body = cushions_[part.parent].radius;
    const float apart =
        std::min(part.anatomy == Anatomy::kArm ? body + own.radius : std::max(0.6F * body, kBesideTwin * own.radius),
                 own.leeway);
    own.depth += order_of(index) > order_of(part.twin == kNone ? part.parent : part.twin) ? apart : -apart;
    own.on_flank = true;
  }

  void keep_order(int part, int other) {
    const Cushion& own = cushions_[part];
    const Cushion& settled = cushions_[other];
    const std::vector<cv::Point> pixels = shared_pixels(own, settled);
    const float enough = in_profile() && !own.on_flank
                             ? kBuried * own.stencil.area
                             : kMuchOverlap * std::min(own.stencil.area, settled.stencil.area);
    const bool is_cloth = figure_.parts[part].form == Form::kSheet || figure_.parts[other].form == Form::kSheet;
    if (is_cloth || static_cast<float>(pixels.size()) < enough) return;
    const float way = order_of(part) > order_of(other) ? 1 : -1;
    const std::vector<float> shortfalls = mapped(pixels, [&](const cv::Point& pixel) {
      return way * (settled.depth + settled.height_at(pixel) - own.depth - own.height_at(pixel));
    });
    const float home = cushions_[figure_.parts[part].parent].depth;
    const float wanted = own.depth + way * std::max(quantile(shortfalls, kOnTop), 0.0F);
    shift(part, std::clamp(wanted, home - own.leeway, home + own.leeway) - own.depth);
  }

  /// With all that it carries.
  void shift(int part, float by) {
    cushions_[part].depth += by;
    for (const int limb : figure_.limbs_of(part)) shift(limb, by);
  }

  Figure& figure_;
  float step_;
  std::vector<Cushion> cushions_;
  std::vector<int> solids_;  ///< Each after its parent.
};

}  // namespace

Character build_in_depth(Figure figure, int triangles, const Progress& progress) {
  DepthLayout layout(figure);
  layout.run();
  // So that a profile's other side gets them too.
  for (FigurePart& part : figure.parts) {
    if (part.form == Form::kDecal) std::tie(part.anatomy, part.twin) = std::pair(Anatomy::kFace, kNone);
  }
  Character character = build_character(figure, {Method::kInflate, triangles}, progress);
  for (Part& part : character.parts) layout.lean_in(part, character.views.front());
  return character;
}

}  // namespace pegbar::builders
