#include <opencv2/imgproc.hpp>

#include "builders/flat/find_parts/neck.hpp"
#include "core/lists.hpp"
#include "image/fields.hpp"

namespace pegbar::builders::parting {
namespace {

// Of the head's radius. A shorter ear has nothing to bend, and stays part of the head.
constexpr float kShortestEar = 0.85F;

/// Whether it is an ear or an antenna, rather than a snout, a brim or a second lobe of the head.
bool is_ear(const Way& way, const Ball& skull, const Anatomy& anatomy) {
  const Vec2 root = (way.front().at - skull.at).normalized();
  const Vec2 end = (way.back().at - skull.at).normalized();
  const float girth = girth_of(way) / skull.radius;
  if (length_of(way) < kShortestEar * skull.radius || girth > 0.55F || end.x() * anatomy.forward > 0.75F) return false;
  if (!anatomy.face_on()) return root.y() < -0.5F;
  return std::abs(root.x()) > 0.3F && root.y() < 0.3F && (std::min(root.y(), end.y()) < -0.5F || girth > 0.25F);
}

/// Of a head's stems, which are rooted in its skull.
std::vector<Member> ears_of(const Stems& stems, const Anatomy& anatomy) {
  const Ball& skull = stems[stems.root()];
  const Ball scalp{skull.at, 1.1F * skull.radius};
  const auto is_clear = [&](int knot) { return (stems[knot].at - scalp.at).norm() > scalp.radius; };
  std::vector<Member> ears;
  for (int knot = 0; knot < stems.size(); ++knot) {
    if (!is_clear(knot) || is_clear(stems[knot].parent)) continue;
    const Way way = stems.way(knot, stems[knot].tip);
    if (!is_ear(way, skull, anatomy)) continue;
    ears.push_back({.kind = Kind::kEar, .way = way, .own = stems.pixels_beyond(knot)});
    image::stamp(ears.back().own, scalp, 0);
  }
  std::ranges::stable_sort(ears, std::greater(), [](const Member& ear) { return ear.way.size(); });
  ears.resize(std::min<std::size_t>(ears.size(), 2));
  const bool paired = ears.size() == 2 && (ears[0].joint().x() < skull.at.x()) != (ears[1].joint().x() < skull.at.x());
  if (anatomy.face_on() ? !paired : !anatomy.in_profile() && ears.size() < 2) ears.clear();
  return ears;
}

/// The ball that fills a bump on the outline, if the bump is round and high up.
std::optional<Ball> ball_in(const Tracing& tracing, const Mask& bump, float largest) {
  constexpr float kHighest = 0.25F;  // Of the figure's height, from the top.
  std::vector<cv::Point> rim;
  cv::findNonZero(bump & (tracing.depth < 2), rim);
  cv::Point2f centre;
  float radius = 0;
  if (!rim.empty()) cv::minEnclosingCircle(rim, centre, radius);
  const Ball ball{Vec2(centre.x + 0.5F, centre.y + 0.5F), radius};
  const bool round = tracing.depth_at(ball.at) > 0.7F * radius && cv::countNonZero(bump) > 0.9 * square(radius);
  const bool high = ball.at.y() < tracing.top() + kHighest * tracing.height();
  return round && high && radius > kShortestLimb / 2 && radius < largest ? std::optional(ball) : std::nullopt;
}

}  // namespace

void find_round_ears(const Tracing& tracing, Anatomy& anatomy) {
  if (anatomy.head || !anatomy.upright || !anatomy.face_on() || anatomy.count_of(Kind::kEar) > 0) return;
  const float blunt = 0.6F * anatomy.chest.radius;
  cv::Mat1i labels;
  const int bumps = cv::connectedComponents(tracing.inside & ~image::swollen(tracing.depth > blunt, blunt + 2), labels);
  const Ball& crown = anatomy.spine.front();
  std::vector<Member> ears;
  for (int label = 1; label < bumps; ++label) {
    const std::optional<Ball> ball = ball_in(tracing, labels == label, blunt / 2);
    const auto holds_it = [&](const Member& limb) {
      return !limb.own.empty() && cv::countNonZero(limb.own & (labels == label)) > 0;
    };
    if (!ball || std::ranges::any_of(anatomy.limbs, holds_it)) continue;
    const Vec2 out = ball->radius * (ball->at - crown.at).normalized();
    Member ear{.kind = Kind::kEar,
               .way = evened({{ball->at - 0.6F * out, 0.4F * ball->radius}, *ball, {ball->at + 0.9F * out, 1}}),
               .own = labels == label};
    image::stamp(ear.own, {ball->at, 0.9F * ball->radius});
    ears.push_back(std::move(ear));
  }
  if (ears.size() == 2 && (ears[0].joint().x() < crown.at.x()) != (ears[1].joint().x() < crown.at.x()))
    anatomy.limbs.insert(anatomy.limbs.end(), ears.begin(), ears.end());
}

void find_head(const Tracing& tracing, Anatomy& anatomy) {
  const std::optional<NeckCut> cut = find_neck(tracing, anatomy);
  if (!cut) return;
  Mask pixels = Mask::zeros(tracing.inside.size());
  cv::fillPoly(pixels, std::vector{mapped(cut->outline, pixel_under)}, 255);
  pixels &= tracing.inside;
  if (cv::countNonZero(pixels) == cv::countNonZero(tracing.inside)) return;
  const cv::Mat1f depth = image::depth_within(pixels);
  const Stems stems(depth);
  const Ball& skull = stems[stems.root()];
  const Ball crown{skull.at + skull.radius * (skull.at - cut->neck.at).normalized(), 1};
  anatomy.clear_neck = cut->clear;
  anatomy.limbs = ears_of(stems, anatomy);
  anatomy.head = Member{.kind = Kind::kHead, .way = evened({cut->neck, skull, crown}), .own = pixels};
}

}  // namespace pegbar::builders::parting
