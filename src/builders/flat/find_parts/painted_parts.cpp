#include <opencv2/imgproc.hpp>

#include "builders/flat/find_parts/anatomy.hpp"
#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders::parting {
namespace {

// Shares of the figure's area: a smaller patch is a spot, and a larger one a belly or a garment.
constexpr double kSmallestPaw = 0.001;
constexpr double kLargestPaw = 0.03;
// Levels within which two paints are one.
constexpr float kSamePaint = 28;

// And within which they are one cloth, in light and in shade.
constexpr float kSameCloth = 50;

/// An area of one paint.
struct Patch {
  Mask pixels;
  Vec2 centre;
  Vec4 colour;
  float radius = 0;
  bool on_outline = false;
};

std::vector<Patch> small_patches(const Tracing& tracing) {
  Mask plain = tracing.inside.clone();
  plain.forEach([&](uchar& pixel, const int* at) {
    if (tracing.line_at(middle_of({at[1], at[0]})) > 0.6F) pixel = 0;
  });
  cv::Mat1i labels;
  cv::Mat1i boxes;
  cv::Mat1d centres;
  const int patches = cv::connectedComponentsWithStats(plain, labels, boxes, centres, 4);
  const double whole = cv::countNonZero(tracing.inside);
  std::vector<Patch> found;
  for (int label = 1; label < patches; ++label) {
    const double area = boxes(label, cv::CC_STAT_AREA);
    if (area < kSmallestPaw / 2 * whole || area > kLargestPaw * whole) continue;
    Patch patch{labels == label, Vec2(centres(label, 0) + 0.5, centres(label, 1) + 0.5), Vec4::Zero()};
    const cv::Scalar mean = cv::mean(tracing.colours, patch.pixels);
    patch.colour = Eigen::Vector4d(mean.val).cast<float>();
    // The line round it is its own.
    cv::dilate(patch.pixels, patch.pixels, cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5}));
    patch.pixels &= tracing.inside;
    patch.radius = std::sqrt(static_cast<float>(cv::countNonZero(patch.pixels)) / kPi);
    patch.on_outline = tracing.depth_at(patch.centre) < 1.3F * patch.radius;
    found.push_back(std::move(patch));
  }
  return found;
}

Member limb_of(const Tracing& tracing, const Anatomy& anatomy, const Patch& paw, Kind kind) {
  const Vec2 aside(paw.centre.x() < anatomy.chest.at.x() ? -1 : 1, 0);
  const Vec2 out = kind == Kind::kLeg || !paw.on_outline ? Vec2::UnitY() : aside;
  const float reach = std::min(paw.radius, tracing.depth_at(paw.centre));
  const Way way = evened({{paw.centre - 1.5F * paw.radius * out, paw.radius}, {paw.centre + reach * out, 1}});
  return {.kind = kind, .way = way, .hidden = count(way) - 1, .own = paw.pixels};
}

/// Points just outside a leg, along the stretch where it lies over something.
std::vector<Vec2> flank_of(const Tracing& tracing, const Member& leg, float middle) {
  std::vector<Vec2> flank;
  for (int k = leg.hidden + cvRound(leg.way.front().radius); k < std::min(leg.inner, count(leg.way)); ++k) {
    const Ball& ball = leg.way[k];
    const Vec2 point = ball.at + Vec2(std::copysign(ball.radius + 5, ball.at.x() - middle), 0);
    if (tracing.depth_at(point) > 2) flank.push_back(point);
  }
  return flank;
}

/// The pixels that are painted as most of the points are.
Mask paint_at(const Tracing& tracing, const std::vector<Vec2>& points) {
  cv::Scalar colour;
  for (int channel = 0; channel < 4; ++channel) {
    colour[channel] =
        median(mapped(points, [&](const Vec2& at) -> float { return image::nearest(tracing.colours, at)[channel]; }));
  }
  Mask paint;
  cv::inRange(tracing.colours, colour - cv::Scalar::all(kSameCloth), colour + cv::Scalar::all(kSameCloth), paint);
  return paint;
}

float share_on(const Mask& mask, const std::vector<Vec2>& points) {
  const auto on = std::ranges::count_if(points, [&](const Vec2& point) { return image::nearest(mask, point) != 0; });
  return static_cast<float>(on) / static_cast<float>(std::max(1, count(points)));
}

}  // namespace

