#include "builders/sheet/matching.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "builders/sheet/paint.hpp"
#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "image/sampling.hpp"
#include "model/character.hpp"

namespace pegbar::builders {
namespace {

// How far two drawings of one part may differ.
constexpr float kHeightTolerance = 0.3F;  // Of the part's own height, top and bottom together.
constexpr float kColourTolerance = 60;    // Levels, in the mean.

/// A drawing, with what a turn leaves the same and where it is across its view, in heights of the whole view.
struct Sight {
  Sight(const PartDraft& draft, const ViewDraft& view, const cv::Rect& whole)
      : part(&draft),
        yaw(view.yaw.value_or(0)),
        colour(Eigen::Vector4d(cv::mean(draft.cel.pixels, image::alpha_of(draft.cel.pixels)).val).cast<float>()),
        rows(Vec2(draft.cel.offset.y - whole.y, draft.cel.rect().br().y - whole.y) / whole.height),
        across((middle_of(draft.cel.rect()) - middle_of(whole)) / static_cast<float>(whole.height)),
        depth(static_cast<float>(&draft - view.parts.data()) / static_cast<float>(view.parts.size()) - 0.5F),
        nameless(draft.name.without({Sense::kSide}).is_blank()) {}

  const PartDraft* part;
  float yaw;
  Vec4 colour;
  Vec2 rows;
  float across;
  float depth;  ///< Its place in the stack, from -0.5 at the back.
  bool nameless;
};

/// Under 1 for two drawings that could be one part.
float unlikeness(const Sight& a, const Sight& b) {
  const float alike = std::cos(radians(b.yaw - a.yaw));
  const float rows = (a.rows - b.rows).lpNorm<1>() / (kHeightTolerance * (a.rows.y() - a.rows.x()) + 0.02F);
  const float colour = image::colour_gap(a.colour, b.colour) / kColourTolerance;
  // What lies to the right comes nearer as the view turns that way, which tells twins apart in profile.
  const float nearing =
      std::sin(radians(b.yaw - a.yaw)) * std::copysign(std::min(1.0F, 30 * std::abs(a.across)), a.across);
  return std::max(rows, colour) + 0.5F * std::abs(alike) * std::abs(alike * a.across - b.across) -
         0.2F * nearing * b.depth;
}

bool could_be_one(const Sight& one, const Sight& other) {
  if (one.part->side * other.part->side < 0) return false;
  const Anatomy a = one.part->name.anatomy();
  const Anatomy b = other.part->name.anatomy();
  // `Layer 3` could be anything. Each view has its own features of the face.
  if (one.nameless || other.nameless) return true;
  return a != Anatomy::kFace && b != Anatomy::kFace && (a == b || a == Anatomy::kUnknown || b == Anatomy::kUnknown);
}

class Matcher {
 public:
  explicit Matcher(ModelSheet& sheet) : sheet_(sheet) {}

  void add(const ViewDraft& view) {
    const cv::Rect whole = extent_of(view.parts);
    const std::vector<Sight> sights =
        mapped(view.parts, [&](const PartDraft& part) { return Sight(part, view, whole); });
    std::vector<int> parts(sights.size(), kNone);
    match_by_name(sights, parts);
    if (!view.is_extra) {
      unmix(sights, parts);
      match_by_look(sights, parts);
    }
    SheetView& added =
        sheet_.views.emplace_back(SheetView{view.name, view.yaw.value_or(0), view.canvas, {}, "", view.page});
    if (view.source != view.name) added.source = view.source;
    for (int k = 0; k < count(sights); ++k) {
      if (parts[k] == kNone) parts[k] = new_part(view.parts[k].name.text());
      seen_[parts[k]].push_back(sights[k]);
      added.drawings.push_back(drawing_of(view.parts[k], parts[k]));
    }
  }

 private:
  static bool is_taken(const std::vector<int>& parts, int part) { return std::ranges::contains(parts, part); }

  [[nodiscard]] float cost(int part, const Sight& sight) const {
    float least = std::numeric_limits<float>::max();
    for (const Sight& seen : seen_[part]) {
      if (seen.part->side * sight.part->side < 0) return std::numeric_limits<float>::max();
      if (could_be_one(seen, sight)) least = std::min(least, unlikeness(seen, sight));
    }
    return least;
  }

