#include "builders/sheet/sides.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "builders/sheet/paint.hpp"
#include "builders/sheet/swaps.hpp"
#include "core/lists.hpp"
#include "core/math.hpp"

namespace pegbar::builders {
namespace {

constexpr float kEdgeOn = 0.3F;  // A sine or cosine under which a view tells nothing that way.

/// Two parts of one view. `one` is the left, until geometry has its say.
struct Twins {
  PartDraft* one = nullptr;
  PartDraft* other = nullptr;
  int limb = 0;  ///< The same for twins that are joined end to end.
};

bool is_plural(const LayerName& name) {
  return name.side() == 0 && comes_in_pairs(name) && std::ranges::any_of(name.words(), &NameWord::plural);
}

/// What the names of all the views say together.
struct Habits {
  explicit Habits(const std::vector<ViewDraft>& views) {
    std::vector<LayerName> names;
    for (const ViewDraft& view : views) {
      const std::vector<LayerName> own = mapped(view.parts, &PartDraft::name);
      names.insert(names.end(), own.begin(), own.end());
      prefixes.merge(shared_meanings(own, 0.6F));
    }
    std::erase_if(prefixes, [](const std::string& word) { return !LayerName(word).has(Sense::kOther); });
    has_arms = std::ranges::any_of(names, [](const LayerName& name) { return name.says(" arm forearm hand "); });
    for (const LayerName& name : names) {
      if (name.says(" 0 3 ") && comes_in_pairs(name)) series.insert(name.without({Sense::kNumber}).key());
    }
  }

  /// `front leg` is the near one on a biped, and a foreleg on a dog.
  [[nodiscard]] bool tells_twin(const NameWord& word, const LayerName& name) const {
    if (name.side() != 0) return word.sense == Sense::kSide;
    if (!comes_in_pairs(name)) return false;
    if (name.says(" near far ")) return among(word.meaning, " near far ");
    if (among(word.meaning, " front back ")) return has_arms || !is_limb(name.anatomy());
    return among(word.meaning, " 1 2 ") && !name.says(" front back ") &&
           !series.contains(name.without({Sense::kNumber}).key());
  }

  [[nodiscard]] LayerName sideless(const LayerName& name) const {
    return name.without([&](const NameWord& word) { return tells_twin(word, name); });
  }

  [[nodiscard]] std::string stem_of(const LayerName& name) const {
    const LayerName bare = sideless(name).without({Sense::kState});
    const LayerName own = bare.without(prefixes);
    return (own.is_blank() ? sideless(name) : own).key();
  }

  std::set<std::string> prefixes;  ///< Such as the character's name.
  std::set<std::string> series;    ///< Numbered past two, so that 1 and 2 are no pair.
  bool has_arms = false;
};

class SideFinder {
 public:
  SideFinder(ViewDraft& view, const Habits& habits)
      : parts_(view.parts),
        habits_(habits),
        frontal_(std::cos(radians(view.yaw.value_or(0)))),
        leftward_(std::sin(radians(view.yaw.value_or(0)))),
        whole_(extent_of(parts_)) {}

  /// `paired` are the stems that some view has two of.
  void divide_pairs(const std::set<std::string>& paired) {
    std::vector<PartDraft> parts;
    for (const PartDraft& part : parts_) {
      const bool alone = std::ranges::count(parts_, part.stem, &PartDraft::stem) == 1;
      const bool holds_both =
          alone && paired.contains(part.stem) && habits_.sideless(part.name).text() == part.name.text();
      const std::vector<PartDraft> pieces = holds_both ? pieces_of(part) : std::vector<PartDraft>{part};
      parts.insert(parts.end(), pieces.begin(), pieces.end());
    }
    parts_ = std::move(parts);
  }

