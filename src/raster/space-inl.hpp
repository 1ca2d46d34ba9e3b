// Points and directions, a vector of them at a time. Highway includes this once for each target, so its guard toggles.
#if defined(PEGBAR_RASTER_SPACE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEGBAR_RASTER_SPACE_INL
#undef PEGBAR_RASTER_SPACE_INL
#else
#define PEGBAR_RASTER_SPACE_INL
#endif

#include "raster/lanes-inl.hpp"
#include "raster/light_field.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::raster::HWY_NAMESPACE {

using Choice = hn::Mask<FloatTag>;

struct Triples {
  Floats x, y, z;
};

HWY_INLINE Triples splat(const Vec3& value) {
  return {splat(value[0]), splat(value[1]), splat(value[2])};
}

HWY_INLINE Triples minus(const Triples& a, const Triples& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

HWY_INLINE Triples times(const Triples& a, Floats factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}

/// The first plus so much of the second.
HWY_INLINE Triples moved(const Triples& a, const Triples& way, Floats by) {
  return {a.x + way.x * by, a.y + way.y * by, a.z + way.z * by};
}

HWY_INLINE Floats dot(const Triples& a, const Triples& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

HWY_INLINE Floats length_of(const Triples& a) {
  return hn::Sqrt(dot(a, a) + splat(1e-20F));
}

/// Four numbers, `stride` apart, as a plane.
HWY_INLINE Floats height_over(const float* plane, std::size_t stride, const Triples& point) {
  return splat(plane[0]) * point.x + splat(plane[stride]) * point.y + splat(plane[2 * stride]) * point.z +
         splat(plane[3 * stride]);
}

HWY_INLINE Floats row_times(const Eigen::Matrix4f& matrix, int row, const Triples& point) {
  return height_over(matrix.data() + row, 4, point);
}

/// Also gives the fourth coordinate that it was divided by.
HWY_INLINE Triples projected(const Eigen::Matrix4f& matrix, const Triples& point, Floats& w) {
  // What is behind the eye, or past the horizon, goes very far off instead.
  w = hn::Max(row_times(matrix, 3, point), splat(1e-6F));
  return times({row_times(matrix, 0, point), row_times(matrix, 1, point), row_times(matrix, 2, point)}, splat(1) / w);
}

HWY_INLINE bool any_of(Choice choice) {
  return !hn::AllFalse(kFloats, choice);
}

/// From 0 to `last`, even for a NaN.
HWY_INLINE Floats held_to(int last, Floats value) {
  return hn::Min(hn::IfThenElseZero(value > splat(0), value), splat(static_cast<float>(last)));
}

/// Of the element that holds each point, or of the nearest one. The first spans from 0 to 1.
HWY_INLINE Ints index_in(const cv::Mat1f& image, Floats x, Floats y, int spare = 0) {
  return hn::ConvertTo(kInts, held_to(image.rows - 1 - spare, y)) * hn::Set(kInts, image.cols) +
         hn::ConvertTo(kInts, held_to(image.cols - 1 - spare, x));
}

HWY_INLINE Floats gather(const cv::Mat1f& image, Ints index) {
  return hn::GatherIndex(kFloats, reinterpret_cast<const float*>(image.data), index);
}

/// Elements of an image in squares of four: the top-left, the next, and the two under those.
struct Squares {
  Floats upper_left, upper_right, lower_left, lower_right;
};

/// From the index of each top-left one.
HWY_INLINE Squares squares_of(const cv::Mat1f& image, const std::int32_t* indices) {
  HWY_ALIGN std::array<float, std::size_t{2} * kSamples> upper;
  HWY_ALIGN std::array<float, std::size_t{2} * kSamples> lower;
  fetch_pairs(reinterpret_cast<const float*>(image.data), image.cols, indices, upper.data(), lower.data());
  Squares squares{splat(0), splat(0), splat(0), splat(0)};
  hn::LoadInterleaved2(kFloats, upper.data(), squares.upper_left, squares.upper_right);
  hn::LoadInterleaved2(kFloats, lower.data(), squares.lower_left, squares.lower_right);
  return squares;
}

/// Points that the viewer sees.
struct Spots {
  Triples seen;     ///< Pixels and depth.
  Floats nearness;  ///< One over w.
  Triples point;    ///< In the world, as are the rest.
  Triples normal;
  Triples sight;  ///< Unit, toward the eye.

  Floats distance;  ///< From the eye.

  /// By how much depth may change from one node to the next on their surface, as one over that.
  [[nodiscard]] HWY_INLINE Floats per_slack(const LightField& field) const {
    return hn::Max(hn::Abs(dot(normal, sight)), splat(0.08F)) / (splat(static_cast<float>(field.step)) * nearness);
  }
};

HWY_INLINE Spots spots_at(const LightField& field, const Triples& seen, const Triples& unit_normal) {
  Floats nearness = splat(0);
  const Triples point = projected(field.to_world, seen, nearness);
  const Triples way =
      moved({splat(field.eye[0]), splat(field.eye[1]), splat(field.eye[2])}, point, splat(-field.eye[3]));
  const Triples sight = times(way, splat(1) / length_of(way));
  return {seen, nearness, point, unit_normal, sight, dot(minus(splat(field.lighting.eye), point), sight)};
}

}  // namespace pegbar::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