std::optional<Member> find_cape(const Tracing& tracing, const Anatomy& anatomy) {
  if (!anatomy.head || !anatomy.upright || anatomy.toward < 0.9F || anatomy.count_of(Kind::kLeg) != 2)
    return std::nullopt;
  std::vector<std::vector<Vec2>> flanks;
  std::vector<Vec2> body = mapped(anatomy.spine, &Ball::at);
  body.resize(body.size() * 3 / 4);
  std::vector<Vec2> legs;
  for (const Member& limb : anatomy.limbs) {
    if (limb.kind != Kind::kLeg) continue;
    flanks.push_back(flank_of(tracing, limb, anatomy.spine.back().at.x()));
    if (static_cast<float>(flanks.back().size()) < kShortestLimb) return std::nullopt;
    for (int k = limb.hidden; k < count(limb.way); ++k) legs.push_back(limb.way[k].at);
  }
  // A coat or a skirt is painted as the body is.
  const Mask paint = paint_at(tracing, flanks[0]) & ~anatomy.head->own;
  if (std::min(share_on(paint, flanks[0]), share_on(paint, flanks[1])) < 0.5F || share_on(paint, body) > 0.3F ||
      share_on(paint, legs) > 0.3F)
    return std::nullopt;

  // Its folds and its outline are its own, but a patch of its colour that does not reach the outline is not.
  Mask cloth;
  cv::morphologyEx(paint, cloth, cv::MORPH_CLOSE, cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5}));
  cv::morphologyEx(cloth, cloth, cv::MORPH_OPEN, cv::getStructuringElement(cv::MORPH_ELLIPSE, {3, 3}));
  std::vector<cv::Point> rim;
  cv::findNonZero(cloth & (tracing.depth < 4), rim);
  const float shoulders = anatomy.neck().y() + anatomy.chest.radius / 2;
  for (const cv::Point& pixel : rim) {
    if (cloth(pixel) == 255 && middle_of(pixel).y() > shoulders) cv::floodFill(cloth, pixel, 1);
  }
  cloth = cloth == 1;
  const cv::Rect box = cv::boundingRect(cloth);
  if (box.empty()) return std::nullopt;
  Mask hem;
  cv::dilate(cloth, hem, cv::getStructuringElement(cv::MORPH_ELLIPSE, {9, 9}));
  cloth |= hem & (tracing.depth < 4) & tracing.inside;
  const Way way = evened({{anatomy.neck(), 4}, {Vec2(box.x + box.width / 2, box.br().y), 4}});
  return Member{.kind = Kind::kCape, .way = way, .hidden = count(way) - 1, .own = cloth};
}

void find_paws(const Tracing& tracing, Anatomy& anatomy) {
  const bool legless = anatomy.count_of(Kind::kLeg) == 0;
  const bool armless = anatomy.count_of(Kind::kArm) == 0;
  if (!anatomy.upright || (!legless && (!armless || anatomy.head))) return;
  const std::vector<Patch> patches = small_patches(tracing);
  const auto is_foot = [&](const Patch& patch) {
    return patch.on_outline && patch.centre.y() > tracing.ground() - 0.12F * tracing.height();
  };
  std::vector<Patch> feet;
  std::ranges::copy_if(patches, std::back_inserter(feet), is_foot);
  if (feet.size() != 2 || image::colour_gap(feet[0].colour, feet[1].colour) > kSamePaint) return;
  if (legless) {
    for (const Patch& foot : feet) anatomy.limbs.push_back(limb_of(tracing, anatomy, foot, Kind::kLeg));
  }
  if (!armless) return;

  // Hands are painted as the feet are, about half way up.
  std::vector<Patch> hands;
  std::ranges::copy_if(patches, std::back_inserter(hands), [&](const Patch& patch) {
    const float drop = (patch.centre.y() - tracing.top()) / tracing.height();
    return drop > 0.4F && drop < 0.8F && (patch.on_outline || !anatomy.face_on()) &&
           image::colour_gap(patch.colour, feet[0].colour) < kSamePaint;
  });
  if (hands.size() > 2) return;
  for (const Patch& hand : hands) anatomy.limbs.push_back(limb_of(tracing, anatomy, hand, Kind::kArm));
}

}  // namespace pegbar::builders::parting
