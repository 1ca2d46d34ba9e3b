#include "raster/depth_map.hpp"

#include <opencv2/core/hal/intrin.hpp>

#include "raster/facets.hpp"

namespace pegbar::raster {
namespace {

/// Over this alpha, a texel of a cut-out stops the light. It is low, so that a wash has a shadow.
constexpr float kShadingAlpha = 90;

/// Over this alpha, a viewer sees too little of what is behind to tell how that is lit.
constexpr float kHidingAlpha = 230;

/// A cut-out is read from a level with texels at least as large as the map's, which stays in the cache.
constexpr float kCoarser = 1.7F;

/// The first row or column whose centre is not before a place.
inline int first_centre(float place) {
  const auto whole = static_cast<int>(place - 0.5F);
  return whole + static_cast<int>(static_cast<float>(whole) < place - 0.5F);
}

/// A triangle whose corners run down the map.
class Descent {
 public:
  explicit Descent(const std::array<Vec3, 3>& points)
      : corners_{points[0].head<2>(), points[1].head<2>(), points[2].head<2>()} {
    for (const int k : {0, 1, 0}) {
      if (corners_[k].y() > corners_[k + 1].y()) std::swap(corners_[k], corners_[k + 1]);
    }
    const auto slope = [&](int from, int to) {
      return (corners_[to].x() - corners_[from].x()) / (corners_[to].y() - corners_[from].y());
    };
    slopes_ = {slope(0, 1), slope(1, 2), slope(0, 2)};
  }

  /// The columns of a row whose centres are within it.
  [[nodiscard]] std::pair<int, int> span(int row, int columns) const {
    const float y = static_cast<float>(row) + 0.5F;
    const int side = y < corners_[1].y() ? 0 : 1;
    const float along = corners_[0].x() + slopes_[2] * (y - corners_[0].y());
    const float across = corners_[side].x() + slopes_[side] * (y - corners_[side].y());
    return {std::max(first_centre(std::min(along, across)), 0),
            std::min(first_centre(std::max(along, across)), columns)};
  }

