#include <numeric>
#include <set>

#include "builders/figure/stages.hpp"
#include "builders/figure/stencil.hpp"
#include "core/error.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

// Shares of a layer's area that lie within the part under it.
constexpr float kContained = 0.93F;
constexpr float kContainedIfFace = 0.5F;  // An eye may bulge past the outline in profile.
constexpr float kWrapping = 0.6F;
constexpr float kWrappingIfNamed = 0.15F;
constexpr float kWindowShare = 0.25F;  // Of both parts: what shows of the one through the other.
constexpr float kUnderJoint = 0.8F;

constexpr float kLargestDecal = 0.3F;  // Of the host's area; more is a coat of paint, such as a shirt.
constexpr float kSmallestSolid = 6;    // Stencil pixels: about 1% of the height across.
constexpr float kDiscFill = 0.72F;     // Of a drawing's area in its largest inner disc.
constexpr float kOtherThanSkin = 30;   // Levels between the mean colours of hair and of the head under it.

/// How one part lies over another, across the views that draw both.
struct Lying {
  float inside = 0;        ///< The share of the upper one's area.
  float least_inside = 1;  ///< The same in the view where it is least.
  float on_top = 0;        ///< The share of its area that is in views where it is the nearer layer.
  float size = 0;          ///< Its area over the lower one's.
  bool spans = false;      ///< It reaches from edge to edge, like a belt.
  int views = 0;
};

/// A joint's disc is there to hide lines, so its own rim must not become one.
void rub_out_rim(PartDrawing& disc) {
  constexpr float kRim = 0.25F;  // Of its radius.
  const cv::Mat1f distance = image::signed_distance(disc.coverage);
  Image colours = disc.cel.pixels.clone();
  image::spread_colour(colours, distance > kRim * *std::max_element(distance.begin(), distance.end()));
  cv::insertChannel(image::alpha_of(disc.cel.pixels), colours, 3);
  disc.cel.pixels = colours;
}

class FormFinder {
 public:
  explicit FormFinder(Figure& figure) : figure_(figure), stencils_(stencils_of(figure)), parts_(figure.parts) {
    for (const std::vector<Stencil>& views : stencils_) {
      sizes_.push_back(
          std::max_element(views.begin(), views.end(), [](auto& a, auto& b) { return a.area < b.area; })->area);
    }
    gone_.resize(parts_.size());
  }

