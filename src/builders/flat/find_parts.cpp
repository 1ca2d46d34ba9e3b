#include "builders/flat/find_parts.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/flat/find_parts/anatomy.hpp"
#include "core/lists.hpp"

namespace pegbar::builders {
namespace parting {
namespace {

// A pixel's member is kept in a byte.
constexpr std::size_t kMostMembers = 250;

std::vector<Member> find_members(const Tracing& tracing, float yaw) {
  Anatomy anatomy{.forward = -std::sin(radians(yaw)), .toward = std::cos(radians(yaw))};
  find_head(tracing, anatomy);
  find_trunk(tracing, anatomy);
  sort_limbs(tracing, anatomy);
  find_inner_legs(tracing, anatomy);
  follow_limbs(tracing, anatomy);
  find_inner_arms(tracing, anatomy);
  find_paws(tracing, anatomy);
  return name_members(anatomy);
}

/// The share of a way that lies in another's balls.
float share_within(const Way& way, const Way& other) {
  const auto within = [&](const Ball& ball) {
    return std::ranges::any_of(other, [&](const Ball& its) { return (ball.at - its.at).norm() < its.radius + 3; });
  };
  return static_cast<float>(std::ranges::count_if(way, within)) / length_of(way);
}

/// Half the width of what is drawn round a point: as far as the nearest line on either side, and never past the
/// outline.
float radius_about(const Tracing& tracing, const Way& way) {
  float best = 0;
  float radius = girth_of(way);
  for (int tried = 3; static_cast<float>(tried) <= girth_of(way) + 1; ++tried) {
    float drawn = 0;
    for (std::size_t k = 4; k < way.size(); ++k) {
      const Vec2 normal = across((way[k].at - way[k - 4].at).normalized());
      const Vec2 side = static_cast<float>(tried) * normal;
      drawn += tracing.line_at(way[k].at + side, normal) + tracing.line_at(way[k].at - side, normal);
    }
    if (drawn <= 1.2F * best || drawn < 0.5F * length_of(way)) continue;
    best = drawn;
    radius = static_cast<float>(tried);
  }
  return std::max(radius, 1.0F);
}

/// Puts a part that the user drew, in the tracing's pixels, in the place of the one that has its name or lies there.
void mark(const Tracing& tracing, const FlatPart& part, std::vector<Member>& members) {
  const auto namesake = std::ranges::find(members, part.name, &Member::name);
  Member marked = namesake == members.end() ? Member{.name = part.name} : *namesake;
  if (namesake == members.end()) marked.order = std::ranges::max(mapped(members, &Member::order)) + 1;
  const Way found = marked.way;
  const Box2 page(Vec2::Zero(), middle_of(tracing.frame.br()));
  marked.line = part.line;
  marked.way =
      evened(mapped(part.line, [&](const Vec2& at) { return Ball{at.cwiseMax(page.min()).cwiseMin(page.max())}; }));
  for (Ball& ball : marked.way) ball.radius = tracing.depth_at(ball.at);
  if (marked.kind != Kind::kHead && marked.kind != Kind::kTrunk) {
    const float radius = part.radius > 0 ? part.radius : radius_about(tracing, marked.way);
    for (Ball& ball : marked.way) ball.radius = std::clamp(ball.radius, 1.0F, std::max(radius, 1.0F));
  }
  marked.hidden = 0;
  marked.inner = count(marked.way);
  if (!found.empty() && share_within(marked.way, found) < 0.5F) marked.own = Mask();
  for (Member& other : members) {
    const bool limb = other.kind != Kind::kUnknown && other.kind != Kind::kTrunk && other.kind != Kind::kHead;
    if (!limb || other.name == part.name || share_within(other.way, marked.way) < 0.6F) continue;
    marked.own = other.own;
    other.way.clear();
    other.kind = Kind::kUnknown;
  }
  if (marked.kind != Kind::kHead && marked.kind != Kind::kTrunk) marked.kind = Kind::kUnknown;
  if (namesake == members.end()) {
    const bool on_head = members.size() > 1 && members[1].kind == Kind::kHead && !members[1].own.empty() &&
                         members[1].own(pixel_under(marked.joint())) != 0 && !part.name.starts_with("arm");
    marked.parent = on_head ? 1 : 0;
    members.push_back(std::move(marked));
  } else {
    *namesake = std::move(marked);
  }
  std::erase_if(members, [](const Member& member) { return member.way.empty(); });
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

  std::vector<parting::Member> members = parting::find_members(tracing, yaw);
  for (FlatPart part : marked) {
    if (part.line.empty() || members.size() >= parting::kMostMembers) continue;
    for (Vec2& point : part.line) point = (point - origin) / scale;
    part.radius /= scale;
    parting::mark(tracing, part, members);
  }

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
