#pragma once

#include <string>
#include <vector>

#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "image/cel.hpp"

/// The steps of read_page, in order. They work on a picture of a few megapixels at most.
namespace pegbar::builders::page {

enum class Stock {
  kClear,         ///< Transparency.
  kPrinted,       ///< A backdrop behind opaque paint.
  kPhotographed,  ///< Real paper, whose light and tint lie on the drawing too.
};

struct Paper {
  Stock stock = Stock::kClear;
  Image colour;  ///< As it would be with nothing drawn. Small: stretch it over the picture.
  Mask table;    ///< What lies round the sheet, as small; empty if the sheet fills the picture.
};

/// Whitens the grey squares that stand for transparency in a screenshot.
void clear_chequers(Image& picture);

Paper find_paper(const Image& picture);

/// `part` of a picture of size `whole`, as if the paper were white and evenly lit.
Image levelled(const Image& pixels, const cv::Rect& part, cv::Size whole, const Paper& paper);

/// What is drawn on the paper.
struct Marks {
  Stock stock = Stock::kClear;
  Image picture;   ///< Levelled, if it is a photograph.
  Image paper;     ///< Behind each pixel of `picture`.
  Mask strength;   ///< How far each pixel is from the paper.
  Mask ink;        ///< Where that is more than grain.
  Mask retouched;  ///< Where `picture` has been painted over.
  Mask table;      ///< Empty, or what lies round the sheet, which is painted over too.
  int grain = 0;   ///< The strength that bare paper stays under.
  float size = 0;  ///< About the height of a figure, in pixels.
  float pen = 0;   ///< The usual width of a line.
};

Marks find_marks(const Image& picture, const Paper& paper);

/// Works out the rest of `marks` afresh from its picture and its paper.
void measure(Marks& marks);

/// The same for its strength alone.
void measure_strength(Marks& marks);

/// A line across a picture: a parabola, since paper curls.
struct Track {
  static constexpr int kStride = 4;  ///< Columns between those that are looked at.

  cv::Vec3d terms;              ///< Of a place from -1 at the left edge to 1 at the right.
  double half = 1;              ///< The picture's width.
  std::vector<cv::Point> seen;  ///< From left to right.

  [[nodiscard]] double row_at(int x) const {
    const double u = x / half - 1;
    return terms[0] + u * (terms[1] + u * terms[2]);
  }
  [[nodiscard]] double slope() const { return terms[1] / half; }
};

/// The long lines, no wider than `broadest`, that run within about 30 degrees of level. They may be dashed.
std::vector<Track> straight_lines(const Mask& strength, int broadest, bool photographed);

/// Paints out guide lines, grids and rulings, and returns them. If there were any, `marks` must be measured again.
Cel erase_guides(Marks& marks);

/// Paints out the frames and panels round figures, and returns them.
std::vector<Cel> lift_frames(Marks& marks);

/// Whitens what is left of a shadow on a photograph: grey that fades into bare paper with no edge.
void even_shade(Marks& marks);

/// Paints out the shadows that figures stand in, and returns them.
std::vector<Cel> lift_shadows(Marks& marks);

/// Short lines that carry strokes on across the gaps in an outline.
struct Bridges {
  Mask all;
  Mask sure;  ///< Between two ends that nearly meet.
};

Bridges bridge_gaps(const Marks& marks);

/// The ink and the bare paper that belongs with it.
Mask enclose(const Marks& marks);

/// One thing on the page.
struct Patch {
  cv::Rect rect;
  Mask mask;  ///< Of the size of `rect`.
  int area = 0;
};

/// The connected pieces of a mask whose corner lies at `offset`.
std::vector<Patch> patches_of(const Mask& mask, cv::Point offset = {});

Patch joined(const Patch& a, const Patch& b);

/// The shares of a patch's colours in each of `bands` bands from top to bottom, a row for each. A row sums to 1.
cv::Mat1f palette_of(const Patch& patch, const Image& picture, int bands);

/// From 0 for palettes with nothing in common to 1 for equal ones.
float likeness(const cv::Mat1f& a, const cv::Mat1f& b);

/// The figures that stand side by side in a patch, just touching; or else the patch itself.
std::vector<Patch> part_figures(const Patch& patch, const Marks& marks);

struct Aside {
  Patch patch;
  std::string name;
  std::string reason;
};

struct Layout {
  std::vector<Patch> figures;  ///< In reading order.
  std::vector<Aside> asides;
};

Layout lay_out(const Mask& solid, const Marks& marks);

/// A patch on transparency, with a soft edge that holds none of the paper's colour.
Cel cut_out(const Patch& patch, const Marks& marks);

/// A copy whose clear pixels have the colour of the paint beside them, so that enlarging it leaves no dark fringe.
Image bled(const Image& pixels);

/// The greatest difference in any channel.
Mask difference(const Image& a, const Image& b);
int difference(const Pixel& a, const Pixel& b);

/// A mask grown or, for a negative `radius`, shrunk by a square. On grey values, the greatest or least nearby.
Mask grown(const Mask& mask, int radius);

/// Everything that cannot be reached from outside the picture without crossing `walls`.
Mask filled(const Mask& walls);

/// The value that a `share` of those in `where` are no more than.
int quantile_in(const Mask& values, const Mask& where, float share);

Pixel median_colour(const Image& picture, const Mask& where);

/// The convex hull of a mask, which must not be blank.
std::vector<cv::Point> hull_of(const Mask& mask);

/// `rect` with a margin, as far as that lies in a picture of size `bounds`.
cv::Rect padded(const cv::Rect& rect, int margin, cv::Size bounds);

inline int whole(float pixels) {
  return cvRound(pixels);
}

}  // namespace pegbar::builders::page
