#include "builders/texture/joins.hpp"

#include <map>

#include <opencv2/imgproc.hpp>

#include "builders/texture/far_side.hpp"
#include "builders/texture/ink.hpp"
#include "core/parallel.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

constexpr float kJoinReach = 2.6F;  // Radii of the hinge: as far as the two parts bend as one.
constexpr float kOwnShare = 0.02F;  // Of a drawing, that a colour must have to be one of its own.

/// A hinge on one view's canvas.
struct Join {
  Vec2 centre;
  float reach = 0;
  int other = kNone;  ///< The part across it.

  [[nodiscard]] cv::Rect frame(float margin = 0) const {
    const int half = cvCeil(reach + margin);
    return {cvFloor(centre.x()) - half, cvFloor(centre.y()) - half, 2 * half + 1, 2 * half + 1};
  }
};

std::vector<Join> joins_of(const Figure& figure, int index, const PartDrawing& drawing) {
  const FigurePart& part = figure.parts[index];
  std::vector<Join> joins;
  const auto add = [&](int other, const Hinge& hinge) {
    const PartDrawing* theirs = figure.parts[other].in_view(drawing.view);
    if (theirs == nullptr || theirs->borrowed || figure.parts[other].form != Form::kSolid || !hinge.touches) return;
    joins.push_back({drawing.placement.to_canvas(drawing.heading.project(part.unposed(hinge.point))),
                     kJoinReach * hinge.radius / drawing.placement.scale(), other});
  };
  if (part.parent != kNone) add(part.parent, part.hinge);
  for (const int limb : figure.limbs_of(part.swap_of == kNone ? index : part.swap_of))
    add(limb, figure.parts[limb].hinge);
  return joins;
}

/// Lays `top` on `colours` round a join, by each pixel's alpha, where `takes` its colour.
template <class Takes>
void lay_on(Cel& colours, const Cel& top, const Join& join, const Takes& takes) {
  const cv::Rect shared = colours.rect() & top.rect() & join.frame();
  for (int y = shared.y; y < shared.br().y; ++y) {
    for (int x = shared.x; x < shared.br().x; ++x) {
      const Pixel& paint = top.pixels(cv::Point(x, y) - top.offset);
      if (paint[3] == 0 || !takes(paint)) continue;
      Pixel& own = colours.pixels(cv::Point(x, y) - colours.offset);
      const float share =
          smoothstep(1, 0.85F, (Vec2(x, y) - join.centre).norm() / join.reach) * static_cast<float>(paint[3]) / 255;
      own = image::pixel_of(image::value_of(own) + share * (image::value_of(paint) - image::value_of(own)));
      own[3] = 255;
    }
  }
}

Cel with_alpha(const Image& colours, const Mask& alpha, const cv::Point& offset) {
  Cel cel{colours.clone(), offset};
  cv::insertChannel(alpha, cel.pixels, 3);
  return cel;
}

/// The flat picture of two parts round their join, with its lines but for the outline of the whole.
Cel flat_picture(const PartDrawing& like, const PartDrawing& other, const Join& join, const Ink& ink) {
  // The frame's own edge counts as outline.
  const cv::Rect frame = join.frame(5 * ink.width / like.placement.scale() + 4);
  std::multimap<int, Cel> stack;
  for (const PartDrawing* drawing : {&like, &other}) {
    if (const cv::Rect shared = drawing->cel.rect() & frame; !shared.empty())
      stack.emplace(drawing->order, Cel{drawing->cel.pixels(shared - drawing->cel.offset), shared.tl()});
  }
  Cel whole;
  for (const auto& [order, cel] : stack) whole = image::composite(whole, cel);
  if (whole.empty() || cv::countNonZero(image::alpha_of(whole.pixels)) == 0) return {};
  PartDrawing flat = like;
  flat.set_cel(whole);
  return with_alpha(without_outline(flat, ink).pixels, flat.coverage, whole.offset);
}

bool anything(const Pixel& /*colour*/) {
  return true;
}

