#include "rig/card.hpp"

#include <opencv2/imgproc.hpp>

#include "image/fields.hpp"

namespace pegbar::rig {
namespace {

constexpr int kCardMargin = 2;  // Texels: the first two levels of a mipmap fade out within it.

/// The least polygon of sixteen slopes round the paint and its margin, anticlockwise as seen. Each two normals in a row
/// span a unit of area, so its corners are on whole pixels.
std::vector<Point2> polygon_round(const Cel& paint) {
  constexpr int kSides = 16;
  std::array<cv::Point, kSides> normals{{{0, -1}, {-1, -2}, {-1, -1}, {-2, -1}}};
  for (int side = 4; side < kSides; ++side) normals[side] = {normals[side - 4].y, -normals[side - 4].x};
  std::array<int, kSides> reaches{};
  reaches.fill(std::numeric_limits<int>::min());
  const Mask alpha = image::alpha_of(paint.pixels);
  for (int y = 0; y < alpha.rows; ++y) {
    const cv::Rect run = cv::boundingRect(alpha.row(y));
    const cv::Rect box = with_margin(run + paint.offset + cv::Point(0, y));
    for (int side = 0; side < kSides && !run.empty(); ++side) {
      const cv::Point& normal = normals[side];
      reaches[side] =
          std::max(reaches[side], normal.dot({normal.x > 0 ? box.br().x : box.x, normal.y > 0 ? box.br().y : box.y}));
    }
  }
  std::vector<Point2> corners;
  for (int side = 0; side < kSides; ++side) {
    const int next = (side + 1) % kSides;
    const cv::Point corner = reaches[next] * normals[side] - reaches[side] * normals[next];
    corners.emplace_back(corner.y, -corner.x);
  }
  return corners;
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
  if (paint.empty() || cv::countNonZero(image::alpha_of(paint.pixels)) == 0) return card;
  const cv::Rect box = with_margin(paint.rect());
  card.material = add_picture(character, name, paint, box, smooth);
  std::vector<Point2> corners = polygon_round(paint);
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