  /// Takes pairs of a drawing and a part, the cheapest first.
  static void take(std::vector<std::tuple<float, int, int>> pairs, std::vector<int>& parts) {
    std::ranges::sort(pairs);
    for (const auto& [cost, k, part] : pairs) {
      if (parts[k] == kNone && !is_taken(parts, part)) parts[k] = part;
    }
  }

  void match_by_name(const std::vector<Sight>& sights, std::vector<int>& parts) const {
    std::vector<std::tuple<float, int, int>> pairs;
    for (int k = 0; k < count(sights); ++k) {
      const PartDraft& draft = *sights[k].part;
      for (int part = 0; part < count(seen_) && !sights[k].nameless; ++part) {
        const auto same = [&](const Sight& seen) {
          return seen.part->stem == draft.stem && seen.part->side == draft.side;
        };
        if (std::ranges::any_of(seen_[part], same)) pairs.emplace_back(cost(part, sights[k]), k, part);
      }
    }
    take(pairs, parts);
  }

  /// Where two drawings each plainly look like the part that the other is named for, the names were mixed up.
  void unmix(const std::vector<Sight>& sights, std::vector<int>& parts) const {
    for (int a = 0; a < count(sights); ++a) {
      for (int b = 0; b < a && parts[a] != kNone; ++b) {
        if (parts[b] == kNone || sights[a].part->side != sights[b].part->side) continue;
        const auto look = [&](int part, int k) { return unlikeness(seen_[parts[part]].front(), sights[k]); };
        if (std::max(look(a, b), look(b, a)) < 0.6F && std::min(look(a, a), look(b, b)) > 1.5F)
          std::swap(parts[a], parts[b]);
      }
    }
  }

  /// Without this, one renamed layer would grow a second torso. A layer with no name has no other claim, so it may
  /// be a poorer likeness.
  void match_by_look(const std::vector<Sight>& sights, std::vector<int>& parts) const {
    std::vector<std::tuple<float, int, int>> pairs;
    for (int k = 0; k < count(sights); ++k) {
      for (int part = 0; part < count(seen_) && parts[k] == kNone; ++part) {
        if (is_taken(parts, part)) continue;
        const bool nameless = sights[k].nameless || seen_[part].front().nameless;
        if (const float unlike = cost(part, sights[k]); unlike < (nameless ? 2.0F : 1.0F))
          pairs.emplace_back(unlike, k, part);
      }
    }
    take(pairs, parts);
  }

  int new_part(const std::string& spelling) {
    if (count(seen_) == limits::kParts) throw InputError("has over {} parts, the limit; merge some", limits::kParts);
    const std::string base = spelling.empty() ? "unnamed" : spelling;
    std::string name = base;
    for (int number = 2; lists(sheet_.parts, name); ++number) name = fmt::format("{} {}", base, number);
    sheet_.parts.push_back(name);
    seen_.emplace_back();
    return count(seen_) - 1;
  }

  /// Every view shows the same drawing of a part, whichever the artist left visible in each.
  SheetDrawing drawing_of(const PartDraft& draft, int part) {
    SheetDrawing drawing{part, draft.cel, draft.alternates};
    if (draft.alternates.empty()) return drawing;
    const std::string own = draft.shown.empty() ? sheet_.parts[part] : draft.shown;
    const std::string& shown = sheet_.shown.emplace(sheet_.parts[part], own).first->second;
    for (NamedCel& alternate : drawing.alternates) {
      if (name_key(alternate.name) == name_key(shown)) {
        std::swap(alternate.cel, drawing.cel);
        alternate.name = name_key(own) == name_key(shown) ? own + " 2" : own;
      }
      alternate.name =
          spellings_.emplace(std::pair(part, LayerName(alternate.name).key()), alternate.name).first->second;
    }
    return drawing;
  }

  ModelSheet& sheet_;
  std::vector<std::vector<Sight>> seen_;  ///< By part.
  std::map<std::pair<int, std::string>, std::string> spellings_;
};

}  // namespace

void match_parts(const std::vector<ViewDraft>& views, ModelSheet& sheet) {
  Matcher matcher(sheet);
  for (const ViewDraft& view : views) matcher.add(view);
}

}  // namespace pegbar::builders
