#include <complex>

#include "builders/survey/corrections.hpp"

namespace pegbar::builders {
namespace {

using Point = std::complex<float>;

constexpr float kShortestBone = 0.1F;  // Of the joints' spread; a bone seen end on has no direction to speak of.

/// A joint in the earlier drawing, and in the present one.
struct Anchor {
  Point then;
  Point now;
};

Point point_of(const Vec2& pixel) {
  return {pixel.x(), pixel.y()};
}

/// The joints of a part, outward, that both have in a view.
std::vector<Anchor> line_of(const PartHints& then, const PartHints& now, const std::string& view) {
  std::vector<Anchor> line;
  const auto add = [&](const Marks& old_marks, const Marks& new_marks) {
    if (old_marks.contains(view) && new_marks.contains(view)) {
      line.push_back({point_of(old_marks.at(view)), point_of(new_marks.at(view))});
    }
  };
  add(then.joint, now.joint);
  for (std::size_t k = 0; k < then.bends.size() && then.bends.size() == now.bends.size(); ++k) {
    add(then.bends[k], now.bends[k]);
  }
  add(then.tip, now.tip);
  return line;
}

float spread_of(const std::vector<Anchor>& anchors, Point Anchor::* which) {
  const auto size = static_cast<float>(anchors.size());
  Point mean;
  for (const Anchor& anchor : anchors) mean += anchor.*which / size;
  float variance = 0;
  for (const Anchor& anchor : anchors) variance += std::norm(anchor.*which - mean) / size;
  return std::sqrt(variance);
}

Vec2 carried(const Vec2& pixel, const std::string& part, const std::string& view, const Hints& then, const Hints& now) {
  std::vector<Anchor> all;
  std::vector<Anchor> own;
  for (const auto& [name, old_part] : then.parts) {
    if (!now.parts.contains(name)) continue;
    const std::vector<Anchor> line = line_of(old_part, now.parts.at(name), view);
    all.insert(all.end(), line.begin(), line.end());
    if (name == part) own = line;
  }
  if (all.empty()) return pixel;
  const float spread = spread_of(all, &Anchor::then);
  Point turn = spread > 0 ? spread_of(all, &Anchor::now) / spread : 1;
  const std::vector<Anchor>& near = own.empty() ? all : own;
  const auto nearest = std::ranges::min_element(
      near, {}, [&](const Anchor& anchor) { return std::norm(anchor.then - point_of(pixel)); });
  if (own.size() > 1) {
    const Anchor& next = nearest + 1 == own.end() ? nearest[-1] : nearest[1];
    const Point old_bone = next.then - nearest->then;
    const Point new_bone = next.now - nearest->now;
    if (std::min(std::abs(old_bone), std::abs(new_bone) / turn.real()) > kShortestBone * spread) {
      turn = std::polar(turn.real(), std::arg(new_bone) - std::arg(old_bone));
    }
  }
  const Point moved = nearest->now + turn * (point_of(pixel) - nearest->then);
  return {moved.real(), moved.imag()};
}

}  // namespace

void carry_marks(Hints& corrections, const Hints& then, const Hints& now) {
  for (auto& entry : corrections.parts) {
    const auto carry = [&](Marks& marks) {
      for (auto& [view, pixel] : marks) pixel = carried(pixel, entry.first, view, then, now);
    };
    PartHints& part = entry.second;
    carry(part.joint);
    carry(part.tip);
    std::ranges::for_each(part.bends, carry);
    std::ranges::for_each(part.struck, carry);
    if (part.landmarks) std::ranges::for_each(*part.landmarks, carry);
  }
}

}  // namespace pegbar::builders
