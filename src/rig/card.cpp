#include "rig/card.hpp"

#include <opencv2/imgproc.hpp>

#include "image/fields.hpp"

namespace pegbar::rig {
namespace {

constexpr int kCardMargin = 2;  // Texels: the first two levels of a mipmap fade out within it.

/// The least octagon round the paint and its margin, anticlockwise as seen.
std::vector<Point2> octagon_round(const Cel& paint) {
  const Mask alpha = image::alpha_of(paint.pixels);
  const cv::Rect box = with_margin(paint.rect());
  // How far each corner of the box can be cut back along its sides.
  std::array<int, 4> cuts{};
  cuts.fill(std::min(box.width, box.height) / 2);
  for (int y = 0; y < alpha.rows; ++y) {
    const std::span row(alpha[y], alpha.cols);
    const auto left = static_cast<int>(std::ranges::find_if(row, std::identity()) - row.begin());
    const auto right = static_cast<int>(std::find_if(row.rbegin(), row.rend(), std::identity()) - row.rbegin());
    const int below = alpha.rows - 1 - y;
    cuts = {std::min(cuts[0], left + y), std::min(cuts[1], left + below), std::min(cuts[2], right + below),
            std::min(cuts[3], right + y)};
  }
  const cv::Point far = box.br();
  return {{box.x + cuts[0], box.y}, {box.x, box.y + cuts[0]}, {box.x, far.y - cuts[1]}, {box.x + cuts[1], far.y},
          {far.x - cuts[2], far.y}, {far.x, far.y - cuts[2]}, {far.x, box.y + cuts[3]}, {far.x - cuts[3], box.y}};
}

}  // namespace

cv::Rect with_margin(const cv::Rect& box) {
  return box - cv::Point(kCardMargin, kCardMargin) + cv::Size(2 * kCardMargin, 2 * kCardMargin);
}

int add_picture(Character& character, const std::string& name, const Cel& paint, const cv::Rect& box, bool smooth) {
  Image pixels(box.size(), Pixel::all(0));
  const cv::Rect shared = paint.rect() & box;
  if (!shared.empty()) paint.pixels(shared - paint.offset).copyTo(pixels(shared - box.tl()));
  // Viewers filter straight alpha, and would mix the black of clear texels into the edge.
  const Mask alpha = image::alpha_of(pixels);
  image::spread_colour(pixels, alpha > 0);
  cv::insertChannel(alpha, pixels, 3);
  character.textures.push_back({.image = pixels, .smooth = smooth});
  character.materials.push_back({.name = name,
                                 .texture = count(character.textures) - 1,
                                 .alpha = AlphaMode::kBlend,
                                 .double_sided = true,
                                 .unlit = true});
  return count(character.materials) - 1;
}

Mesh add_card(Character& character, const std::string& name, const Cel& paint, const Affine2& placement, bool smooth) {
  Mesh card;
  if (paint.empty()) return card;
  const cv::Rect box = with_margin(paint.rect());
  card.material = add_picture(character, name, paint, box, smooth);
  std::vector<Point2> corners = octagon_round(paint);
  corners.erase(std::ranges::unique(corners).begin(), corners.end());
  if (corners.front() == corners.back()) corners.pop_back();
  for (const Point2& corner : corners) {
    card.surface.points.push_back(in_space(placement * corner));
    card.uvs.emplace_back((corner.x() - box.x) / box.width, (corner.y() - box.y) / box.height);
  }
  for (int corner = 2; corner < count(corners); ++corner) card.surface.triangles.push_back({0, corner - 1, corner});
  return card;
}

}  // namespace pegbar::rig
