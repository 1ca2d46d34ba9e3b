#include "builders/flat/page.hpp"

#include <fmt/format.h>

#include <map>
#include <opencv2/imgproc.hpp>

#include "builders/flat/page/stages.hpp"

namespace pegbar::builders {
namespace {

using page::Stock;

/// Whether the art is on transparency, and not on a sheet of paper that has a clear margin or round corners.
bool is_on_clear(const Image& picture) {
  const Mask painted = image::alpha_of(picture) > 127;
  const cv::Rect rect = cv::boundingRect(painted);
  if (rect.size() == picture.size()) return cv::mean(painted)[0] < 0.98 * 255;
  if (rect.empty() || cv::mean(painted(rect))[0] < 0.98 * 255) return true;
  constexpr int kPaperWhite = 200;
  const Pixel& margin = picture(rect.y + rect.height / 50, rect.x + rect.width / 2);
  return std::min({margin[0], margin[1], margin[2]}) < kPaperWhite;
}

/// A picture, and the smaller copy of it on which the page is read.
class Scan {
 public:
  explicit Scan(const Cel& picture) : full_(picture) {
    const bool clear = is_on_clear(picture.pixels);
    if (const cv::Rect rect = cv::boundingRect(image::alpha_of(picture.pixels)); !clear) {
      full_ = {picture.pixels(rect), picture.offset + rect.tl()};
    }
    constexpr double kMostPixels = 3.3e6;     // A model sheet of this size is read as it is.
    constexpr double kReducedPixels = 2.0e6;  // A larger one has broader lines, and can lose more.
    const auto pixels = static_cast<double>(full_.pixels.total());
    if (pixels > kMostPixels) shrink_ = cvCeil(std::sqrt(pixels / kReducedPixels));
    shrink_ = std::min({shrink_, full_.pixels.rows, full_.pixels.cols});
    const cv::Size size = full_.pixels.size() / shrink_;
    used_ = size * shrink_;
    Image small;
    cv::resize(full_.pixels(cv::Rect({}, used_)), small, size, 0, 0, cv::INTER_AREA);
    if (clear) {
      paper_.colour = Image(1, 1, Pixel::all(0));
      small.setTo(0, image::alpha_of(small) == 0);
    } else {
      if (const Mask alpha = image::alpha_of(small); cv::countNonZero(alpha < 255) > 0) {
        small = image::composite({Image(size, Pixel::all(255)), {}}, {small, {}}).pixels;
      }
      page::clear_chequers(small);
      paper_ = page::find_paper(small);
    }
    marks = page::find_marks(small, paper_);
  }

  /// A cel of the smaller copy, with the picture's own pixels wherever they need no mending.
  [[nodiscard]] Cel restored(const Cel& cel) const {
    const cv::Rect rect(cel.offset * shrink_, cel.pixels.size() * shrink_);
    if (shrink_ == 1) return image::trimmed({cel.pixels, rect.tl() + full_.offset});
    const Mask alpha = image::alpha_of(cel.pixels);
    const bool clear = paper_.stock == Stock::kClear;
    Mask sound =
        clear ? page::grown(alpha > 0, 1) & (alpha == marks.strength(cel.rect())) : page::grown(alpha == 255, -1);
    sound &= ~page::grown(marks.retouched(cel.rect()), 1);
    cv::resize(sound, sound, rect.size(), 0, 0, cv::INTER_NEAREST);
    Image pixels;
    cv::resize(page::bled(cel.pixels), pixels, rect.size());
    const Image own = full_.pixels(rect);
    (paper_.stock == Stock::kPhotographed ? page::levelled(own, rect, used_, paper_) : own).copyTo(pixels, sound);
    return image::trimmed({pixels, rect.tl() + full_.offset});
  }

  page::Marks marks;

 private:
  Cel full_;
  int shrink_ = 1;
  cv::Size used_;  ///< Of the full picture: a whole number of the copy's pixels.
  page::Paper paper_;
};

/// `swatch`, `swatch 2` and so on.
void number_names(std::vector<Ignored>& ignored) {
  std::map<std::string, int> seen;
  for (Ignored& item : ignored) {
    if (const int count = ++seen[item.name]; count > 1) item.name += fmt::format(" {}", count);
  }
}

}  // namespace

PageContents read_page(const Cel& picture) {
  if (picture.empty()) return {};
  Scan scan(picture);
  page::Marks& marks = scan.marks;
  PageContents contents;
  const auto leave_out = [&](const std::string& name, const std::string& reason, const Cel& cel) {
    contents.ignored.push_back({name, reason, false, scan.restored(cel)});
  };
  for (const Cel& frame : page::lift_frames(marks)) leave_out("frame", "a box round the drawing", frame);
  if (const Cel guides = page::erase_guides(marks); !guides.empty()) {
    page::measure(marks);
    leave_out("guide lines", "straight lines that run past the figures", guides);
  }
  page::even_shade(marks);
  for (const Cel& shadow : page::lift_shadows(marks)) leave_out("shadow", "a flat, grey pool under the feet", shadow);
  const Mask solid = page::enclose(marks);
  const page::Layout layout = page::lay_out(solid, marks);
  for (const page::Aside& aside : layout.asides) leave_out(aside.name, aside.reason, page::cut_out(aside.patch, marks));
  number_names(contents.ignored);
  if (marks.stock == Stock::kClear && layout.figures.size() == 1 && contents.ignored.empty() &&
      cv::countNonZero(solid != marks.ink) == 0) {
    return {{image::trimmed(picture)}, {}};
  }
  for (const page::Patch& figure : layout.figures)
    contents.figures.push_back(scan.restored(page::cut_out(figure, marks)));
  return contents;
}

}  // namespace pegbar::builders