  void run() {
    // The larger first, so that a pupil finds that its eye is itself a decal.
    std::vector<int> order(parts_.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return sizes_[a] > sizes_[b]; });
    for (const int part : order) {
      decide(part);
      if (!gone_[part] && !parts_[part].is_worn()) bodies_.push_back(part);
    }
    if (bodies_.empty()) throw InputError("has no part large enough to build; draw the parts larger");
    remove_gone();
  }

 private:
  [[nodiscard]] Lying lying(int upper, int lower) const {
    Lying result;
    float total = 0;
    for (const PartDrawing& drawing : parts_[upper].drawings) {
      const PartDrawing* under = parts_[lower].in_view(drawing.view);
      if (under == nullptr) continue;
      const Stencil& own = stencils_[upper][drawing.view];
      const Stencil& host = stencils_[lower][drawing.view];
      const float shared = (own & host).area;
      result.inside += shared;
      result.least_inside = std::min(result.least_inside, shared / own.area);
      result.on_top += drawing.order > under->order ? own.area : 0;
      result.size = std::max(result.size, own.area / host.area);
      const auto level = static_cast<float>(
          cv::countNonZero(host.within({host.rect.x, own.rect.y, host.rect.width, own.rect.height})));
      result.spans = result.spans || (shared > 0.6F * level && own.rect.width > 0.8 * host.rect.width);
      total += own.area;
      ++result.views;
    }
    result.inside /= std::max(total, 1.0F);
    result.on_top /= std::max(total, 1.0F);
    return result;
  }

  /// The body that a part lies on most. Where several hold it, the one just under it.
  [[nodiscard]] int likeliest_host(int part) const {
    if (const auto& parent = parts_[part].hints.parent; parent && !parent->empty()) return figure_.hinted_part(*parent);
    const PartDrawing& largest = *std::max_element(
        parts_[part].drawings.begin(), parts_[part].drawings.end(),
        [&](auto& a, auto& b) { return stencils_[part][a.view].area < stencils_[part][b.view].area; });
    int best = kNone;
    float best_merit = 0;
    for (int other = 0; other < count(parts_); ++other) {
      if (other == part || gone_[other] || parts_[other].is_worn() || parts_[other].hints.form >= Form::kCover)
        continue;
      const bool hair_on_head = parts_[part].anatomy == Anatomy::kWrap && parts_[other].anatomy == Anatomy::kHead;
      if (!hair_on_head && !std::ranges::contains(bodies_, other)) continue;
      const Lying on = lying(part, other);
      const PartDrawing* under = parts_[other].in_view(largest.view);
      const float nearness = under != nullptr && under->order < largest.order
                                 ? static_cast<float>(under->order + 1) / static_cast<float>(largest.order)
                                 : 0;
      const float merit = on.inside * (0.2F + on.on_top + 0.1F * nearness);
      if (merit > best_merit) std::tie(best, best_merit) = std::pair(other, merit);
    }
    return best;
  }

  [[nodiscard]] Vec4 mean_colour(int part) const {
    const PartDrawing& drawing = parts_[part].drawings.front();
    const cv::Scalar mean = cv::mean(drawing.cel.pixels, drawing.coverage);
    return Eigen::Vector4d(mean.val).cast<float>();
  }

  void decide(int index) {
    FigurePart& part = parts_[index];
    if (part.hints.form) {
      part.form = *part.hints.form;
      if (part.is_worn()) wear_as_hinted(index);
      return;
    }
    if (part.anatomy == Anatomy::kCloth) part.form = Form::kSheet;
    if (part.form == Form::kSheet || hosts_.contains(index) || !part.hints.joint.empty() || part.hints.parent == "")
      return;
    if (const int framed = framed_by(index); framed != kNone) return put_on(index, framed, Form::kCover);
    const int host = likeliest_host(index);
    if (host != kNone && wear(index, host)) return;
    if (sizes_[index] < kSmallestSolid && !must_stay(index)) {
      figure_.ignored.push_back({part.name, "it is too small to build, and lies on no other part", true});
      gone_[index] = true;
    } else if (const int owner = owner_of_disc(index); owner != kNone) {
      for (PartDrawing& drawing : part.drawings) rub_out_rim(drawing);
      fold(index, owner);
    }
  }

  void wear_as_hinted(int index) {
    FigurePart& part = parts_[index];
    const int host = likeliest_host(index);
    if (host == kNone || host == index || gone_[host] || parts_[host].is_worn() ||
        parts_[host].hints.form >= Form::kCover) {
      throw InputError(R"(the hints make '{}' a {}, and it lies on no solid part; give it one as its "parent")",
                       part.name, kFormNames[static_cast<int>(part.form)]);
    }
    put_on(index, host, part.form);
  }

  /// Makes a part a decal, a cover or paint on `host`, if it lies so.
  bool wear(int index, int host) {
    FigurePart& part = parts_[index];
    if (host == index || gone_[host] || parts_[host].is_worn() || parts_[host].hints.form >= Form::kCover) return false;
    const Lying on = lying(index, host);
    const bool unnamed = part.anatomy == Anatomy::kUnknown;
    const bool contained = on.inside > kContained && on.least_inside > 0.75F && on.on_top > 0.6F;
    // Seen from one side only, a nose is as flat as an eye, and that is all that can be known.
    if (unnamed && contained && (on.spans || on.size > kLargestDecal) && !must_stay(index) &&
        parts_[host].swaps.empty()) {
      fold(index, host);
      return true;
    }
    if ((unnamed && contained) ||
        (part.anatomy == Anatomy::kFace && on.inside > kContainedIfFace && on.on_top > 0.3F)) {
      put_on(index, host, bulges_out(index, host) ? Form::kCover : Form::kDecal);
    } else if ((part.anatomy == Anatomy::kWrap && on.inside > kWrappingIfNamed && on.on_top > 0.5F) ||
               (unnamed && on.views > 1 && on.least_inside > kWrapping && on.on_top > 0.99F && on.size > 0.15F &&
                !has_twin(index) && image::colour_gap(mean_colour(index), mean_colour(host)) > kOtherThanSkin)) {
      put_on(index, host, Form::kCover);
    }
    return part.is_worn();
  }

  /// A patch would lose what lies past the outline of a face that is seen from the front.
  [[nodiscard]] bool bulges_out(int index, int host) const {
    const Stencil& own = stencils_[index][figure_.reference];
    return parts_[index].anatomy == Anatomy::kFace && figure_.views[figure_.reference].heading.toward.z() > 0.9F &&
           (own & stencils_[host][figure_.reference]).area < kContained * own.area;
  }

  void put_on(int index, int host, Form form) {
    parts_[index].form = form;
    parts_[index].parent = host;
    hosts_.insert(host);
  }

  /// The part that shows through a window in this one, as a face does through hair.
  [[nodiscard]] int framed_by(int index) const {
    const FigurePart& part = parts_[index];
    if (part.anatomy != Anatomy::kUnknown || part.hints.parent || has_twin(index)) return kNone;
    for (const PartDrawing& drawing : part.drawings) {
      const Stencil& own = stencils_[index][drawing.view];
      const Stencil hull = own.convex();
      if (hull.area < (1 + kWindowShare) * own.area) continue;
      for (int other = 0; other < count(parts_); ++other) {
        const Stencil& under = stencils_[other][drawing.view];
        if (other == index || gone_[other] || parts_[other].is_worn() || parts_[other].hints.form >= Form::kCover)
          continue;
        const float in_window = (hull & under).area - (own & under).area;
        if (in_window < kWindowShare * std::max(under.area, own.area) || (hull & under).area < kWrapping * under.area)
          continue;
        const Lying on = lying(index, other);
        if (on.on_top > 0.9F && on.inside > 2 * kWrappingIfNamed) return other;
      }
    }
    return kNone;
  }

  /// Cutout rigs hide a joint with a disc. It belongs to one of the two parts that it joins.
  [[nodiscard]] int owner_of_disc(int index) const {
    const FigurePart& part = parts_[index];
    const std::vector<std::string> words = words_of(part.name);
    const bool named_so =
        std::find_first_of(words.begin(), words.end(), kDiscWords.begin(), kDiscWords.end()) != words.end();
    if ((!named_so && part.anatomy != Anatomy::kUnknown) || must_stay(index)) return kNone;
    std::vector<std::pair<float, int>> overlaps;
    for (const int body : bodies_) {
      const Lying on = lying(index, body);
      if (on.views > 0 && on.least_inside > 0.15F) overlaps.emplace_back(-on.least_inside, body);
    }
    if (overlaps.size() < 2) return kNone;
    std::sort(overlaps.begin(), overlaps.end());
    for (const PartDrawing& drawing : part.drawings) {
      const Stencil& disc = stencils_[index][drawing.view];
      const Stencil joined = stencils_[overlaps[0].second][drawing.view] | stencils_[overlaps[1].second][drawing.view];
      const bool round = kPi * square(disc.inner_radius()) > kDiscFill * disc.area;
      if (!round || (disc & joined).area < kUnderJoint * disc.area) return kNone;
    }
    return overlaps[0].second;
  }

  void fold(int index, int into) {
    for (const PartDrawing& drawing : parts_[index].drawings) {
      PartDrawing* host = parts_[into].in_view(drawing.view);
      if (host == nullptr) continue;
      host->set_cel(drawing.order > host->order ? image::composite(host->cel, drawing.cel)
                                                : image::composite(drawing.cel, host->cel));
    }
    figure_.ignored.push_back({parts_[index].name, fmt::format("it is painted into '{}'", parts_[into].name)});
    parts_[into].painted_in.push_back(parts_[index].name);
    parts_[into].painted_in.append_range(parts_[index].painted_in);
    gone_[index] = true;
  }

  [[nodiscard]] bool has_twin(int index) const {
    return std::any_of(parts_.begin(), parts_.end(),
                       [&](auto& other) { return names_twins(other.name, parts_[index].name); });
  }

  /// It can be swapped, or the hints hang something from it.
  [[nodiscard]] bool must_stay(int index) const {
    return !parts_[index].swaps.empty() || std::any_of(parts_.begin(), parts_.end(), [&](const FigurePart& other) {
      return other.hints.parent && name_key(*other.hints.parent) == name_key(parts_[index].name);
    });
  }

  void remove_gone() {
    std::vector<FigurePart> kept;
    std::vector<int> places;
    for (int part = 0; part < count(parts_); ++part) {
      places.push_back(count(kept));
      if (!gone_[part]) kept.push_back(std::move(parts_[part]));
    }
    for (FigurePart& part : kept) {
      if (part.parent != kNone) part.parent = places[part.parent];
    }
    parts_ = std::move(kept);
  }

  static constexpr std::array<std::string_view, 5> kDiscWords{"cover", "patch", "joint", "elbow", "knee"};

  Figure& figure_;
  Stencils stencils_;
  std::vector<FigurePart>& parts_;
  std::vector<float> sizes_;
  std::vector<int> bodies_;  ///< The solids and sheets found so far.
  std::set<int> hosts_;      ///< They carry a cover or a decal, and so must stay solid.
  std::vector<bool> gone_;
};

}  // namespace

void find_forms(Figure& figure) {
  FormFinder(figure).run();
  for (FigurePart& part : figure.parts) {
    for (int other = 0; other < count(figure.parts); ++other) {
      if (names_twins(part.name, figure.parts[other].name)) part.twin = other;
    }
  }
}

}  // namespace pegbar::builders
