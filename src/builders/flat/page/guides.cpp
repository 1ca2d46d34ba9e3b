#include <opencv2/imgproc.hpp>
#include <optional>

#include "builders/flat/page/stages.hpp"

namespace pegbar::builders::page {
namespace {

constexpr int kOtherPen = 70;  // One pen varies less than this with its pressure.

/// A thin, straight line, which may yet be part of a figure.
struct Rule {
  Track track;
  int first = 0;  ///< Columns.
  int last = 0;
  int reach = 0;  ///< Rows from its middle to clean paper.
  Pixel colour;
  int strength = 0;
  bool ends_in_open = false;  ///< At one end at least, as a thin arm with a hand does not.

  [[nodiscard]] int span() const { return last - first; }
  [[nodiscard]] bool is_solid() const {
    return static_cast<double>(track.seen.size()) * Track::kStride > 0.65 * span();
  }
  [[nodiscard]] bool is_like(const Rule& other) const {
    return std::abs(other.span() - span()) < span() / 8 && difference(other.colour, colour) < 50 &&
           std::abs(other.track.slope() - track.slope()) < 0.05;
  }
};

/// Those found so far.
struct Guides {
  Image pixels;
  std::optional<Rule> ruling;  ///< One of the paper's own.
  std::vector<Pixel> colours;  ///< That the figures are not drawn in.
};

enum class Ending { kFree, kAgainst, kCorner };

/// The page, or the page on its side, on which lines that run across are sought and painted out.
class Ruler {
 public:
  Ruler(const Marks& marks, bool upright)
      : stock_(marks.stock),
        upright_(upright),
        bare_(std::max(marks.grain, 14)),
        broadest_(std::max(5, std::min(marks.ink.rows, marks.ink.cols) / 170)) {
    strength_ = upright ? Mask(marks.strength.t()) : marks.strength;
  }

  /// Returns whether there was anything to paint out of `marks`.
  bool erase(Marks& marks, Guides& guides) const {
    std::vector<Rule> rules;
    for (const Track& track : straight_lines(strength_, broadest_, stock_ == Stock::kPhotographed)) {
      if (const auto rule = measured(track, marks.picture)) rules.push_back(*rule);
    }
    if (rules.empty()) return false;
    const Drawing drawing = drawing_without(rules, marks.picture);

    std::vector<Rule> sure;
    std::ranges::copy_if(rules, std::back_inserter(sure),
                         [&](const Rule& rule) { return is_guide(rule, rules, drawing); });
    for (const Rule& rule : sure) {
      if (difference(rule.colour, drawing.pen) > kOtherPen) guides.colours.push_back(rule.colour);
    }
    bool any = false;
    for (Rule rule : rules) {
      const bool margin =
          guides.ruling && rule.span() > 0.45 * strength_.cols && difference(rule.colour, drawing.pen) > kOtherPen;
      const bool ruling = margin || is_ruling(rule, rules);
      if (ruling && !guides.ruling && drawing.strength > 1.6 * rule.strength) guides.ruling = rule;
      const auto matches = [&](const Pixel& colour) { return difference(colour, rule.colour) < 20; };
      const bool same_pen =
          rule.span() > 0.2 * strength_.cols && is_square(rule) && std::ranges::any_of(guides.colours, matches);
      if (!ruling && !same_pen && std::ranges::none_of(sure, [&](const Rule& guide) { return rule.is_like(guide); }))
        continue;
      // In a colour of its own it is safe to erase from edge to edge, and so get the parts that were not followed.
      const int beyond = ruling || (same_pen && !upright_) ? strength_.cols : 3 * broadest_;
      rule.first = std::max(0, rule.first - beyond);
      rule.last = std::min(rule.last + beyond, strength_.cols - 1);
      if (guides.pixels.empty()) guides.pixels = Image(marks.picture.size(), Pixel::all(0));
      paint_out(rule, marks, guides.pixels);
      if (!ruling) wipe_beside(rule, marks);
      any = true;
    }
    return any;
  }

 private:
  struct Drawing {
    Mask ink;  ///< Laid as `strength_` is.
    cv::Rect box;
    Pixel pen;
    int strength = 0;  ///< Of its clearer marks.
  };

  [[nodiscard]] cv::Point inside(int x, int y) const {
    return {std::clamp(x, 0, strength_.cols - 1), std::clamp(y, 0, strength_.rows - 1)};
  }

  [[nodiscard]] cv::Point on_page(int x, int y) const {
    const cv::Point at = inside(x, y);
    return upright_ ? cv::Point(at.y, at.x) : at;
  }

