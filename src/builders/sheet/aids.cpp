#include "builders/sheet/aids.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "builders/sheet/paint.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"

namespace pegbar::builders {
namespace {

/// Whether nearly all its paint is in rows or columns that run right across it.
bool is_ruled(const Cel& cel) {
  const Mask shape = shape_in(cel, cel.rect());
  double ruled = 0;
  for (const int axis : {0, 1}) {
    cv::Mat1f filled;
    cv::reduce(shape, filled, axis, cv::REDUCE_AVG, CV_32F);
    filled.setTo(0, filled < 0.45 * 255);  // A dashed line fills half.
    ruled += cv::sum(filled)[0] / 255 * (axis == 0 ? shape.rows : shape.cols);
  }
  return ruled > 0.8 * cv::countNonZero(shape);
}

double greatest_alpha(const Cel& cel) {
  return cv::norm(image::alpha_of(cel.pixels), cv::NORM_INF) / 255;
}

/// Artists park spare pieces beside the page. What reaches the canvas, or another layer, is part of the figure.
bool drop_parked_pieces(Leaf& leaf, const std::vector<Leaf>& leaves) {
  const cv::Rect page({}, leaf.canvas);
  if (leaf.hidden || (leaf.cel.rect() & page).empty() || (leaf.cel.rect() & page) == leaf.cel.rect()) return false;
  cv::Mat1i labels;
  cv::Mat1i stats;
  cv::Mat centres;
  const int pieces = cv::connectedComponentsWithStats(image::alpha_of(leaf.cel.pixels), labels, stats, centres);
  cv::Rect kept;
  for (int k = 1; k < pieces; ++k) {
    const cv::Rect box = cv::Rect(stats(k, 0), stats(k, 1), stats(k, 2), stats(k, 3)) + leaf.cel.offset;
    const auto meets = [&](const Leaf& other) {
      return &other != &leaf && share_in(other.cel.rect(), page) > 0.5F && !(other.cel.rect() & box).empty();
    };
    if (!(box & page).empty() || std::ranges::any_of(leaves, meets)) kept |= box;
  }
  if (kept.empty() || kept == leaf.cel.rect()) return false;
  leaf.cel = image::trimmed({leaf.cel.pixels(kept - leaf.cel.offset), kept.tl()});
  return true;
}

/// Guides are long, thin and straight.
bool is_guide(const Leaf& leaf) {
  const cv::Size size = leaf.cel.pixels.size();
  const bool is_long = 2 * size.width > leaf.canvas.width || 2 * size.height > leaf.canvas.height;
  return is_long && leaf.name.anatomy() == Anatomy::kUnknown &&
         stroke_width(leaf.cel) < 0.01F * static_cast<float>(std::max(size.width, size.height)) && is_ruled(leaf.cel);
}

/// `others` are the visible leaves that are neither paper nor guides.
const char* reason_in_paint(const Leaf& leaf, const std::vector<const Leaf*>& others) {
  cv::Rect figure;
  bool touches = false;
  bool covered = false;
  for (const Leaf* other : others) {
    if (other == &leaf) continue;
    figure |= other->cel.rect();
    touches = touches || !(other->cel.rect() & leaf.cel.rect()).empty();
    covered = covered || other->place > leaf.place;
  }
  const cv::Rect rect = leaf.cel.rect();
  if (figure.empty() || leaf.name.anatomy() != Anatomy::kUnknown) return nullptr;
  if (!touches && (rect & cv::Rect({}, leaf.canvas)).empty()) return "it lies off the canvas";
  if (!touches && count_pieces(leaf.cel) >= 3 && leaf.cel.pixels.size().area() < figure.area()) {
    return "it is scraps beside the figure, like swatches or notes";
  }
  const bool spans = 10 * rect.width >= 9 * figure.width || 10 * rect.height >= 9 * figure.height;
  if (!spans) return nullptr;
  const bool faint = leaf.coat == Sense::kOther && greatest_alpha(leaf.cel) < 0.65;
  return faint && (covered || leaf.name.is_blank()) && is_line_work(leaf.cel) ? "it is faint lines, like a sketch"
                                                                              : nullptr;
}

}  // namespace

std::string reason_in_name(const std::string& name, const std::set<std::string>& shared) {
  using enum Sense;
  if (name.starts_with('!') || folded(name).contains("[ignore]")) return "its name marks it as a guide";
  const LayerName words = LayerName(name).without(shared);
  const bool bodiless = words.anatomy() == Anatomy::kUnknown;
  // `paper bag` and `skeleton key` are things.
  const auto is_just = [&](Sense sense) {
    return words.has(sense) && words.is_only({sense, kDefault, kColour, kShade, kLine, kView, kSide});
  };
  if (words.has(kSketch)) return "it is a sketch";
  if (words.has(kGuide)) return "it is a guide";
  if (words.has(kPalette) && bodiless) return "it is a palette";
  if (is_just(kPaper) || (words.says(" background ") && bodiless)) return "it is the background";
  if (is_just(kNote)) return "it is a note";
  return is_just(kBackup) || (words.says(" backup ") && words.text().ends_with("backup")) ? "it is a backup" : "";
}

bool is_paper(const Cel& cel, const cv::Size& canvas) {
  const cv::Rect page({}, canvas);
  const cv::Rect painted = cel.rect() & page;
  // A drawn rectangle may fall a little short of the edges.
  return !painted.empty() && share_in(page, painted) > 0.97F &&
         cv::countNonZero(image::alpha_of(cel.pixels(painted - cel.offset))) > 0.99 * painted.area();
}

void remove_aids(std::vector<Leaf>& leaves, std::vector<Ignored>& ignored) {
  for (Leaf& leaf : leaves) {
    if (drop_parked_pieces(leaf, leaves))
      ignored.push_back({leaf.path, "a piece of it lies off the canvas; the rest is used"});
  }
  std::vector<const Leaf*> drawn;
  for (const Leaf& leaf : leaves) {
    if (!leaf.hidden && !is_paper(leaf.cel, leaf.canvas) && (leaves.size() == 1 || !is_guide(leaf)))
      drawn.push_back(&leaf);
  }
  // With nothing opaque over it, the paper is a scan or a flattened picture, and the drawing is on it.
  const bool paper_is_bare = std::ranges::any_of(
      drawn, [](const Leaf* leaf) { return leaf->blend == LayerBlend::kNormal && leaf->coat != Sense::kShade; });
  const std::vector<const char*> reasons = mapped(leaves, [&](const Leaf& leaf) -> const char* {
    if (leaf.hidden) return nullptr;
    if (std::ranges::contains(drawn, &leaf)) return reason_in_paint(leaf, drawn);
    if (!is_paper(leaf.cel, leaf.canvas)) return "it is ruled lines, like guides";
    return paper_is_bare && leaf.blend == LayerBlend::kNormal ? "it fills the canvas, like paper" : nullptr;
  });
  std::vector<Leaf> kept;
  for (std::size_t k = 0; k < leaves.size(); ++k) {
    if (reasons[k] == nullptr) {
      kept.push_back(std::move(leaves[k]));
    } else {
      ignored.push_back({leaves[k].path, reasons[k]});
    }
  }
  leaves = std::move(kept);
}

}  // namespace pegbar::builders
