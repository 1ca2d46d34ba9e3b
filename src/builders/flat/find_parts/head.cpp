#include "builders/flat/find_parts/anatomy.hpp"

namespace pegbar::builders::parting {
namespace {

// A neck that scores less is a waver in the outline.
constexpr float kLeastNeck = 0.035F;
// Of the head's radius. A shorter ear has nothing to bend, and stays part of the head.
constexpr float kShortestEar = 0.85F;

/// Judges each knot as a neck, with the head beyond it. The stems are rooted on the ground.
class Necks {
 public:
  Necks(const Tracing& tracing, const Stems& stems, const Anatomy& anatomy)
      : tracing_(tracing), stems_(stems), anatomy_(anatomy), bodies_(stems.size()), scores_(stems.size()) {
    const std::vector<int> knots = stems.beyond(stems.root());
    for (const int knot : knots) {
      const int parent = stems[knot].parent;
      bodies_[knot] = std::max(stems[knot].radius, parent == kNone ? 0 : bodies_[parent]);
      centre_ += stems[knot].at * stems[knot].area / stems[stems.root()].area_beyond;
    }
    for (const int knot : knots) scores_[knot] = score(knot);
  }

  /// A waist is narrow too, so a fair neck beyond the best one is taken instead.
  [[nodiscard]] int best() const {
    const int first = static_cast<int>(std::ranges::max_element(scores_) - scores_.begin());
    if (scores_[first] < kLeastNeck) return kNone;
    int neck = first;
    float least = std::max(kLeastNeck, 0.45F * scores_[first]);
    std::vector<float> widest(scores_.size());
    for (const int knot : stems_.beyond(first)) {
      widest[knot] = std::max(stems_[knot].radius, widest[stems_[knot].parent]);
      if (scores_[knot] < least || widest[knot] < 1.2F * std::max(stems_[knot].radius, stems_[first].radius)) continue;
      neck = knot;
      least = scores_[knot];
    }
    return neck;
  }

 private:
  [[nodiscard]] float score(int knot) const {
    const Stems::Knot& neck = stems_[knot];
    const Ball& skull = stems_[neck.fattest];
    if (neck.parent == kNone || neck.lowest > tracing_.ground() - 0.1F * tracing_.height()) return 0;
    const float share = neck.area_beyond / stems_[stems_.root()].area_beyond;
    const float sized = smoothstep(0.02F, 0.07F, share) * smoothstep(0.88F, 0.7F, share) *
                        smoothstep(0.2F, 0.45F, skull.radius / bodies_[knot]);
    const float fill = kPi * square(skull.radius) / neck.area_beyond;
    const float round = smoothstep(0.1F, 0.6F, fill) * smoothstep(1.5F, 1.1F, fill);
    // A beast's neck is as thick as its head, but from the side it stands out of the body.
    const float stalk = 0.1F * std::abs(anatomy_.forward) * smoothstep(0.95F, 0.75F, neck.radius / bodies_[knot]) *
                        smoothstep(0.9F, 0.65F, fill) * smoothstep(0.3F, 0.15F, share);
    const float pinch = (1 - neck.radius / skull.radius) * smoothstep(0.9F, 1.1F, bodies_[knot] / neck.radius);
    return (std::sqrt(pinch + 0.01F) - 0.1F + stalk) * sized * round * placed(neck, skull);
  }

  /// A head is high up, and over the body or before it.
  [[nodiscard]] float placed(const Ball& neck, const Ball& skull) const {
    const float drop = (skull.at.y() - skull.radius - tracing_.top()) / tracing_.height();
    const float aside = (skull.at.x() - centre_.x()) / kSize;
    const float ahead = aside * anatomy_.forward;
    const float central = anatomy_.face_on() ? 0.4F + 0.6F * smoothstep(0.25F, 0.1F, std::abs(aside)) : 1;
    return smoothstep(0.55F, 0.2F, drop) * central * smoothstep(-0.15F, -0.04F, ahead) *
           smoothstep(-1, -0.3F, (neck.at.y() - skull.at.y()) / skull.radius);
  }

  const Tracing& tracing_;
  const Stems& stems_;
  const Anatomy& anatomy_;
  Vec2 centre_ = Vec2::Zero();
  std::vector<float> bodies_;  ///< By knot, the greatest radius between it and the ground.
  std::vector<float> scores_;
};

/// Long things that stand out of the top or the sides of the head.
std::vector<Member> ears_of(const Stems& stems, int neck, const Anatomy& anatomy) {
  const Ball& skull = stems[stems[neck].fattest];
  std::vector<Member> ears;
  const auto is_clear = [&](int knot) { return (stems[knot].at - skull.at).norm() > 1.1F * skull.radius; };
  for (const int knot : stems.beyond(stems[neck].fattest)) {
    if (!is_clear(knot) || is_clear(stems[knot].parent) || stems[knot].reach < kShortestEar * skull.radius) continue;
    const Way way = stems.way(knot, stems[knot].tip);
    const Vec2 out = (way.front().at - skull.at).normalized();
    const bool placed = anatomy.face_on() ? std::abs(out.x()) > 0.3F && out.y() < 0.3F : out.y() < -0.5F;
    if (!placed || girth_of(way) > 0.55F * skull.radius) continue;
    ears.push_back({.kind = Kind::kEar, .way = way, .own = stems.pixels_beyond(knot)});
    image::stamp(ears.back().own, {skull.at, 1.1F * skull.radius}, 0);
  }
  std::ranges::stable_sort(ears, std::greater(), [](const Member& ear) { return ear.way.size(); });
  ears.resize(std::min<std::size_t>(ears.size(), 2));
  const bool paired = ears.size() == 2 && (ears[0].joint().x() < skull.at.x()) != (ears[1].joint().x() < skull.at.x());
  if (anatomy.face_on() && !paired) ears.clear();
  return ears;
}

}  // namespace

void find_head(const Tracing& tracing, Stems& stems, Anatomy& anatomy) {
  const int deepest = stems.root();
  stems.root_at(std::ranges::max(stems.beyond(deepest), {}, [&](int knot) { return stems[knot].at.y(); }));
  const int neck = Necks(tracing, stems, anatomy).best();
  if (neck == kNone) return stems.root_at(deepest);

  const Ball& skull = stems[stems[neck].fattest];
  Way way = stems.way(neck, stems[neck].fattest);
  const Vec2 up = way.size() > 4 ? Vec2((skull.at - stems[neck].at).normalized())
                                 : Vec2((stems[stems[neck].tip].at - stems[neck].at).normalized());
  way.push_back({skull.at + skull.radius * up, 1});
  anatomy.limbs = ears_of(stems, neck, anatomy);
  anatomy.head = Member{.kind = Kind::kHead, .way = evened(way), .own = stems.lop(neck)};
  stems.root_at(stems[neck].parent);
}

}  // namespace pegbar::builders::parting