  [[nodiscard]] bool is_bare(int x, int y) const { return std::cmp_less_equal(strength_(inside(x, y)), bare_); }

  /// Its width and colour where it crosses bare paper, if it does.
  [[nodiscard]] std::optional<Rule> measured(const Track& track, const Image& picture) const {
    std::vector<cv::Point> clear;
    std::ranges::copy_if(track.seen, std::back_inserter(clear), [&](cv::Point at) {
      return is_bare(at.x, at.y - broadest_) && is_bare(at.x, at.y + broadest_) && strength_(at) > bare_ / 2;
    });
    if (clear.size() < std::max<size_t>(8, track.seen.size() / 10)) return std::nullopt;
    const auto stray = [&](cv::Point at) { return static_cast<float>(std::abs(at.y - track.row_at(at.x))); };
    if (quantile(mapped(clear, stray), 0.75F) > 0.9F) return std::nullopt;  // Drawn freehand.
    // Strokes that happen to lie in a row leave most of the paper between them bare.
    int open = 0;
    for (int x = track.seen.front().x; x < track.seen.back().x; x += Track::kStride) {
      const int y = cvRound(track.row_at(x));
      open += is_bare(x, y - broadest_) && is_bare(x, y + broadest_) ? 1 : 0;
    }
    if (4 * std::ssize(clear) < open) return std::nullopt;
    const auto strength_at = [&](int off) {
      return quantile(mapped(clear,
                             [&](cv::Point at) {
                               return static_cast<float>(strength_(inside(at.x, cvRound(track.row_at(at.x)) + off)));
                             }),
                      0.75F);
    };
    Rule rule{track, track.seen.front().x, track.seen.back().x, 1, {}, 0};
    const float beside = std::min(strength_at(-broadest_), strength_at(broadest_));
    const float faded = beside + std::max(3.0F, 0.04F * strength_at(0));
    while (rule.reach < broadest_ && std::max(strength_at(-rule.reach), strength_at(rule.reach)) > faded) ++rule.reach;
    const int tip = std::max(3 * broadest_, rule.span() / 50);
    rule.ends_in_open = clear[2].x < rule.first + tip || clear[clear.size() - 3].x > rule.last - tip;
    std::ranges::stable_sort(clear, {}, [&](cv::Point at) { return strength_(at); });
    const cv::Point typical = clear[clear.size() * 3 / 4];
    rule.colour = picture(on_page(typical.x, typical.y));
    rule.strength = strength_(typical);
    return rule;
  }

  [[nodiscard]] Drawing drawing_without(const std::vector<Rule>& rules, const Image& picture) const {
    int faintest = 2 * bare_;
    for (const Rule& rule : rules) {
      if (is_ruling(rule, rules)) faintest = std::max(faintest, rule.strength);
    }
    Drawing drawing{strength_ > faintest, {}, {}};
    for (const Rule& rule : rules) {
      for (int x = std::max(0, rule.first - 4); x <= rule.last + 4; ++x) {
        for (int off = -rule.reach; off <= rule.reach; ++off)
          drawing.ink(inside(x, cvRound(rule.track.row_at(x)) + off)) = 0;
      }
    }
    drawing.box = cv::boundingRect(drawing.ink);
    drawing.strength = quantile_in(strength_, drawing.ink, 0.7F);
    std::vector<Pixel> met;  // The darkest of each row.
    const auto darkness = [](const Pixel& p) { return (765 - p[0] - p[1] - p[2]) * p[3]; };
    for (int y = drawing.box.y; y < drawing.box.br().y; y += 1 + drawing.box.height / 100) {
      Pixel darkest = Pixel::all(0);
      for (int x = drawing.box.x; x < drawing.box.br().x; ++x) {
        if (drawing.ink(y, x) != 0) darkest = std::ranges::max(darkest, picture(on_page(x, y)), {}, darkness);
      }
      if (darkest[3] > 0) met.push_back(darkest);
    }
    std::ranges::stable_sort(met, {}, darkness);
    if (!met.empty()) drawing.pen = met[met.size() * 3 / 4];
    return drawing;
  }

  /// One of the many like lines of ruled or squared paper.
  [[nodiscard]] bool is_ruling(const Rule& rule, const std::vector<Rule>& rules) const {
    constexpr int kLeastRulings = 7;
    constexpr int kDarkestRuling = 170;
    const auto fellows = std::ranges::count_if(rules, [&](const Rule& other) {
      return other.span() > 0.45 * strength_.cols && other.is_solid() &&
             std::abs(other.track.slope() - rule.track.slope()) < 0.06 &&
             difference(other.colour, rule.colour) < 12 + rule.strength / 3;
    });
    return fellows >= kLeastRulings && rule.strength < kDarkestRuling;
  }

