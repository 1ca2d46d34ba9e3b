#include "builders/flat/complete.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/flat/complete/cut_out.hpp"
#include "builders/flat/complete/hidden_shapes.hpp"
#include "builders/flat/complete/masks.hpp"
#include "core/parallel.hpp"

namespace pegbar::builders {
namespace {

constexpr float kGuessSize = 288;  // Cells along the figure: what is hidden has no finer detail.

std::vector<FlatPart> reduced(const Cel& figure, std::vector<FlatPart> parts, const CellGrid& grid) {
  for (FlatPart& part : parts) {
    part.visible = reduced_mask(part.visible, grid.size);
    for (Vec2& point : part.line) point = grid.to_cells(point - Vec2(figure.offset.x, figure.offset.y));
    part.radius /= grid.width;
  }
  return parts;
}

/// Stripes run round a part, across its line.
bool is_upright(const FlatPart& part) {
  if (part.line.size() < 2) return true;
  const Vec2 along = (part.line.back() - part.line.front()).cwiseAbs();
  return along.x() < 1.5F * along.y();
}

}  // namespace

std::vector<Cel> complete_parts(const Cel& figure, const std::vector<FlatPart>& parts) {
  const cv::Size size = figure.pixels.size();
  const float scale = std::min(1.0F, kGuessSize / static_cast<float>(std::max(size.width, size.height)));
  const CellGrid grid(size, cvCeil(scale * static_cast<float>(size.height)));
  const Mask solid = reduced_mask(image::alpha_of(figure.pixels), grid.size);
  const std::vector<FlatPart> small = reduced(figure, parts, grid);
  const std::vector<HiddenShape> hidden = hidden_shapes(small);
  std::vector<Cel> cels(parts.size());
  parallel_for(count(parts), [&](int index) {
    const FlatPart& part = parts[index];
    if (cv::countNonZero(part.visible) == 0) return;
    const Mask shape = small[index].visible | hidden[index].covered | hidden[index].joined;
    PartCut cut;
    cut.box = cv::boundingRect(part.visible) | grid.to_pixels(cv::boundingRect(shape));
    const cv::Mat2f places = grid.places(cut.box);
    cut.own = part.visible(cut.box);
    cut.shape = cut.own | enlarged_mask(run_outward(shape, solid), places);
    // Only what a nearer part hides may be painted anew.
    Mask nearer(cut.box.size(), 0);
    for (const FlatPart& other : parts) {
      if (other.order > part.order) nearer |= other.visible(cut.box);
    }
    cut.hidden = nearer & enlarged_mask(run_outward(hidden[index].covered, solid), places);
    cut.upright = is_upright(part);
    cels[index] = cut_out(figure, cut);
  });
  return cels;
}

}  // namespace pegbar::builders