/// The coverage of `top`, in the cel of `under`.
Mask shadow_of(const PartDrawing& top, const PartDrawing& under) {
  Mask shadow(under.coverage.size(), 0);
  if (const cv::Rect shared = top.cel.rect() & under.cel.rect(); !shared.empty())
    top.coverage(shared - top.cel.offset).copyTo(shadow(shared - under.cel.offset));
  return shadow;
}

/// It lies mostly over the other, as an arm does over the body in profile.
bool is_seen_end_on(const PartDrawing& top, const PartDrawing& under) {
  return 2 * static_cast<float>(cv::countNonZero((shadow_of(top, under) & under.coverage) >= 128)) > top.painted;
}

/// What `top` hides of a drawing, less the marks, such as an armhole, that show where to put it.
Cel without_marks(const PartDrawing& drawing, const PartDrawing& top, const Ink& ink) {
  Image calm;
  cv::resize(calmed(drawing.cel.pixels, drawing.coverage, ink.width / drawing.placement.scale()), calm,
             drawing.coverage.size());
  return with_alpha(calm, shadow_of(top, drawing), drawing.cel.offset);
}

int palette_bin(const Pixel& colour) {
  return (colour[0] / 16 * 256) + (colour[1] / 16 * 16) + (colour[2] / 16);
}

/// The share of a drawing in each bin of colour.
std::vector<float> palette_of(const PartDrawing& drawing) {
  const int stride = std::max(1, std::min(drawing.coverage.rows, drawing.coverage.cols) / 32);
  std::vector<float> shares(palette_bin(Pixel::all(255)) + 1);
  for (int y = 0; y < drawing.coverage.rows; y += stride) {
    for (int x = 0; x < drawing.coverage.cols; x += stride) {
      if (drawing.coverage(y, x) >= 128)
        shares[palette_bin(drawing.cel.pixels(y, x))] += static_cast<float>(stride * stride) / drawing.painted;
    }
  }
  return shares;
}

/// Repaints one drawing of a part round each of its joins, from the `others`, which are by part.
void match_joins_of(const Figure& figure, int index, PartDrawing& drawing,
                    const std::vector<std::vector<Source>>& others, const Ink& ink) {
  const FigurePart& part = figure.parts[index];
  drawing.cel.pixels = drawing.cel.pixels.clone();
  const auto is_own = [palette = palette_of(drawing)](const Pixel& paint) {
    return palette[palette_bin(paint)] > kOwnShare;
  };
  for (const Join& join : joins_of(figure, index, drawing)) {
    if (part.cut && figure.parts[join.other].cut && part.swap_of == kNone) {
      const PartDrawing& own = *part.in_view(drawing.view);
      const PartDrawing& other = *figure.parts[join.other].in_view(drawing.view);
      // A paw or a sleeve that lies mostly over the body would leave its ghost there.
      const bool over = own.order > other.order ? is_seen_end_on(own, other) : is_seen_end_on(other, own);
      lay_on(drawing.cel, flat_picture(own, other, join, ink), join,
             [&](const Pixel& paint) { return !over || is_own(paint); });
      continue;
    }
    // On layers, only a colour that the two share is passed on: a red vest must not stain a white sleeve.
    for (const Source& other : others[join.other]) {
      const PartDrawing& top = other.drawing;
      if (top.view != drawing.view || top.order < drawing.order) continue;
      if (is_seen_end_on(top, drawing)) {
        lay_on(drawing.cel, without_marks(drawing, top, ink), join, anything);
      } else {
        lay_on(drawing.cel, with_alpha(top.cel.pixels, top.coverage, top.cel.offset), join, is_own);
      }
    }
  }
}

}  // namespace

void match_at_joins(const Figure& figure, const Ink& ink, std::vector<std::vector<Source>>& drawn) {
  const std::vector<std::vector<Source>> before = drawn;
  parallel_for(count(drawn), [&](int index) {
    for (Source& source : drawn[index]) {
      if (figure.parts[index].form == Form::kSolid && !source.drawing.borrowed)
        match_joins_of(figure, index, source.drawing, before, ink);
    }
  });
}

}  // namespace pegbar::builders
