#include "builders/sheet/coats.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "builders/sheet/aids.hpp"
#include "builders/sheet/paint.hpp"
#include "core/lists.hpp"
#include "core/math.hpp"
#include "image/blending.hpp"
#include "image/fields.hpp"

namespace pegbar::builders {
namespace {

constexpr float kWholeFigure = 0.7F;  // Of the figure's box, which a coat for all of it spans.
constexpr const char* kCastShadow = "it is a shadow that lies on no part";

bool is_loose(const Leaf& leaf) {
  return leaf.name.is_blank() && !leaf.joins;
}

/// Lines scanned on white, and set to multiply, as lines on transparency.
Cel lifted_ink(const Cel& scan) {
  Cel ink{scan.pixels.clone(), scan.offset};
  for (Pixel& pixel : ink.pixels) {
    const int white = std::min({pixel[0], pixel[1], pixel[2]});
    for (int c = 0; c < 3; ++c) pixel[c] = static_cast<uchar>((pixel[c] - white) * 255 / std::max(255 - white, 1));
    pixel[3] = static_cast<uchar>(pixel[3] * (255 - white) / 255);
  }
  return image::trimmed(ink);
}

/// Shading and textures stay on the paint under them, so that a shadow on the ground is not taken for the figure.
Cel with_coat(const Cel& under, const Leaf& coat) {
  if (under.empty()) return coat.cel;
  const bool blended = coat.blend != LayerBlend::kNormal;
  const bool fills = blended && is_paper(coat.cel, coat.canvas);
  const Cel ink = fills && coat.blend == LayerBlend::kMultiply ? lifted_ink(coat.cel) : Cel();
  if (!ink.empty() && is_line_work(ink)) return image::composite(under, ink);
  const bool stays = fills || coat.coat == Sense::kShade;
  const cv::Rect whole = stays ? under.rect() : under.rect() | coat.cel.rect();
  Cel result{Image::zeros(whole.size()), whole.tl()};
  under.pixels.copyTo(result.pixels(under.rect() - whole.tl()));
  image::lay(result, coat.cel, {.blend = coat.blend, .keeps_alpha = stays});
  return result;
}

class Painter {
 public:
  Painter(const std::vector<Leaf>& leaves, std::vector<Ignored>& ignored) : ignored_(ignored) {
    std::vector<Leaf> lines;
    for (const Leaf& leaf : leaves) {
      if (leaf.hidden) continue;
      if (leaf.coat == Sense::kLine && leaf.blend == LayerBlend::kMultiply && is_paper(leaf.cel, leaf.canvas)) {
        lines.emplace_back(leaf).cel = lifted_ink(leaf.cel);
      } else if (leaf.coat == Sense::kLine ||
                 (is_loose(leaf) && leaf.coat == Sense::kOther && is_line_work(leaf.cel))) {
        lines.push_back(leaf);
      } else if (!shade(leaf)) {
        fill(leaf);
      }
    }
    for (const Leaf& line : lines) {
      if (!line.cel.empty() && !ink(line)) fill(line);
    }
  }

  [[nodiscard]] std::vector<PartDraft> parts() const {
    std::vector<PartDraft> parts = mapped(
        parts_, [](const Leaf& part) { return PartDraft{part.name, part.cel, part.place, {}, part.state.text()}; });
    std::erase_if(parts, [](const PartDraft& part) { return part.cel.empty(); });
    std::ranges::stable_sort(parts, {}, &PartDraft::place);
    return parts;
  }

 private:
  /// Of the parts with a leaf's name, the one that lies most where it does. Twins in profile take a line each.
  Leaf* namesake_of(const Leaf& leaf) {
    if (is_loose(leaf)) return nullptr;
    const std::string key = leaf.name.key();
    Leaf* best = nullptr;
    float best_fit = -1;
    for (std::size_t k = 0; k < parts_.size(); ++k) {
      Leaf& part = parts_[k];
      if (keys_[k] != key) continue;
      const float fit = share_in(leaf.cel.rect(), part.cel.rect()) * share_in(part.cel.rect(), leaf.cel.rect()) +
                        (leaf.joins && leaf.group == part.group ? 1.0F : 0.0F) +
                        (part.coat == Sense::kLine ? 0.0F : 0.1F);
      if (fit > best_fit) std::tie(best, best_fit) = std::pair(&part, fit);
    }
    return best;
  }

