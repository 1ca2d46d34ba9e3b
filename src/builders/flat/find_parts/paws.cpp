#include <opencv2/imgproc.hpp>

#include "builders/flat/find_parts/anatomy.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders::parting {
namespace {

// Shares of the figure's area: a smaller patch is a spot, and a larger one a belly or a garment.
constexpr double kSmallestPaw = 0.001;
constexpr double kLargestPaw = 0.03;
// Levels within which two paints are one.
constexpr float kSamePaint = 28;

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

}  // namespace

void find_paws(const Tracing& tracing, Anatomy& anatomy) {
  if (!anatomy.upright || anatomy.count_of(Kind::kLeg) > 0) return;
  const std::vector<Patch> patches = small_patches(tracing);
  const auto is_foot = [&](const Patch& patch) {
    return patch.on_outline && patch.centre.y() > tracing.ground() - 0.12F * tracing.height();
  };
  std::vector<Patch> feet;
  std::ranges::copy_if(patches, std::back_inserter(feet), is_foot);
  if (feet.size() != 2 || image::colour_gap(feet[0].colour, feet[1].colour) > kSamePaint) return;
  for (const Patch& foot : feet) anatomy.limbs.push_back(limb_of(tracing, anatomy, foot, Kind::kLeg));
  if (anatomy.count_of(Kind::kArm) > 0) return;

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
