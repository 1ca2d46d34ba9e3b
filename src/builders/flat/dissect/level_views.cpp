#include "builders/flat/dissect/level_views.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/figure/row_offsets.hpp"
#include "core/parallel.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

constexpr double kRows = 224;  // A wrist is then some five cells wide.
constexpr double kMostColumns = 560;
constexpr int kFewestRows = 16;
constexpr int kMostPaints = 24;
constexpr float kSamePaint = 36;  // Levels.
constexpr float kTellingShare =
    0.15F;                             // Of a row: more of a paint says no more, since its width changes with the view.
constexpr float kSameHeight = 0.006F;  // Figures that agree so well were drawn between guide lines.
constexpr int kBins = 16 * 16 * 16;

int bin_of(const Pixel& pixel) {
  return (pixel[0] / 16 * 16 + pixel[1] / 16) * 16 + pixel[2] / 16;
}

/// Measured finer than the cells, in which a thin line on dark paint would be lost.
cv::Mat1f edges_of(const Image& picture, const cv::Size& size) {
  constexpr int kFiner = 3;
  constexpr float kInkContrast = 20;  // Levels, summed over the channels.
  constexpr float kBareEdge = 0.6F;   // A change of colour with no line is as often a stripe.
  Image fine;
  cv::resize(picture, fine, {kFiner * size.width, size.height}, 0, 0, cv::INTER_AREA);
  cv::Mat1f edges(size, 0.0F);
  for (int y = 0; y < size.height; ++y) {
    const auto light = [&](int x) { return image::value_of(fine(y, std::clamp(x, 0, fine.cols - 1))).head<3>().sum(); };
    for (int x = kFiner - 1; x + 1 < fine.cols; ++x) {
      const int darker = light(x - 1) < light(x) ? x - 1 : x;
      const bool inked = std::min(light(darker - kFiner), light(darker + kFiner)) > light(darker) + kInkContrast;
      float& edge = edges(y, (x + 1) / kFiner);
      edge = std::max(edge, (inked ? 1 : kBareEdge) * smoothstep(8, 40, image::colour_gap(fine(y, x - 1), fine(y, x))));
    }
  }
  return edges;
}

LevelView reduced(const Cel& figure, int rows) {
  LevelView view{figure, CellGrid(figure.pixels.size(), rows), {}, {}, {}, {}};
  view.edges = edges_of(figure.pixels, view.grid.size);
  cv::resize(figure.pixels, view.pixels, view.grid.size, 0, 0, cv::INTER_AREA);
  view.solid = reduced_mask(image::alpha_of(figure.pixels), view.grid.size);
  return view;
}

/// The commonest colours that are unlike each other. Sets each view's `paints`.
std::vector<Pixel> find_paints(std::vector<LevelView>& views) {
  std::vector<Vec4> bins(kBins, Vec4::Zero());
  for (const LevelView& view : views) {
    for (const Pixel& pixel : view.pixels) {
      if (pixel[3] >= 128) bins[bin_of(pixel)] += Vec4(pixel[0], pixel[1], pixel[2], 1);
    }
  }
  std::vector<Vec4> commonest = bins;
  std::stable_sort(commonest.begin(), commonest.end(), [](const Vec4& a, const Vec4& b) { return a.w() > b.w(); });
  const auto colour_of = [](const Vec4& bin) {
    return image::pixel_of(Vec4(bin.x(), bin.y(), bin.z(), 255 * bin.w()) / std::max(bin.w(), 1.0F));
  };
  std::vector<Pixel> palette{colour_of(commonest.front())};
  const auto nearest = [&](const Pixel& colour) {
    return std::min_element(palette.begin(), palette.end(), [&](const Pixel& a, const Pixel& b) {
      return image::colour_gap(a, colour) < image::colour_gap(b, colour);
    });
  };
  for (const Vec4& bin : commonest) {
    if (bin.w() == 0 || count(palette) == kMostPaints) break;
    if (image::colour_gap(*nearest(colour_of(bin)), colour_of(bin)) > kSamePaint) palette.push_back(colour_of(bin));
  }
  std::vector<uchar> paint_of(kBins, 0);
  for (int bin = 0; bin < kBins; ++bin) {
    if (bins[bin].w() > 0) paint_of[bin] = static_cast<uchar>(nearest(colour_of(bins[bin])) - palette.begin());
  }
  for (LevelView& view : views) {
    view.paints.create(view.pixels.size());
    std::transform(view.pixels.begin(), view.pixels.end(), view.paints.begin(),
                   [&](const Pixel& pixel) { return paint_of[bin_of(pixel)]; });
  }
  return palette;
}

