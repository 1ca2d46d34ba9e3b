#include "builders/flat/find_parts/marks.hpp"

#include <opencv2/imgproc.hpp>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/words.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders::parting {
namespace {

// A pixel's member is kept in a byte.
constexpr int kMostMembers = 250;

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

bool is_limb(const Member& member) {
  return member.kind != Kind::kTrunk && member.kind != Kind::kHead;
}

/// All that lies past a marked neck and is joined to the head's line, but for the limbs.
Mask head_pixels(const Tracing& tracing, const Member& head, const std::vector<Member>& found) {
  const Vec2 up = head.tip() - head.joint();
  Mask pixels = tracing.inside.clone();
  pixels.forEach([&](uchar& pixel, const int* at) {
    if ((middle_of({at[1], at[0]}) - head.joint()).dot(up) < 0) pixel = 0;
  });
  for (const Member& limb : found) {
    if (limb.kind == Kind::kArm && !limb.own.empty()) pixels.setTo(0, limb.own);
  }
  for (const Ball& ball : head.way) {
    if (pixels(pixel_under(ball.at)) == 255) cv::floodFill(pixels, pixel_under(ball.at), 1);
  }
  return pixels == 1;
}

/// Gives a mark the fingers and other pixels of a limb that it lies along, from its own joint on.
void inherit(Member& mark, const Member& limb) {
  mark.order = limb.order;
  mark.own = limb.own.clone();
  if (mark.own.empty()) return;
  const auto joint =
      std::ranges::min_element(limb.way, {}, [&](const Ball& ball) { return (ball.at - mark.joint()).norm(); });
  for (auto ball = limb.way.begin(); ball != joint; ++ball) {
    const float radius = 1.3F * ball->radius + 2;
    if (static_cast<float>(joint - ball) > radius) image::stamp(mark.own, {ball->at, radius}, 0);
  }
  // A leg that went under the trunk still does.
  const int shown = limb.hidden - static_cast<int>(joint - limb.way.begin());
  if (limb.hidden > 0)
    mark.hidden = std::clamp(shown + cvRound((joint->at - mark.joint()).norm()), 0, count(mark.way) - 1);
}

/// Of those before it: a limb that its joint is well along, or the head, or the trunk.
int parent_of(const std::vector<Member>& members, int child) {
  const Member& part = members[child];
  const std::vector<std::string> words = words_of(part.name);
  if (!words.empty() && among(words.front(), " head arm leg tail wing cape ")) return 0;
  for (int k = child - 1; k > 0; --k) {
    const Member& other = members[k];
    if (other.kind == Kind::kHead)
      return part.kind == Kind::kEar || image::nearest(other.own, part.joint()) != 0 ? k : 0;
    const Way outer(other.way.begin() + count(other.way) / 4, other.way.end());
    if (part.kind == Kind::kUnknown && other.kind != Kind::kCape && share_within({part.way.front()}, outer) > 0)
      return k;
  }
  return 0;
}

/// Takes out of `kept` what the mark replaces.
Member settled(const Tracing& tracing, Member mark, const std::vector<Member>& found, std::vector<Member>& kept) {
  mark.order = std::ranges::max(mapped(found, &Member::order)) + 1;
  if (mark.kind == Kind::kHead) mark.own = head_pixels(tracing, mark, found);
  for (const Member& other : found) {
    const bool namesake = other.name == mark.name;
    const bool along_it = is_limb(mark) && is_limb(other) &&
                          (namesake ? share_within(mark.way, other.way) > 0.5F
                                    : other.kind != Kind::kCape && share_within(other.way, mark.way) > 0.6F);
    if (along_it) inherit(mark, other);
    if (namesake && !is_limb(mark)) mark.order = other.order;
    if (namesake || along_it) std::erase_if(kept, [&](const Member& member) { return member.name == other.name; });
  }
  return mark;
}

}  // namespace

Member member_along(const Tracing& tracing, const std::string& name, const std::vector<Vec2>& line, float radius) {
  if (line.empty()) throw InputError("the part '{}' has no marks; give its joint and its tip", name);
  Member member{.name = name, .line = line};
  if (name == "torso") member.kind = Kind::kTrunk;
  if (name == "head") member.kind = Kind::kHead;
  member.way = evened(mapped(line, [&](const Vec2& at) {
    return Ball{
        {image::clamped_to(tracing.inside.cols - 1, at.x()), image::clamped_to(tracing.inside.rows - 1, at.y())}};
  }));
  for (Ball& ball : member.way) ball.radius = std::max(1.0F, tracing.depth_at(ball.at));
  member.inner = count(member.way);
  if (!is_limb(member)) return member;
  const float widest = radius > 0 ? radius : radius_about(tracing, member.way);
  for (Ball& ball : member.way) ball.radius = std::min(ball.radius, widest);
  return member;
}

std::vector<Member> with_marks(const Tracing& tracing, const std::vector<Member>& found,
                               const std::vector<Member>& marks) {
  if (marks.empty()) return found;
  if (count(found) + count(marks) > kMostMembers)
    throw InputError("the hints mark {} parts of a flat figure, which can have {} in all", marks.size(), kMostMembers);
  std::vector<Member> members = found;
  const std::vector<Member> added =
      mapped(marks, [&](const Member& mark) { return settled(tracing, mark, found, members); });
  members.insert(members.end(), added.begin(), added.end());
  std::ranges::stable_sort(
      members, {}, [](const Member& member) { return std::pair(is_limb(member), member.kind != Kind::kTrunk); });
  members.front().parent = kNone;
  for (int k = 1; k < count(members); ++k) members[k].parent = parent_of(members, k);
  return members;
}

}  // namespace pegbar::builders::parting
