#include "raster/depth_map.hpp"

#include "raster/facets.hpp"

namespace pegbar::raster {
namespace {

/// The alphas over which a texel stops the light, in a square of four: filtering makes a share of them again.
constexpr std::array<float, 4> kShadowDither{32, 160, 224, 96};

/// Over this alpha, a viewer sees too little of what is behind to tell how that is lit.
constexpr float kHidingAlpha = 230;

/// A triangle whose corners run down the map.
struct Descent {
  std::array<Vec3, 3> corners;

  [[nodiscard]] float crossing(int from, int to, float y) const {
    const Vec3 side = corners[to] - corners[from];
    return corners[from].x() + side.x() / side.y() * (y - corners[from].y());
  }

  /// The columns of a row whose centres are within it.
  [[nodiscard]] std::pair<int, int> span(int row, int columns) const {
    const float y = static_cast<float>(row) + 0.5F;
    const auto [left, right] =
        std::minmax({crossing(0, 2, y), y < corners[1].y() ? crossing(0, 1, y) : crossing(1, 2, y)});
    return {std::max(cvCeil(left - 0.5F), 0), std::min(cvCeil(right - 0.5F), columns)};
  }
};

int wrapped_texel(float place, int size, Wrap wrap) {
  if (wrap == Wrap::kRepeat) place -= std::floor(place);
  if (wrap == Wrap::kMirror) place = std::abs(std::remainder(place, 2.0F));
  return static_cast<int>(std::min(std::max(0.0F, place * static_cast<float>(size)), static_cast<float>(size - 1)));
}

class DepthPainter {
 public:
  DepthPainter(DepthMap& map, const Batch& batch, bool is_flat)
      : map_(map),
        batch_(batch),
        is_flat_(is_flat),
        texture_(batch.alpha == AlphaMode::kOpaque ? nullptr : batch.texture),
        has_holes_(batch.alpha != AlphaMode::kOpaque || batch.presence < 1) {}

  void draw(int triangle, const Projector::Piece& piece) {
    const auto& [a, b, c] = piece.points;
    const Vec3 low = a.cwiseMin(b).cwiseMin(c);
    const Vec3 high = a.cwiseMax(b).cwiseMax(c);
    const float turn = (b.x() - a.x()) * (c.y() - a.y()) - (b.y() - a.y()) * (c.x() - a.x());
    const bool backward = (turn > 0) != batch_.mirrored;
    if (!std::isnormal(turn) || (backward && (is_viewed() ? !batch_.double_sided : batch_.closed))) return;
    const cv::Range rows(std::max(cvCeil(low.y() - 0.5F), 0), std::min(cvCeil(high.y() - 0.5F), map_.depth.rows));
    if (rows.start >= rows.end ||
        std::max(cvCeil(low.x() - 0.5F), 0) >= std::min(cvCeil(high.x() - 0.5F), map_.depth.cols))
      return;
    TriangleSetup planes;
    planes.weights = barycentric_weights(piece.points);
    depth_ = planes.interpolate(a.z(), b.z(), c.z());
    nearest_ = high.z();
    if (is_viewed()) surface_ = surface_of(triangle, backward);
    if (texture_ != nullptr) lay_texture(triangle, piece, planes, turn);
    Descent descent{piece.points};
    std::ranges::sort(descent.corners, {}, [](const Vec3& corner) { return corner.y(); });
    for (int row = rows.start; row < rows.end; ++row) {
      const auto [from, to] = descent.span(row, map_.depth.cols);
      fill(row, from, to);
    }
  }

 private:
  [[nodiscard]] bool is_viewed() const { return !map_.surfaces.empty(); }

  [[nodiscard]] int surface_of(int triangle, bool backward) const {
    const auto [a, b, c] = batch_.triangles[triangle];
    const Eigen::Matrix3f axes = batch_.placement.linear();
    const Vec3 normal =
        (axes * (batch_.points[b] - batch_.points[a])).cross(axes * (batch_.points[c] - batch_.points[a])).normalized();
    std::uint32_t packed = (batch_.response.catches ? kCatchesFlag : 0) | (is_flat_ ? kFlatFlag : 0);
    for (int axis = 0; axis < 3; ++axis) {
      const float outward = std::clamp(backward != batch_.mirrored ? -normal[axis] : normal[axis], -1.0F, 1.0F);
      packed |= static_cast<std::uint32_t>(cvRound((outward + 1) * ((1 << (kNormalBits - 1)) - 1)))
                << axis * kNormalBits;
    }
    return static_cast<int>(packed);
  }