  /// Two layers of one name are a pair of limbs, or else coats of one part.
  static bool are_separate(const Leaf& leaf, const Leaf& part) {
    if ((leaf.joins || part.joins) && leaf.group == part.group) return false;
    if (leaf.name.is_blank()) return true;
    const bool told_already = leaf.name.side() != 0 || leaf.name.has(Sense::kNumber);
    if (told_already || leaf.coat != part.coat || size_ratio(painted_area(leaf.cel), painted_area(part.cel)) < 0.45F)
      return false;
    return comes_in_pairs(leaf.name) || (leaf.name.anatomy() == Anatomy::kUnknown && share_on(leaf.cel, part.cel) == 0);
  }

  /// A part that is on several layers takes the place of the nearest.
  void fill(const Leaf& leaf) {
    Leaf* part = namesake_of(leaf);
    if (part == nullptr || are_separate(leaf, *part)) {
      parts_.push_back(leaf);
      keys_.push_back(leaf.name.key());
      return;
    }
    part->cel = image::composite(part->cel, leaf.cel);
    part->place = std::max(part->place, leaf.place);
    if (part->state.text().empty()) part->state = leaf.state;
  }

  /// Paints shading into the parts under it. False if the leaf is no shading.
  bool shade(const Leaf& leaf) {
    const bool named = leaf.coat == Sense::kShade;
    if (!named && leaf.blend == LayerBlend::kNormal) return false;
    Leaf* own = namesake_of(leaf);
    std::vector<std::string> shaded;
    for (Leaf& part : parts_) {
      const bool reached = own == nullptr ? part.place >= leaf.scope : &part == own;
      if (!reached || share_on(part.cel, leaf.cel) == 0) continue;
      part.cel.pixels = part.cel.pixels.clone();
      image::lay(part.cel, leaf.cel, {.blend = leaf.blend, .keeps_alpha = true});
      if (leaf.blend == LayerBlend::kErase) part.cel = image::trimmed(part.cel);
      shaded.push_back(part.name.text());
    }
    if (shaded.empty() && (named || leaf.blend == LayerBlend::kErase)) {
      ignored_.push_back({leaf.path, kCastShadow});
      return true;
    }
    if (own == nullptr && !shaded.empty()) {
      ignored_.push_back({leaf.path, fmt::format("it is shading, painted into '{}'", fmt::join(shaded, "', '"))});
    }
    return !shaded.empty();
  }

  static void lay_line(Leaf& part, const Cel& line, int place) {
    part.cel = place > part.place ? image::composite(part.cel, line) : image::composite(line, part.cel);
  }

  /// Gives a line layer to its part, or shares it among the parts that it outlines. False if it is a part itself.
  bool ink(const Leaf& line) {
    if (Leaf* own = namesake_of(line)) {
      lay_line(*own, line.cel, line.place);
      own->coat = Sense::kLine;
      return true;
    }
    if (!is_loose(line)) return false;
    const cv::Rect window = line.cel.rect();
    // An outline lies half outside its colour, and belongs to the nearest layer that it borders.
    const int reach = cvCeil(stroke_width(line.cel));
    const cv::Mat brush = cv::getStructuringElement(cv::MORPH_RECT, {2 * reach + 1, 2 * reach + 1});
    Image owners = Image::zeros(window.size());
    for (int k = 0; k < count(parts_); ++k) {
      const cv::Rect near = (parts_[k].cel.rect() + cv::Size(2 * reach, 2 * reach) - cv::Point(reach, reach)) & window;
      if (near.empty() || parts_[k].place < line.scope) continue;
      Mask shape = shape_in(parts_[k].cel, near);
      cv::dilate(shape, shape, brush);
      owners(near - window.tl()).setTo(Pixel(k % 256, k / 256, 0, 255), shape);
    }
    if (share_on(line.cel, {owners, window.tl()}) < 0.6F) return false;
    image::spread_colour(owners, image::alpha_of(owners));
    share_out(line, owners);
    ignored_.push_back({line.path, "it is line work, painted into the parts that it outlines"});
    return true;
  }