  [[nodiscard]] Ending ending(const Rule& rule, int x, const Drawing& drawing) const {
    if (x < 2 * broadest_ || x > strength_.cols - 2 * broadest_) return Ending::kFree;
    const int y = cvRound(rule.track.row_at(x));
    const auto meets = [&](int side) {
      const int near = rule.reach + 2;
      const cv::Rect beside(inside(x - broadest_ - 3, y + side * near),
                            inside(x + broadest_ + 3, y + side * (near + 3)));
      return !beside.empty() && cv::countNonZero(drawing.ink(beside)) > 0;
    };
    if (meets(-1) != meets(1)) return Ending::kCorner;
    return meets(1) ? Ending::kAgainst : Ending::kFree;
  }

  /// The share of a line's length that has the drawing close by on both sides.
  [[nodiscard]] float flanked(const Rule& rule, const Drawing& drawing) const {
    constexpr int kSamples = 50;
    int between = 0;
    for (int i = 0; i < kSamples; ++i) {
      const int x = rule.first + rule.span() * i / kSamples;
      const int y = cvRound(rule.track.row_at(x));
      const auto has_ink = [&](int from, int to) {
        return cv::countNonZero(drawing.ink(cv::Rect(inside(x, from), inside(x, to) + cv::Point(1, 1)))) > 0;
      };
      between += has_ink(y - rule.span() / 5, y) && has_ink(y, y + rule.span() / 5) ? 1 : 0;
    }
    return static_cast<float>(between) / kSamples;
  }

  [[nodiscard]] bool is_square(const Rule& rule) const {
    return std::abs(rule.track.slope()) < (stock_ == Stock::kPhotographed ? 0.2 : 0.02);
  }

  /// A guide runs right past the figures, which a stick limb, a staff or the side of a box does not.
  [[nodiscard]] bool is_guide(const Rule& rule, const std::vector<Rule>& rules, const Drawing& drawing) const {
    if (rule.span() < 0.3 * strength_.cols || !is_square(rule) || !rule.ends_in_open) return false;
    const bool unlike_pen = difference(rule.colour, drawing.pen) > kOtherPen;
    const bool outruns = !upright_ && rule.span() > 1.4 * drawing.box.height;
    const bool crosses_page = rule.span() > 0.8 * strength_.cols;
    const bool long_in_photo = stock_ == Stock::kPhotographed && rule.span() > 0.5 * strength_.cols;
    if (long_in_photo && rule.is_solid() && unlike_pen && flanked(rule, drawing) < 0.1F)
      return true;  // The edge of the sheet, or a fold.
    const Ending worse = std::max(ending(rule, rule.first, drawing), ending(rule, rule.last, drawing));
    if (worse != Ending::kFree && (!unlike_pen || (!outruns && !crosses_page)) &&
        (worse != Ending::kAgainst || !outruns))
      return false;
    const bool overshoots = rule.first < drawing.box.x && rule.last > drawing.box.br().x;
    if (upright_) return (crosses_page && overshoots) || (unlike_pen && flanked(rule, drawing) > 0.5F);
    const auto matches = [&](const Rule& other) { return rule.is_like(other); };
    const bool ground =
        rule.track.row_at((rule.first + rule.last) / 2) > drawing.box.br().y - 0.03 * drawing.box.height;
    if (stock_ == Stock::kPhotographed && !overshoots && !ground && !outruns) return false;
    return unlike_pen || outruns || ground || (overshoots && std::ranges::count_if(rules, matches) > 1);
  }

  /// Whether the rule, laid over `clean`, could have made that colour.
  [[nodiscard]] bool explains(const Rule& rule, const Pixel& own, const Pixel& clean) const {
    const int slack = 15 + rule.strength / 4;
    for (int c = 0; c < 4; ++c) {
      const int darkest =
          stock_ == Stock::kPhotographed ? clean[c] * rule.colour[c] / 255 : std::min(clean[c], rule.colour[c]);
      if (own[c] < darkest - slack || own[c] > std::max(clean[c], rule.colour[c]) + slack) return false;
    }
    return true;
  }