 private:
  std::array<Vec2, 3> corners_;
  std::array<float, 3> slopes_{};
};

[[gnu::always_inline]] inline int wrapped_texel(float place, int size, Wrap wrap) {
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
        texture_(batch.alpha == AlphaMode::kOpaque ? nullptr : batch.texture) {}

  void draw(int triangle, const Projector::Piece& piece) {
    const auto& [a, b, c] = piece.points;
    const Vec3 low = a.cwiseMin(b).cwiseMin(c);
    const Vec3 high = a.cwiseMax(b).cwiseMax(c);
    const float turn = (b.x() - a.x()) * (c.y() - a.y()) - (b.y() - a.y()) * (c.x() - a.x());
    const bool backward = (turn > 0) != batch_.mirrored;
    if (!std::isnormal(turn) || (backward && (is_viewed() ? !batch_.double_sided : batch_.closed))) return;
    const cv::Range rows(std::max(first_centre(low.y()), 0), std::min(first_centre(high.y()), map_.depth.rows));
    if (rows.start >= rows.end ||
        std::max(first_centre(low.x()), 0) >= std::min(first_centre(high.x()), map_.depth.cols))
      return;
    TriangleSetup planes;
    planes.weights = barycentric_weights(piece.points);
    depth_ = planes.interpolate(a.z(), b.z(), c.z());
    nearest_ = high.z();
    if (is_viewed()) surface_ = surface_of(triangle, backward);

    const Descent descent(piece.points);
    if (texture_ == nullptr) return is_viewed() ? fill_solid<true>(descent, rows) : fill_solid<false>(descent, rows);
    lay_texture(triangle, piece, planes, turn);
    for (int row = rows.start; row < rows.end; ++row) {
      const auto [from, to] = descent.span(row, map_.depth.cols);
      fill_cut_out(row, from, to);
    }
  }

 private:
  [[nodiscard]] bool is_viewed() const { return map_.surfaces.data != nullptr; }

  [[nodiscard]] int surface_of(int triangle, bool backward) const {
    const auto [a, b, c] = batch_.triangles[triangle];
    const Eigen::Matrix3f axes = batch_.placement.linear();
    const Vec3 normal =
        (axes * (batch_.points[b] - batch_.points[a])).cross(axes * (batch_.points[c] - batch_.points[a])).normalized();
    std::uint32_t packed = static_cast<std::uint32_t>(catcher_of(batch_.response, is_flat_)) << 3 * kNormalBits;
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
    level_ = level_for(*batch_.texture, kCoarser * std::sqrt(std::abs(area / turn))).first;
  }

  /// The least alpha of the texture at which a texel of the map is solid. How faint a shadow is, is its map's affair.
  [[nodiscard]] float least_alpha() const {
    if (batch_.alpha == AlphaMode::kMask) return 255 * batch_.alpha_cutoff / batch_.colour[3];
    return is_viewed() ? kHidingAlpha / batch_.colour[3] : kShadingAlpha;
  }

  /// Four texels at a time, since most rows are short. The last four may run into the next row, and change nothing
  /// there.
  template <bool kKeepsSurfaces>
  void fill_solid(const Descent& descent, cv::Range rows) {
    const int columns = map_.depth.cols;
    const Plane plane = depth_;
    const cv::v_float32x4 step = cv::v_setall_f32(static_cast<float>(plane.per_x));
    const cv::v_float32x4 nearest = cv::v_setall_f32(nearest_);
    const cv::v_int32x4 surface = cv::v_setall_s32(surface_);
    for (int row = rows.start; row < rows.end; ++row) {
      const auto [from, to] = descent.span(row, columns);
      float* const depths = map_.depth[row];
      const cv::v_float32x4 first = cv::v_setall_f32(static_cast<float>(plane.at(from + 0.5, row + 0.5)));
      const cv::v_float32x4 length = cv::v_setall_f32(static_cast<float>(to - from));
      cv::v_float32x4 along(0, 1, 2, 3);
      for (int x = from; x < to; x += 4, along += cv::v_setall_f32(4)) {
        const cv::v_float32x4 depth = cv::v_min(first + step * along, nearest);
        const cv::v_float32x4 held = cv::v_load(depths + x);
        const cv::v_float32x4 takes = (depth > held) & (along < length);
        cv::v_store(depths + x, cv::v_select(takes, depth, held));
        if constexpr (kKeepsSurfaces) {
          int* const surfaces = map_.surfaces[row] + x;
          cv::v_store(surfaces, cv::v_select(cv::v_reinterpret_as_s32(takes), surface, cv::v_load(surfaces)));
        }
      }
    }
  }

  void fill_cut_out(int row, int from, int to) {
    float* const depths = map_.depth[row];
    int* const surfaces = is_viewed() ? map_.surfaces[row] : nullptr;
    const auto ramp = [&](const Plane& plane) { return Vec2(plane.at(from + 0.5, row + 0.5), plane.per_x); };
    const std::array<Vec2, 4> ramps{ramp(place_[0]), ramp(place_[1]), ramp(place_[2]), ramp(depth_)};
    const cv::Size size = texture_->size(level_);
    const Pixel* const texels = &texture_->levels[level_](1, 1);
    const float least = least_alpha();
    for (int x = from; x < to; ++x) {
      const auto here = [&](int which) { return ramps[which][0] + ramps[which][1] * static_cast<float>(x - from); };
      const float depth = std::min(here(3), nearest_);
      if (depth <= depths[x]) continue;
      const float w = 1 / here(2);
      const int column = wrapped_texel(here(0) * w, size.width, texture_->wrap_u);
      const int line = wrapped_texel(here(1) * w, size.height, texture_->wrap_v);
      if (static_cast<float>(texels[line * (size.width + 2) + column][3]) < least) continue;
      depths[x] = depth;
      if (surfaces != nullptr) surfaces[x] = surface_;
    }
  }

  DepthMap& map_;
  const Batch& batch_;
  bool is_flat_;
  const Mipmap* texture_;  ///< If its alpha counts.

  Plane depth_;
  float nearest_ = 0;
  int surface_ = 0;
  std::array<Plane, 3> place_;  ///< On the texture, homogeneous.
  int level_ = 0;
};

}  // namespace

DepthMap::DepthMap(cv::Size size, bool keeps_surfaces) : depth(size.height + 2, size.width) {
  // The spare rows are for a last vector to run into.
  std::fill_n(depth[0], depth.total(), kNoDepth);
  if (keeps_surfaces) surfaces = cv::Mat1i(depth.size(), 0).rowRange(0, size.height);
  depth = depth.rowRange(0, size.height);
}

void DepthMap::draw(const Batch& batch, const Eigen::Matrix4f& projection, bool is_flat) {
  const Projector project(projection, batch, 0);
  const bool is_seen_through = !surfaces.empty() && 255 * opacity_of(batch) < kHidingAlpha;
  if (batch.patch || is_seen_through || batch.blend != BlendMode::kNormal || !project.may_touch(depth.size())) return;
  const std::vector<Vec4> points = project.all();
  DepthPainter painter(*this, batch, is_flat);
  for (int triangle = 0; triangle < count(batch.triangles); ++triangle) {
    const auto [a, b, c] = batch.triangles[triangle];
    project.pieces(triangle, points[a], points[b], points[c],
                   [&](const Projector::Piece& piece) { painter.draw(triangle, piece); });
  }
}

}  // namespace pegbar::raster
