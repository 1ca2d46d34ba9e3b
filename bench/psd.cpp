// Saves layered art as a PSD of 6000 x 4000, for bench/psd.sh: bench_psd ART OUT.psd [full] [zip] [deep] [grain]
// [specks] The figure is enlarged to the canvas's height in every view, over a sheet of paper.

#include "support/psd.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/layers/stack.hpp"
#include "formats/art.hpp"

namespace pegbar::bench {
namespace {

constexpr int kWidth = 6000;
constexpr int kHeight = 4000;
constexpr double kFigureHeight = 0.95 * kHeight;
constexpr double kGrainLevels = 6;  ///< A textured brush, which leaves no runs to pack.

/// Returns how many painted layers there are.
int enlarge(Layer& layer, double scale, const cv::Point2d& centre, bool grainy) {
  int count = 0;
  for (Layer& child : layer.children) count += enlarge(child, scale, centre, grainy);
  if (layer.cel.empty()) return count;
  Image& pixels = layer.cel.pixels;
  cv::resize(pixels, pixels, {}, scale, scale);
  layer.cel.offset = (cv::Point2d(layer.cel.offset) - centre) * scale + cv::Point2d(kWidth, kHeight) / 2;
  if (grainy) {
    Image grain(pixels.size());
    cv::randu(grain, 0, cv::Scalar(kGrainLevels, kGrainLevels, kGrainLevels, 0));
    cv::subtract(pixels, grain, pixels, image::alpha_of(pixels));
  }
  return 1;
}

/// A slip of the pen near a corner of the canvas, on every tenth layer.
void add_specks(Layer& view) {
  for (std::size_t i = 0; i < view.children.size(); i += 10) {
    Cel& cel = view.children[i].cel;
    cel = image::composite(cel, {Image(3, 3, Pixel(0, 0, 0, 255)), {100, 100}});
  }
}

void save(const std::vector<std::string>& words) {
  const auto says = [&](std::string_view word) {
    return std::find(words.begin() + 2, words.end(), word) != words.end();
  };
  Artwork art = formats::read_art({words[0]});
  cv::Rect figure;
  for (const Layer& view : art.layers) figure |= builders::paint_bounds(view);
  int layers = 1;
  for (Layer& view : art.layers) {
    layers += enlarge(view, kFigureHeight / figure.height, cv::Point2d(figure.tl() + figure.br()) / 2, says("grain"));
    if (says("specks")) add_specks(view);
  }
  art.canvas = {kWidth, kHeight};
  Layer& paper = *art.layers.emplace(art.layers.begin());
  paper.name = "Background";
  paper.cel.pixels = Image(art.canvas, Pixel::all(255));
  testing::PsdOptions options{.bits = says("deep") ? 16 : 8, .fills_canvas = says("full")};
  if (says("zip")) options.packing = testing::PsdPacking::kPredicted;
  const Bytes file = testing::psd_of(art, options);
  write_file(words[1], file);
  fmt::print("{} layers, {} MB", layers, file.size() / 1'000'000);
}

}  // namespace
}  // namespace pegbar::bench

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  if (count < 3) return 2;
  pegbar::bench::save({arguments + 1, arguments + count});
}