  /// What a pixel of a line most likely covers: the colours either side of it, along whichever slant they agree on.
  [[nodiscard]] Pixel under(const Rule& rule, const Image& picture, int x, int middle, int off) const {
    const Pixel& own = picture(on_page(x, middle + off));
    const int above = rule.reach + off;
    const int below = rule.reach - off;
    Pixel best = picture(on_page(x, middle + (off < 0 ? -rule.reach : rule.reach)));
    if (difference(best, own) < 2) return own;
    int nearest = 256;
    for (const int slant : {0, -1, 1, -2, 2, -4, 4}) {
      if (nearest <= 20) break;
      const Pixel& a = picture(on_page(x - slant * above / 2, middle - rule.reach));
      const Pixel& b = picture(on_page(x + slant * below / 2, middle + rule.reach));
      if (difference(a, b) > 50) continue;
      const Pixel between = (cv::Vec4i(a) * below + cv::Vec4i(b) * above) / (above + below);
      if (difference(between, own) < nearest - 20)
        std::tie(best, nearest) = std::pair(between, difference(between, own));
    }
    return best;
  }

  /// Whether a line shows on the paint that it crosses, and so was drawn over it.
  [[nodiscard]] bool is_over(const Rule& rule, const Image& picture) const {
    int balance = 0;
    for (int x = rule.first; x <= rule.last; x += 2) {
      const int y = cvRound(rule.track.row_at(x));
      if (is_bare(x, y - rule.reach) || is_bare(x, y + rule.reach)) continue;
      const Pixel beside = under(rule, picture, x, y, 0);
      if (difference(beside, rule.colour) > 30) balance += difference(beside, picture(on_page(x, y))) > 10 ? 1 : -1;
    }
    return balance > 0;
  }

  void paint_out(const Rule& rule, Marks& marks, Image& guides) const {
    const bool over = stock_ == Stock::kPhotographed || is_over(rule, marks.picture);

    for (int x = rule.first; x <= rule.last; ++x) {
      const int y = cvRound(rule.track.row_at(x));
      if (y < -rule.reach || y >= strength_.rows + rule.reach) continue;
      const bool in_open = is_bare(x, y - rule.reach) && is_bare(x, y + rule.reach);
      if (!over && !is_bare(x, y - rule.reach) && !is_bare(x, y + rule.reach)) continue;
      for (int off = 1 - rule.reach; off < rule.reach; ++off) {
        const cv::Point at = on_page(x, y + off);
        const Pixel own = marks.picture(at);
        const Pixel clean = under(rule, marks.picture, x, y, off);
        if (difference(own, clean) < 2 || !explains(rule, own, clean)) continue;
        if (in_open && off == 0) guides(at) = own;
        marks.picture(at) = clean;
        marks.retouched(at) = 255;
      }
    }
  }

  /// JPEG smears a line's colour over a block of pixels, which would then pass for faint strokes.
  void wipe_beside(const Rule& rule, Marks& marks) const {
    const int reach = rule.reach + 8;
    const int faint = std::max(bare_, rule.strength / 3);
    for (int x = rule.first; x <= rule.last; ++x) {
      const int y = cvRound(rule.track.row_at(x));
      for (const int side : {-1, 1}) {
        if (!is_bare(x, y + side * reach)) continue;
        for (int off = reach; off > -rule.reach; --off) {
          const cv::Point at = on_page(x, y + side * off);
          if (difference(marks.picture(at), marks.paper(at)) > faint) break;
          marks.picture(at) = marks.paper(at);
        }
      }
    }
  }

  Stock stock_;
  bool upright_;
  int bare_;      ///< The strength that paper stays under.
  int broadest_;  ///< Of a guide, in pixels.
  Mask strength_;
};

/// Paints out the fine, faint marks of a ruling's colour: what is left where lines cross, bend or were missed.
void key_out(const Rule& ruling, Marks& marks) {
  const Mask marked = marks.strength > marks.grain / 2.0;
  const Mask broad = grown(grown(marks.strength > marks.grain, -ruling.reach - 1), ruling.reach + 2);
  std::vector<cv::Point> points;
  cv::findNonZero(marked & ~broad & (grown(marks.strength, 1) < 1.25 * ruling.strength + 5), points);
  for (const cv::Point at : points) {
    const cv::Vec4f paper = marks.paper(at);
    const float share = static_cast<float>(difference(marks.picture(at), marks.paper(at))) /
                        static_cast<float>(std::max(1, difference(ruling.colour, marks.paper(at))));
    if (difference(marks.picture(at), paper + (cv::Vec4f(ruling.colour) - paper) * share) > 22) continue;
    marks.picture(at) = marks.paper(at);
    marks.retouched(at) = 255;
  }
}

}  // namespace

Cel erase_guides(Marks& marks) {
  Guides guides;
  for (const bool upright : {false, true}) {
    if (Ruler(marks, upright).erase(marks, guides)) measure_strength(marks);
  }
  if (guides.ruling) key_out(*guides.ruling, marks);
  return guides.pixels.empty() ? Cel() : image::trimmed({guides.pixels, {}});
}

}  // namespace pegbar::builders::page