  void find_sides(const std::set<std::string>& paired) {
    std::vector<Twins> all = find_twins();
    join_limbs(all);
    // If the artist's left is the picture's left, it is so throughout the view.
    float agreement = 0;
    for (const Twins& twins : all) agreement += static_cast<float>(twins.one->name.side()) * evidence(twins);
    const int habit = agreement < 0 ? -1 : 1;
    std::map<int, float> votes;
    for (const Twins& twins : all) {
      votes[twins.limb] += evidence(twins) + 0.4F * static_cast<float>(habit * twins.one->name.side());
    }
    std::map<std::string, int> ranks;
    for (const Twins& twins : all) {
      twins.one->side = votes[twins.limb] < 0 ? -1 : 1;
      twins.other->side = -twins.one->side;
      if (twins.one->name.is_blank()) twins.other->name = twins.one->name;
      // Of four legs with one name, each pair needs its own.
      const int rank = ranks[twins.one->name.is_blank() ? twins.one->name.key() : twins.one->stem]++;
      for (PartDraft* part : {twins.one, twins.other}) {
        if (rank > 0) part->name = LayerName(fmt::format("{} {}", part->name.text(), rank + 1));
        if (rank > 0 || part->name.is_blank()) part->stem = part->name.key();
      }
    }
    for (PartDraft& part : parts_) {
      if (part.side == 0) part.side = side_alone(part, paired.contains(part.stem), habit);
    }
    for (PartDraft& part : parts_) rename(part);
  }

  [[nodiscard]] std::vector<Twins> find_twins() const {
    std::vector<Twins> all;
    for (PartDraft& one : parts_) {
      for (PartDraft& other : parts_) {
        const auto is_taken = [&](const Twins& t) { return t.one == &one || t.other == &one || t.other == &other; };
        if (&one >= &other || !are_twins(one, other) || std::ranges::any_of(all, is_taken)) continue;
        all.push_back({&one, &other, count(all)});
      }
    }
    return all;
  }

 private:
  [[nodiscard]] std::vector<PartDraft> pieces_of(const PartDraft& part) const {
    const cv::Rect rect = part.cel.rect();
    if (const std::vector<Cel> halves = halves_of(part.cel); !halves.empty())
      return cut_in_two(part, halves[1].offset.x);
    // In profile the one hides the other.
    if (std::abs(frontal_) < kEdgeOn) return std::vector<PartDraft>(is_plural(part.name) ? 2 : 1, part);
    const float off_middle = std::abs(middle_of(rect) - axis()) / static_cast<float>(rect.width);
    const bool astride =
        off_middle < 0.15F && rect.width > 1 && (std::abs(leftward_) < kEdgeOn || 6 * rect.width > whole_.height);
    return astride ? cut_in_two(part, rect.x + rect.width / 2) : std::vector<PartDraft>{part};
  }

  [[nodiscard]] float axis() const {
    return middle_of(std::ranges::max_element(parts_, {}, [](const PartDraft& part) {
                       return std::pair(part.name.anatomy() == Anatomy::kTrunk, part.cel.pixels.total());
                     })->cel.rect());
  }

  /// Layers with no names of their own are twins if they mirror each other across the figure.
  [[nodiscard]] bool are_twins(const PartDraft& one, const PartDraft& other) const {
    const bool nameless = one.name.is_blank() && other.name.is_blank();
    if (!nameless && one.stem != other.stem) return false;
    if (!nameless && std::ranges::count(parts_, one.stem, &PartDraft::stem) == 2) return true;
    const cv::Rect a = one.cel.rect();
    const cv::Rect b = other.cel.rect();
    if (std::abs(frontal_) < 0.9F || 4 * std::abs(a.y - b.y) > a.height + 4 || size_ratio(a.area(), b.area()) < 0.6F)
      return false;
    const float apart = std::abs(middle_of(a) - middle_of(b));
    const float askew = std::abs(middle_of(a) + middle_of(b) - 2 * axis());
    return 2 * apart > static_cast<float>(a.width) && askew < 0.3F * apart &&
           mirror_likeness(one.cel, other.cel) > 0.6F;
  }

  /// Whether some third part lies between two in the stack, and on both.
  static bool is_parted(const PartDraft& one, const PartDraft& other) {
    return std::any_of(std::min(&one, &other) + 1, std::max(&one, &other), [&](const PartDraft& part) {
      return is_core(part.name.anatomy()) ||
             (part.name.is_blank() && part.cel.pixels.total() > 2 * one.cel.pixels.total());
    });
  }