  void share_out(const Leaf& line, const Image& owners) {
    std::vector<std::vector<cv::Point>> strokes(parts_.size());
    for (int y = 0; y < owners.rows; ++y) {
      for (int x = 0; x < owners.cols; ++x) {
        if (line.cel.pixels(y, x)[3] > 0) strokes[owners(y, x)[0] + 256 * owners(y, x)[1]].emplace_back(x, y);
      }
    }
    for (std::size_t k = 0; k < parts_.size(); ++k) {
      if (strokes[k].empty()) continue;
      const cv::Rect box = cv::boundingRect(strokes[k]);
      Cel own{Image::zeros(box.size()), line.cel.offset + box.tl()};
      for (const cv::Point& point : strokes[k]) own.pixels(point - box.tl()) = line.cel.pixels(point);
      lay_line(parts_[k], own, line.place);
    }
  }

  std::vector<Ignored>& ignored_;
  std::vector<Leaf> parts_;
  std::vector<std::string> keys_;
};

}  // namespace

bool is_one_picture(const std::vector<Leaf>& leaves) {
  std::vector<Leaf> shown;
  std::ranges::copy_if(leaves, std::back_inserter(shown), [](const Leaf& leaf) { return !leaf.hidden; });
  if (shown.size() == 1) return shown[0].name.anatomy() == Anatomy::kUnknown || is_paper(shown[0].cel, shown[0].canvas);
  if (std::ranges::any_of(shown, [](const Leaf& leaf) { return is_limb(leaf.name.anatomy()); })) return false;
  const cv::Rect whole = extent_of(shown);
  return std::ranges::any_of(shown, [&](const Leaf& leaf) {
    if (share_in(whole, leaf.cel.rect()) < kWholeFigure) return false;
    if (leaf.blend == LayerBlend::kNormal && is_paper(leaf.cel, leaf.canvas)) return true;
    if (!is_loose(leaf) || leaf.coat == Sense::kShade) return false;
    return leaf.coat != Sense::kOther || is_line_work(leaf.cel);
  });
}

std::vector<PartDraft> picture_parts(const std::vector<Leaf>& leaves, std::vector<Ignored>& ignored) {
  int last_coat = -1;
  for (const Leaf& leaf : leaves) {
    if (!leaf.hidden && is_loose(leaf) && leaf.coat != Sense::kShade) last_coat = leaf.place;
  }
  Cel body;
  LayerName name;
  std::vector<Leaf> features;
  for (const Leaf& leaf : leaves) {
    if (leaf.hidden) continue;
    if (leaf.name.anatomy() == Anatomy::kFace && leaf.place > last_coat && !body.empty()) {
      features.push_back(leaf);
    } else if (body.empty() && leaf.coat == Sense::kShade) {
      ignored.push_back({leaf.path, kCastShadow});
    } else {
      name = body.empty() && !leaf.name.is_blank() ? leaf.name : LayerName("body");
      body = with_coat(body, leaf);
    }
  }
  std::vector<PartDraft> parts = layered_parts(features, ignored);
  if (!body.empty()) parts.insert(parts.begin(), {name, body});
  return parts;
}

std::vector<PartDraft> layered_parts(const std::vector<Leaf>& leaves, std::vector<Ignored>& ignored) {
  return Painter(leaves, ignored).parts();
}

}  // namespace pegbar::builders
