#include "builders/sheet/names.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "builders/sheet/layer_name.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"

namespace pegbar::builders {
namespace {

constexpr std::string_view kSeparators = " _-.:/#+!";

std::string without_separators(const std::string& name) {
  const std::size_t first = name.find_first_not_of(kSeparators);
  if (first == std::string::npos) return "";
  // A dash before a number may be its sign.
  const bool sign = first == 1 && name[0] == '-' && std::isdigit(static_cast<unsigned char>(name[1])) != 0;
  return name.substr(0, name.find_last_not_of(kSeparators) + 1).substr(sign ? 0 : first);
}

/// Takes out some bytes, and the brackets or the separator that are then left over.
void cut_out(std::string& text, std::size_t begin, std::size_t end) {
  const auto is_among = [&](std::size_t at, std::string_view signs) {
    return at < text.size() && signs.contains(text[at]);
  };
  if (is_among(begin - 1, "([") && is_among(end, ")]")) {
    --begin;
    ++end;
  }
  if ((begin == 0 || is_among(begin - 1, kSeparators)) && is_among(end, kSeparators)) ++end;
  text.erase(begin, end - begin);
}

std::string without_tags(std::string text) {
  for (std::size_t open = text.find('['); open != std::string::npos; open = text.find('[', open)) {
    const std::size_t close = text.find(']', open);
    if (close == std::string::npos) break;
    const std::vector<std::string> words = words_of(text.substr(open, close - open));
    if (!words.empty() && among(words.front(), " bone slot skin folder merge scale trim mesh origin name pad ")) {
      cut_out(text, open, close + 1);
    } else {
      ++open;
    }
  }
  return text;
}

/// Whether a word is the number that a program gave a duplicate.
bool counts_copies(const std::string& text, const std::vector<NameWord>& words, std::size_t k) {
  if (k == 0 || words[k].sense != Sense::kNumber) return false;
  const char before = text[words[k].begin - 1];
  const bool padded = before == '.' && words[k].end - words[k].begin == 3;
  return words[k - 1].sense == Sense::kCopy || (k + 1 == words.size() && (before == '#' || before == '(' || padded));
}

/// Where a name has `3/4`, `3-4`, `34` or `3Q`: the first of those words, and the one after them.
std::pair<std::size_t, std::size_t> three_quarters_in(const std::vector<NameWord>& words) {
  for (std::size_t k = 0; k < words.size(); ++k) {
    if (words[k].meaning == "34") return {k, k + 1};
    const std::string next = k + 1 < words.size() ? words[k + 1].meaning : "";
    if (words[k].meaning == "3" && among(next, " 4 q quarter ")) return {k, k + 2};
  }
  return {0, 0};
}

struct Degrees {
  float value = 0;
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// `take 2` and `scan 31` have none.
std::optional<Degrees> degrees_in(const LayerName& name) {
  const std::string& text = name.text();
  const bool alone = name.is_only({Sense::kSide, Sense::kView, Sense::kAngle});
  if (name.has(Sense::kDefault)) return std::nullopt;
  for (const NameWord& word : name.words()) {
    if (word.sense != Sense::kNumber || word.end - word.begin > 3) continue;
    float value = 0;
    const char* end =
        std::from_chars(&text[word.begin], text.data() + text.size(), value, std::chars_format::fixed).ptr;
    const bool round = std::fmod(value, 7.5F) == 0 || std::fmod(value, 10.0F) == 0;
    if (value > 360 || (!round && !name.says(" degree ") && (!alone || value < 10))) continue;
    // In `yaw-30` the dash only parts the words.
    const bool negative = word.begin > 0 && text[word.begin - 1] == '-' &&
                          (word.begin == 1 || kSeparators.contains(text[word.begin - 2]));
    return Degrees{negative ? -value : value, word.begin, static_cast<std::size_t>(end - text.data())};
  }
  return std::nullopt;
}

/// The more particular rank higher, so that `head_hair` is hair.
int particularity(const NameWord& word) {
  using enum Anatomy;
  static constexpr std::array kOrder{kUnknown, kTrunk, kHead,   kNeck,  kLeg,  kArm, kFoot,
                                     kHand,    kTail,  kOnHead, kCloth, kWrap, kFace};
  return static_cast<int>(std::ranges::find(kOrder, word.meaning == "pelvis" ? kTail : word.anatomy) - kOrder.begin());
}

NamedAngle angle_of(float degrees, bool from_behind, int side) {
  const float yaw = std::remainder(degrees, 360.0F);
  const float turn = from_behind && std::abs(yaw) < 90 ? 180 - std::abs(yaw) : std::abs(yaw);
  if (turn == 0 || turn == 180) return {turn};
  return side == 0 ? NamedAngle{turn, yaw < 0 ? -1 : 1, true} : NamedAngle{turn, side};
}

}  // namespace

LayerName::LayerName(std::string_view name)
    : text_(without_separators(without_tags(stripped(name)))), words_(read_words(text_)) {
  const std::size_t size = text_.size();
  for (std::size_t k = words_.size(); k-- > 0;) {
    if (words_[k].sense == Sense::kCopy || counts_copies(text_, words_, k))
      cut_out(text_, words_[k].begin, words_[k].end);
  }
  if (text_.size() == size) return;
  text_ = stripped(without_separators(text_));
  words_ = read_words(text_);
}

bool LayerName::has(Sense sense) const {
  return std::ranges::contains(words_, sense, &NameWord::sense);
}

bool LayerName::says(std::string_view meanings) const {
  return std::ranges::any_of(words_, [&](const NameWord& word) { return among(word.meaning, meanings); });
}

bool LayerName::is_only(std::initializer_list<Sense> senses) const {
  return std::ranges::all_of(words_, [&](const NameWord& word) {
    return word.sense == Sense::kNumber || std::ranges::contains(senses, word.sense);
  });
}

bool LayerName::is_blank() const {
  return is_only({Sense::kLine, Sense::kColour, Sense::kShade, Sense::kDefault});
}

bool LayerName::spells_a_sound(const NameWord& word) const {
  const std::string spelled = folded(text_.substr(word.begin, word.end - word.begin));
  if (word.sense == Sense::kPart || among(spelled, " up in of ")) return false;
  return spelled.size() <= 2 || spelled.find_first_not_of("aeiouhwm") == std::string::npos ||
         among(spelled, " mbp bmp etc ltn あ い う え お ん ");
}

Anatomy LayerName::anatomy() const {
  return words_.empty() ? Anatomy::kUnknown : std::ranges::max_element(words_, {}, particularity)->anatomy;
}

int LayerName::side() const {
  const auto word = std::ranges::find(words_, Sense::kSide, &NameWord::sense);
  return word == words_.end() ? 0 : side_of(word->meaning);
}

std::string LayerName::key() const {
  std::vector<NameWord> words = words_;
  // Numbers keep their order, since `toe 1 2` is not `toe 2 1`.
  std::ranges::stable_sort(words, {}, [](const NameWord& word) {
    return word.sense == Sense::kNumber ? std::string_view() : std::string_view(word.meaning);
  });
  return words.empty() ? text_ : fmt::format("{}", fmt::join(mapped(words, &NameWord::meaning), " "));
}

LayerName LayerName::without(const std::function<bool(const NameWord&)>& unwanted) const {
  std::string text = text_;
  for (std::size_t k = words_.size(); k-- > 0;) {
    const NameWord& word = words_[k];
    const bool shares_spelling = k > 0 && words_[k - 1].begin == word.begin;
    if (shares_spelling && unwanted(word) != unwanted(words_[k - 1])) {
      text.replace(word.begin, word.end - word.begin, words_[unwanted(word) ? k - 1 : k].meaning);
    } else if (unwanted(word)) {
      cut_out(text, word.begin, word.end);
    }
    if (shares_spelling) --k;
  }
  return text == text_ ? *this : LayerName(text);
}

LayerName LayerName::without(std::initializer_list<Sense> senses) const {
  return without([&](const NameWord& word) { return std::ranges::contains(senses, word.sense); });
}

LayerName LayerName::without(const std::set<std::string>& meanings) const {
  return without([&](const NameWord& word) { return meanings.contains(word.meaning); });
}

LayerName LayerName::on_side(int side) const {
  if (this->side() == side) return *this;
  const auto word = std::ranges::find(words_, Sense::kSide, &NameWord::sense);
  const std::string spelled = word == words_.end() ? "" : text_.substr(word->begin, word->end - word->begin);
  for (const auto& [left, right] :
       {std::pair("l", "r"), {"L", "R"}, {"left", "right"}, {"Left", "Right"}, {"LEFT", "RIGHT"}}) {
    if (spelled != left && spelled != right) continue;
    return LayerName(std::string(text_).replace(word->begin, spelled.size(), side > 0 ? left : right));
  }
  return LayerName(without({Sense::kSide}).text() + (side > 0 ? ".L" : ".R"));
}

std::optional<NamedAngle> LayerName::angle() const {
  const bool back = says(" back ");
  const bool square_on = back || says(" front ");
  const bool quarter = says(" quarter ") || (three_quarters_in(words_).second > 0 && !has(Sense::kDefault));
  if (const std::optional<Degrees> degrees = degrees_in(*this);
      degrees && !quarter && (degrees->value != 0 || !has(Sense::kView))) {
    return angle_of(degrees->value, back, side());
  }
  if (quarter || (square_on && side() != 0)) return NamedAngle{back ? 135.0F : 45.0F, side()};
  if (square_on) return NamedAngle{back ? 180.0F : 0.0F};
  return side() != 0 || says(" side ") ? std::optional(NamedAngle{90, side()}) : std::nullopt;
}

LayerName LayerName::without_angle() const {
  const std::pair<std::size_t, std::size_t> quarters = three_quarters_in(words_);
  const Degrees degrees = degrees_in(*this).value_or(Degrees());
  return without([&](const NameWord& word) {
    const bool in_quarters = quarters.second > 0 && word.begin >= words_[quarters.first].begin &&
                             word.begin <= words_[quarters.second - 1].begin;
    return word.sense == Sense::kSide || word.sense == Sense::kView || word.sense == Sense::kAngle || in_quarters ||
           (word.begin >= degrees.begin && word.end <= degrees.end);
  });
}

void Contents::add(const LayerName& name) {
  if (name.has(Sense::kPart)) {
    anatomies_.insert(name.anatomy());
  } else {
    others_.insert(name.is_blank() ? "" : name.without_angle().without({Sense::kNumber}).key());
  }
}

bool Contents::has_core() const {
  return std::ranges::any_of(anatomies_, is_core);
}

bool Contents::is_like(const Contents& other) const {
  const auto mostly_shared = [](const auto& a, const auto& b) {
    return 2 * std::ranges::count_if(a, [&](const auto& item) { return b.contains(item); }) >
           std::min(std::ssize(a), std::ssize(b));
  };
  if (!has_core()) return !other.has_core() && mostly_shared(others_, other.others_);
  const auto both_have = [&](Anatomy core) { return anatomies_.contains(core) && other.anatomies_.contains(core); };
  return (both_have(Anatomy::kHead) || both_have(Anatomy::kTrunk)) && mostly_shared(anatomies_, other.anatomies_);
}

std::optional<float> yaw_named(std::string_view name) {
  const LayerName words(name);
  const std::optional<NamedAngle> angle = words.angle();
  if (!angle || !words.without_angle().text().empty()) return std::nullopt;
  if (angle->turn == 0 || angle->turn == 180) return angle->turn;
  return angle->toward == 0 ? std::nullopt
                            : std::optional(wrapped_yaw(static_cast<float>(angle->toward) * angle->turn));
}

std::set<std::string> shared_meanings(const std::vector<LayerName>& names, float share) {
  std::map<std::string, std::set<const LayerName*>> holders;
  for (const LayerName& name : names) {
    for (const NameWord& word : name.words()) holders[word.meaning].insert(&name);
  }
  std::set<std::string> shared;
  for (const auto& [meaning, held] : holders) {
    if (static_cast<float>(held.size()) >= std::max(2.0F, share * static_cast<float>(names.size())))
      shared.insert(meaning);
  }
  return shared;
}

bool comes_in_pairs(const LayerName& name) {
  return is_limb(name.anatomy()) || name.says(" ear horn antler antenna eye pupil iris lash lid brow cheek ");
}

float wrapped_yaw(float degrees) {
  return std::fmod(std::fmod(degrees, 360.0F) + 360, 360.0F);
}

bool names_twins(std::string_view one, std::string_view other) {
  const LayerName a(one);
  const LayerName b(other);
  if (a.words().size() != b.words().size() || a.words().size() < 2 || a.anatomy() != b.anatomy()) return false;
  if (a.side() != 0 || b.side() != 0) {
    return a.side() == -b.side() && a.without({Sense::kSide}).key() == b.without({Sense::kSide}).key();
  }
  const auto [x, y] = std::ranges::mismatch(a.words(), b.words(), {}, &NameWord::meaning, &NameWord::meaning);
  return x != a.words().end() && among(x->meaning + y->meaning, " 12 21 ") && comes_in_pairs(a) &&
         std::equal(x + 1, a.words().end(), y + 1, [](auto& p, auto& q) { return p.meaning == q.meaning; });
}

bool names_opposite_sides(std::string_view one, std::string_view other) {
  return LayerName(one).side() * LayerName(other).side() < 0;
}

Anatomy anatomy_named(std::string_view name) {
  return LayerName(name).anatomy();
}

}  // namespace pegbar::builders
