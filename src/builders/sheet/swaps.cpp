#include "builders/sheet/swaps.hpp"

#include <algorithm>
#include <map>

#include "builders/sheet/paint.hpp"
#include "core/lists.hpp"
#include "core/math.hpp"

namespace pegbar::builders {
namespace {

constexpr float kSamePlace = 0.3F;  // Of the smaller box. A fist and an open hand share little more than the wrist.

float place_fit(const Cel& one, const Cel& other) {
  return std::max(share_in(one.rect(), other.rect()), share_in(other.rect(), one.rect()));
}

/// What a name is a drawing of: `mouth` for `mouth_oo` and `lips`, `eye` for `blink`, `hand` for `fist`.
std::string subject_of(const LayerName& name) {
  if (name.says(" mouth lip viseme phoneme lipsync ")) return "mouth";
  if (name.says(" brow ")) return "brow";
  if (name.says(" eye lid blink wink ")) return "eye";
  if (name.anatomy() == Anatomy::kHand) return "hand";
  const Anatomy anatomy = name.anatomy();
  const auto noun = std::ranges::find(name.words(), anatomy, &NameWord::anatomy);
  if (anatomy != Anatomy::kUnknown) return noun->meaning;
  return name.says(" smile grin frown pout ") ? "mouth"
                                              : name.without({Sense::kState, Sense::kSide, Sense::kNumber}).key();
}

/// The words of one name that another lacks.
LayerName beyond(const LayerName& name, const LayerName& other) {
  const std::vector<std::string> meanings = mapped(other.words(), &NameWord::meaning);
  return name.without([&](const NameWord& word) {
    return (word.sense == Sense::kSide && !name.says(" mouth ")) ||
           (word.sense != Sense::kState && std::ranges::contains(meanings, word.meaning));
  });
}

/// Whether a word of a part's name tells which drawing of it this is.
bool tells_state(const LayerName& name, const NameWord& word) {
  return word.sense == Sense::kState || (name.says(" mouth ") && name.spells_a_sound(word));
}

std::string state_of(const Leaf& leaf) {
  if (!leaf.state.text().empty()) return leaf.state.key();
  return leaf.name
      .without([&](const NameWord& word) { return !tells_state(leaf.name, word) && word.meaning != "fist"; })
      .key();
}

/// Loose files cannot be hidden, so of two for one place on the body any word that differs names a state.
void name_file_states(std::vector<Leaf>& leaves, const std::vector<std::string>& subjects) {
  const std::vector<Leaf> before = leaves;
  for (int k = 0; k < count(leaves); ++k) {
    for (int other = 0; other < count(leaves) && leaves[k].is_file && among(subjects[k], " mouth eye brow hand head ");
         ++other) {
      const Leaf& one = before[k];
      if (other == k || subjects[other] != subjects[k] || !one.state.text().empty()) continue;
      const LayerName extra = beyond(one.name, before[other].name);
      const bool is_piece =
          extra.says(" white inside tooth tongue nose ") || !extra.has(Sense::kOther) || extra.has(Sense::kPart);
      const float overlap = std::min(share_in(one.cel.rect(), before[other].cel.rect()),
                                     share_in(before[other].cel.rect(), one.cel.rect()));
      if (is_piece || overlap < kSamePlace) continue;
      const std::vector<std::string> meanings = mapped(extra.words(), &NameWord::meaning);
      leaves[k].state = extra;
      leaves[k].name = one.name.without(std::set(meanings.begin(), meanings.end()));
    }
  }
}

bool is_plain(const std::string& state) {
  return state.empty() || state == "default";
}

bool are_variants(const Leaf& one, const Leaf& other, const std::string& subject) {
  if (one.name.side() * other.name.side() < 0 && subject != "mouth") return false;
  const float fit = place_fit(one.cel, other.cel);
  return fit > kSamePlace || (fit == 0 && subject == "mouth");
}

bool is_same_paint(const Cel& one, const Cel& other) {
  return one.pixels.size() == other.pixels.size() && cv::norm(one.pixels, other.pixels, cv::NORM_INF) == 0;
}

/// The hidden leaves that make one drawing, such as its line and its colour, as one.
std::vector<Leaf> hidden_drawings(const std::vector<Leaf>& leaves) {
  std::vector<Leaf> drawings;
  for (const Leaf& leaf : leaves) {
    if (!leaf.hidden) continue;
    const auto same = std::ranges::find_if(drawings, [&](const Leaf& drawing) {
      const bool coats = leaf.coat != drawing.coat || (leaf.joins && leaf.group == drawing.group);
      return coats && drawing.name.text() == leaf.name.text() && drawing.state.text() == leaf.state.text();
    });
    if (same == drawings.end()) {
      drawings.push_back(leaf);
    } else {
      same->cel = image::composite(same->cel, leaf.cel, leaf.blend);
    }
  }
  return drawings;
}

class Swapper {
 public:
  explicit Swapper(std::vector<PartDraft>& parts)
      : parts_(parts), subjects_(mapped(parts, [](const PartDraft& part) { return subject_of(part.name); })) {}