  void lay_texture(int triangle, const Projector::Piece& piece, const TriangleSetup& planes, float turn) {
    const auto [a, b, c] = batch_.triangles[triangle];
    Eigen::Matrix3f places;
    places << batch_.uvs[a].homogeneous(), batch_.uvs[b].homogeneous(), batch_.uvs[c].homogeneous();
    places.topRows<2>() *= batch_.tiling;
    places *= piece.corners;
    for (int k = 0; k < 3; ++k) place_[k] = planes.interpolate(places(k, 0), places(k, 1), places(k, 2));
    const float area = places.determinant() / places.row(2).prod() * static_cast<float>(batch_.texture->size(0).area());
    level_ = level_for(*batch_.texture, std::sqrt(std::abs(area / turn))).first;
  }

  [[nodiscard]] bool is_solid_at(int x, int y) const {
    float alpha = 255;
    if (const Mipmap* texture = texture_) {
      const double w = 1 / place_[2].at(x + 0.5, y + 0.5);
      const auto along = [&](int axis) { return static_cast<float>(place_[axis].at(x + 0.5, y + 0.5) * w); };
      const cv::Size size = texture->size(level_);
      alpha = texture->levels[level_](1 + wrapped_texel(along(1), size.height, texture->wrap_v),
                                      1 + wrapped_texel(along(0), size.width, texture->wrap_u))[3];
    }
    const float blended = is_viewed() ? kHidingAlpha : kShadowDither[2 * (y & 1) + (x & 1)];
    alpha *= batch_.colour[3];
    if (batch_.alpha == AlphaMode::kMask) alpha = alpha >= 255 * batch_.alpha_cutoff ? 255.0F : 0.0F;
    return alpha * batch_.presence >= blended;
  }

  void fill(int row, int from, int to) {
    float* const depths = map_.depth[row];
    const auto first = static_cast<float>(depth_.at(from + 0.5, row + 0.5));
    const auto at = [first, from, step = static_cast<float>(depth_.per_x), nearest = nearest_](int x) {
      return std::min(first + step * static_cast<float>(x - from), nearest);
    };
    if (!has_holes_ && !is_viewed()) {
      for (int x = from; x < to; ++x) depths[x] = std::max(depths[x], at(x));
      return;
    }
    for (int x = from; x < to; ++x) {
      if (at(x) <= depths[x] || (has_holes_ && !is_solid_at(x, row))) continue;
      depths[x] = at(x);
      if (is_viewed()) map_.surfaces(row, x) = surface_;
    }
  }

  DepthMap& map_;
  const Batch& batch_;
  bool is_flat_;
  const Mipmap* texture_;  ///< If its alpha counts.
  bool has_holes_;
  Plane depth_;
  float nearest_ = 0;
  int surface_ = 0;
  std::array<Plane, 3> place_;  ///< On the texture, homogeneous.
  int level_ = 0;
};

}  // namespace

DepthMap::DepthMap(cv::Size size, bool keeps_surfaces) : depth(size) {
  std::fill_n(depth[0], depth.total(), kNoDepth);
  if (keeps_surfaces) surfaces = cv::Mat1i::zeros(size);
}

void DepthMap::draw(const Batch& batch, const Eigen::Matrix4f& projection, bool is_flat) {
  const Projector project(projection, batch, 0);
  if (batch.patch || batch.blend != BlendMode::kNormal || !project.may_touch(depth.size())) return;
  const std::vector<Vec4> points = project.all();
  DepthPainter painter(*this, batch, is_flat);
  for (int triangle = 0; triangle < count(batch.triangles); ++triangle) {
    const auto [a, b, c] = batch.triangles[triangle];
    project.pieces(triangle, points[a], points[b], points[c],
                   [&](const Projector::Piece& piece) { painter.draw(triangle, piece); });
  }
}

}  // namespace pegbar::raster