void move_rows(LevelView& view, const std::vector<int>& offsets) {
  constexpr int kWindow = 4;  // Rows each way over which the offsets are averaged.
  const LevelView before = view;
  const int rows = count(offsets);
  for (int row = 1; row < rows; ++row) {
    const int window = std::min({kWindow, row, rows - 1 - row});
    float offset = 0;
    for (int k = -window; k <= window; ++k) offset += static_cast<float>(offsets[row + k]);
    const float top = before.grid.to_pixels(Vec2(0, row + offset / (2 * window + 1.0))).y();
    view.grid.tops[row] = std::max(top, view.grid.tops[row - 1] + 1e-3F);
  }
  view.pixels = before.pixels.clone();
  view.solid = before.solid.clone();
  view.paints = before.paints.clone();
  view.edges = before.edges.clone();
  for (int row = 0; row < rows; ++row) {
    const int source = std::min(cvFloor(before.grid.to_cells(view.grid.to_pixels(Vec2(0, row + 0.5))).y()), rows - 1);
    before.pixels.row(source).copyTo(view.pixels.row(row));
    before.solid.row(source).copyTo(view.solid.row(row));
    before.paints.row(source).copyTo(view.paints.row(row));
    before.edges.row(source).copyTo(view.edges.row(row));
  }
}

}  // namespace

Eigen::MatrixXf paint_shares(const LevelView& view, const Mask& within, int paints, int reach) {
  Eigen::MatrixXf counts = Eigen::MatrixXf::Zero(paints, within.rows);
  for (int y = 0; y < within.rows; ++y) {
    for (int x = 0; x < within.cols; ++x) counts(view.paints(y, x), y) += within(y, x) != 0 ? 1 : 0;
  }
  Eigen::MatrixXf shares = counts;
  for (int y = 0; y < within.rows; ++y) {
    const int first = std::max(y - reach, 0);
    shares.col(y) = counts.middleCols(first, std::min(y + reach + 1, within.rows) - first).rowwise().sum();
    shares.col(y) /= std::max(shares.col(y).sum(), 1.0F);
  }
  return shares;
}

LevelViews level_views(const std::vector<Cel>& figures, int key) {
  double widest = 0;
  for (const Cel& figure : figures) widest = std::max(widest, figure.pixels.size().aspectRatio());
  const int rows = std::max(kFewestRows, cvRound(std::min(kRows, kMostColumns / widest)));
  LevelViews level{std::vector<LevelView>(figures.size()), {}};
  parallel_for(count(figures), [&](int view) { level.views[view] = reduced(figures[view], rows); });
  level.palette = find_paints(level.views);
  const auto described = [&](const LevelView& view) -> Eigen::MatrixXf {
    return (paint_shares(view, view.solid, count(level.palette), 0) / kTellingShare).cwiseMin(1);
  };
  const Eigen::MatrixXf fixed = described(level.views[key]);
  for (LevelView& view : level.views) {
    const float ratio = static_cast<float>(view.figure.pixels.rows) / static_cast<float>(figures[key].pixels.rows);
    const std::vector<int> offsets = row_offsets(fixed, described(view), std::abs(ratio - 1) < kSameHeight);
    if (!offsets.empty()) move_rows(view, offsets);
  }
  return level;
}

}  // namespace pegbar::builders