  /// Null if it found a part, and otherwise why not.
  const char* add(const Leaf& leaf) {
    const bool hinted = leaf.group < 0 && !leaf.state.text().empty();
    const bool is_coat = leaf.state.text().empty() && (leaf.name.is_blank() || leaf.coat == Sense::kShade);
    const std::vector<PartDraft*> hosts = is_coat ? std::vector<PartDraft*>() : hosts_of(leaf, hinted);
    if (hosts.empty()) return "it is hidden";
    PartDraft& host = *hosts.front();
    LayerName state = hinted ? leaf.state : beyond(leaf.state.text().empty() ? leaf.name : leaf.state, host.name);
    if (state.text().empty()) state = leaf.state;
    const bool swaps_often = host.name.anatomy() == Anatomy::kFace || host.name.anatomy() == Anatomy::kHand ||
                             host.name.anatomy() == Anatomy::kHead;
    const bool unexplained = state.text().empty() || (!swaps_often && !state.has(Sense::kState));
    if (!hinted && (unexplained || is_same_paint(leaf.cel, host.cel)))
      return "it is hidden, and seems an earlier version";
    const std::vector<Cel> halves = hosts.size() > 1 ? halves_of(leaf.cel) : std::vector<Cel>();
    if (halves.empty()) {
      keep(host, state.text(), leaf.cel);
      return nullptr;
    }
    // One blink for two eyes.
    const bool in_order = hosts[0]->cel.offset.x < hosts[1]->cel.offset.x;
    for (const int k : {0, 1}) keep(*hosts[k], state.text(), halves[in_order ? k : 1 - k]);
    return nullptr;
  }

 private:
  /// The likeliest first.
  std::vector<PartDraft*> hosts_of(const Leaf& leaf, bool hinted) {
    const std::string subject = subject_of(leaf.name);
    const std::string key = leaf.name.key();
    std::vector<std::pair<float, PartDraft*>> fits;
    for (int k = 0; k < count(parts_); ++k) {
      PartDraft& part = parts_[k];
      const bool namesake = part.name.key() == key;
      const float fit = place_fit(leaf.cel, part.cel);
      const bool related = subjects_[k] == subject || (subject == "eye" && subjects_[k] == "face");
      if (hinted ? !namesake : !related || (fit < kSamePlace && subject != "mouth")) continue;
      const bool same_side = leaf.name.side() != 0 && leaf.name.side() == part.name.side();
      fits.emplace_back(
          -fit - size_ratio(painted_area(leaf.cel), painted_area(part.cel)) - (namesake || same_side ? 2.0F : 0.0F),
          &part);
    }
    std::ranges::sort(fits);
    if (fits.size() > 1 &&
        (leaf.name.side() != 0 || !(fits[0].second->cel.rect() & fits[1].second->cel.rect()).empty()))
      fits.resize(1);
    return mapped(fits, &std::pair<float, PartDraft*>::second);
  }

  static void keep(PartDraft& host, std::string name, Cel cel) {
    const cv::Rect place = host.cel.rect();
    // A chart is often laid out beside the figure.
    if ((cel.rect() & place).empty() && subject_of(host.name) == "mouth") {
      cel.offset = place.tl() + cv::Point(place.width - cel.pixels.cols, place.height - cel.pixels.rows) / 2;
    }
    while (name == host.shown || std::ranges::contains(host.alternates, name, &NamedCel::name)) name += "'";
    host.alternates.push_back({std::move(name), std::move(cel)});
  }

  std::vector<PartDraft>& parts_;
  std::vector<std::string> subjects_;
};

/// `mouth_smile` with other mouths is the part `mouth`, showing `smile`.
void name_shown(PartDraft& part) {
  const LayerName bare = part.name.without([&](const NameWord& word) { return tells_state(part.name, word); });
  if (bare.text().empty()) return;
  if (part.shown.empty()) part.shown = beyond(part.name, bare).text();
  part.name = bare;
}

}  // namespace

void hide_variants(std::vector<Leaf>& leaves) {
  const std::vector<std::string> subjects = mapped(leaves, [](const Leaf& leaf) { return subject_of(leaf.name); });
  name_file_states(leaves, subjects);
  const std::vector<std::string> states = mapped(leaves, state_of);
  // The plain drawing, or else the one on top, which is what shows.
  const auto rank = [&](int k) { return std::pair(is_plain(states[k]), k); };
  std::vector<bool> covered(leaves.size());
  for (int k = 0; k < count(leaves); ++k) {
    for (int other = 0; other < count(leaves) && !is_plain(states[k]); ++other) {
      if (leaves[other].hidden || subjects[k] != subjects[other] || states[k] == states[other]) continue;
      covered[k] = covered[k] || (rank(other) > rank(k) && are_variants(leaves[k], leaves[other], subjects[k]));
    }
  }
  for (int k = 0; k < count(leaves); ++k) leaves[k].hidden = leaves[k].hidden || covered[k];
}

void add_alternates(std::vector<PartDraft>& parts, const std::vector<Leaf>& leaves, std::vector<Ignored>& ignored) {
  Swapper swapper(parts);
  for (const Leaf& leaf : hidden_drawings(leaves)) {
    if (const char* reason = swapper.add(leaf)) ignored.push_back({leaf.path, reason});
  }
  for (PartDraft& part : parts) {
    if (!part.alternates.empty()) name_shown(part);
  }
}

std::vector<PartDraft> cut_in_two(const PartDraft& part, int column) {
  std::vector<PartDraft> halves(2, part);
  for (const int k : {0, 1}) {
    const auto cut = [&](const Cel& cel) {
      return k == 0 ? columns_of(cel, cel.offset.x, column) : columns_of(cel, column, cel.rect().br().x);
    };
    halves[k].cel = cut(part.cel);
    for (NamedCel& alternate : halves[k].alternates) alternate.cel = cut(alternate.cel);
    std::erase_if(halves[k].alternates, [](const NamedCel& alternate) { return alternate.cel.empty(); });
  }
  return halves;
}

}  // namespace pegbar::builders
