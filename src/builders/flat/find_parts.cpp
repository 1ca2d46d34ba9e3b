#include "builders/flat/find_parts.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/flat/find_parts/marks.hpp"
#include "core/lists.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace parting {
namespace {

// Of a figure's area: more than the head of the chubbiest cartoon takes.
constexpr double kBust = 0.82;

/// What the silhouette alone says.
Anatomy read_outline(const Tracing& tracing, float yaw) {
  Anatomy headless{.forward = -std::sin(radians(yaw)), .toward = std::cos(radians(yaw))};
  Anatomy anatomy = headless;
  find_head(tracing, anatomy);
  find_trunk(tracing, anatomy);
  sort_limbs(tracing, anatomy);
  if (!anatomy.head || anatomy.clear_neck || !anatomy.face_on() || anatomy.count_of(Kind::kArm) > 1) return anatomy;

  // A doubtful head may have taken the arms with it.
  find_trunk(tracing, headless);
  sort_limbs(tracing, headless);
  const auto is_taken = [&](const Member& limb) {
    return limb.kind == Kind::kArm && image::nearest(anatomy.head->own, along(limb.way, 0.5F).at) != 0;
  };
  const bool armed = headless.upright && headless.count_of(Kind::kArm) > 1;
  return armed && std::ranges::any_of(headless.limbs, is_taken) ? headless : anatomy;
}

/// A head with no more under it than a neck or a beard.
bool is_bust(const Tracing& tracing, const Member& head, const Anatomy& anatomy) {
  return anatomy.count_of(Kind::kArm) == 0 && anatomy.count_of(Kind::kLeg) < 2 &&
         cv::countNonZero(head.own) > kBust * cv::countNonZero(tracing.inside);
}

Anatomy read_body(const Tracing& tracing, float yaw) {
  Anatomy anatomy = read_outline(tracing, yaw);
  if (anatomy.head && is_bust(tracing, *anatomy.head, anatomy)) {
    anatomy.spine = evened({anatomy.head->way.back(), anatomy.spine.back()});
    anatomy.head.reset();
    anatomy.limbs.clear();
    return anatomy;
  }
  find_inner_legs(tracing, anatomy);
  follow_limbs(tracing, anatomy);
  find_inner_arms(tracing, anatomy);
  find_paws(tracing, anatomy);
  find_round_ears(tracing, anatomy);
  return anatomy;
}

std::vector<Member> find_members(const Tracing& tracing, float yaw) {
  Anatomy anatomy = read_body(tracing, yaw);
  if (std::optional<Member> cape = find_cape(tracing, anatomy)) {
    // The body is plainer without it.
    const Tracing bare = without(tracing, cape->own);
    const Anatomy again = read_body(bare, yaw);
    if (again.head && again.count_of(Kind::kLeg) == 2 && again.count_of(Kind::kArm) <= 2 &&
        again.count_of(Kind::kArm) >= anatomy.count_of(Kind::kArm)) {
      anatomy = again;
      cape->own = tracing.inside & ~bare.inside;
    }
    anatomy.limbs.push_back(*cape);
  }
  return name_members(anatomy);
}

}  // namespace
}  // namespace parting

std::vector<FlatPart> find_parts(const Cel& figure, float yaw, const std::vector<FlatPart>& marked) {
  const cv::Rect painted = figure.empty() ? cv::Rect() : cv::boundingRect(image::alpha_of(figure.pixels));
  if (painted.empty()) return {};
  const Image pixels = figure.pixels(painted);
  const parting::Tracing tracing = parting::trace_figure(pixels);
  const float scale = static_cast<float>(std::max(painted.width, painted.height)) / parting::kSize;
  const cv::Point corner = figure.offset + painted.tl();
  const Vec2 origin = Vec2(corner.x, corner.y) - scale * Vec2(tracing.frame.x, tracing.frame.y);

  const std::vector<parting::Member> marks = mapped(marked, [&](const FlatPart& part) {
    const std::vector<Vec2> line = mapped(part.line, [&](const Vec2& point) { return Vec2((point - origin) / scale); });
    return parting::member_along(tracing, part.name, line, part.radius / scale);
  });
  const std::vector<parting::Member> members = parting::with_marks(tracing, parting::find_members(tracing, yaw), marks);

  const Mask labels = parting::share_pixels(tracing, members, pixels);
  const Mask shown = image::alpha_of(pixels) > 0;
  std::vector<FlatPart> parts;
  for (const parting::Member& member : members) {
    FlatPart part{.name = member.name,
                  .parent = member.parent,
                  .line = mapped(member.line, [&](const Vec2& point) { return Vec2(origin + scale * point); }),
                  .radius = scale * std::max(member.way.front().radius, 1.0F),
                  .order = member.order,
                  .visible = Mask::zeros(figure.pixels.size())};
    cv::bitwise_and(labels == count(parts), shown, part.visible(painted));
    parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace pegbar::builders