  /// Up to about 1 if `one` is plainly the character's left, and down to -1 if its right.
  [[nodiscard]] float evidence(const Twins& twins) const {
    const cv::Rect a = twins.one->cel.rect();
    const cv::Rect b = twins.other->cel.rect();
    const float across =
        std::clamp(20 * (middle_of(a) - middle_of(b)) / static_cast<float>(whole_.height), -1.0F, 1.0F);
    const bool order_shows = is_parted(*twins.one, *twins.other) || share_in(a, b) > 0.3F;
    const float nearer = (twins.one > twins.other ? 1.0F : -1.0F) * (order_shows ? 0.7F : 0.1F);
    return (std::abs(frontal_) > kEdgeOn ? frontal_ * across : 0) +
           (std::abs(leftward_) > kEdgeOn ? leftward_ * nearer : 0);
  }

  /// A hand goes with the arm that it touches, even where the arms cross.
  static void join_limbs(std::vector<Twins>& all) {
    const auto touch = [](const PartDraft* a, const PartDraft* b) { return share_on(a->cel, b->cel) > 0; };
    const auto kind = [](const Twins& t) {
      const Anatomy anatomy = t.one->name.anatomy();
      return is_limb(anatomy) ? 1 + static_cast<int>(anatomy >= Anatomy::kLeg) : 0;
    };
    for (const Twins& a : all) {
      for (const Twins& b : all) {
        if (&a >= &b || a.limb == b.limb || kind(a) != kind(b)) continue;
        const int straight = static_cast<int>(touch(a.one, b.one)) + static_cast<int>(touch(a.other, b.other));
        const int crossed = static_cast<int>(touch(a.one, b.other)) + static_cast<int>(touch(a.other, b.one));
        if (straight == crossed || std::max(straight, crossed) < 2) continue;
        const int joined = b.limb;
        for (Twins& twins : all) {
          if (twins.limb != joined) continue;
          if (crossed > straight) std::swap(twins.one, twins.other);
          twins.limb = a.limb;
        }
      }
    }
  }

  /// For a part whose twin this view lacks.
  [[nodiscard]] int side_alone(const PartDraft& part, bool has_twin, int habit) const {
    const int named = part.name.side() * habit;
    if (!has_twin || !comes_in_pairs(part.name)) return named;
    if (std::abs(leftward_) < kEdgeOn) return (middle_of(part.cel.rect()) - axis()) * frontal_ < 0 ? -1 : 1;
    const int near = leftward_ > 0 ? 1 : -1;
    const auto on = [&](const PartDraft& core) {
      return is_core(core.name.anatomy()) && share_on(part.cel, core.cel) > 0.5F;
    };
    if (std::any_of(parts_.data(), &parts_[&part - parts_.data()], on)) return near;
    if (named != 0) return named;
    return part.name.says(" far back ") && habits_.sideless(part.name).text() != part.name.text() ? -near : near;
  }

  /// Numbered twins keep their names; `near`, `front` and `copy` would mean nothing from another side.
  void rename(PartDraft& part) const {
    if (part.side == 0) return;
    const auto twin = std::ranges::find_if(
        parts_, [&](const PartDraft& other) { return &other != &part && other.stem == part.stem; });
    const bool numbered =
        part.name.side() == 0 && twin != parts_.end() && names_twins(part.name.text(), twin->name.text());
    if (!numbered) part.name = (part.name.side() == 0 ? habits_.sideless(part.name) : part.name).on_side(part.side);
  }

  std::vector<PartDraft>& parts_;
  const Habits& habits_;
  float frontal_;
  float leftward_;
  cv::Rect whole_;
};

}  // namespace

void settle_sides(std::vector<ViewDraft>& views) {
  const Habits habits(views);
  std::set<std::string> paired;
  for (ViewDraft& view : views) {
    for (PartDraft& part : view.parts) part.stem = habits.stem_of(part.name);
    for (const PartDraft& part : view.parts) {
      const bool in_two = is_plural(part.name) && part.name.anatomy() != Anatomy::kFace && !halves_of(part.cel).empty();
      if (!part.name.is_blank() && (in_two || std::ranges::count(view.parts, part.stem, &PartDraft::stem) == 2))
        paired.insert(part.stem);
    }
  }
  for (ViewDraft& view : views) {
    SideFinder finder(view, habits);
    finder.divide_pairs(paired);
    finder.find_sides(paired);
  }
}

}  // namespace pegbar::builders
