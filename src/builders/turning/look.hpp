#pragma once

#include <span>

#include "builders/turning/shell.hpp"
#include "geometry/slide.hpp"

namespace pegbar::builders {

/// The trust from which a vertex counts as shared.
inline constexpr float kWellSeen = 0.6F;

/// Whether two shells are the same picture but for a slight stretch, as a ball is from any side, or an ear that cheats.
bool look_alike(const Shell& first, const Shell& second);

/// A small picture of a shell that has been slid to the angle midway to its neighbour.
struct Look {
  /// `slid` is the shell's, and `heading` the angle that it was slid to.
  Look(const Shell& shell, const geometry::Slid& slid, const Heading& heading, const Lattice& lattice);

  Image colours;      ///< Premultiplied.
  cv::Mat1f trust;    ///< As in Slid.
  cv::Mat1f stretch;  ///< How many times as wide as it was drawn.
  cv::Mat1i triangles;
};

/// How much of each corner makes a point.
Vec3 corner_shares(std::span<const Vec2> points, const Triangle& corners, const Vec2& point);

/// A point that moves with a mesh.
struct Tether {
  Triangle corners;
  Vec3 shares;

  template <class Value>
  Value operator()(const std::vector<Value>& values) const {
    return shares[0] * values[corners[0]] + shares[1] * values[corners[1]] + shares[2] * values[corners[2]];
  }
};

/// At a point, or near it if it is off the mesh. There must be a triangle.
Tether tether_at(std::span<const Triangle> triangles, const std::vector<Vec2>& points, const Vec2& point);

/// One place on a part, on the midway plane: where the first of two looks has it, and where the second does.
using Tie = std::array<Vec2, 2>;

/// For each point of the midway plane, how far the second look has what the first has there. Only what both show well
/// is compared, and flat colour goes as its surroundings do.
class Drift {
 public:
  Drift(const Look& first, const Look& second, const Lattice& lattice, std::span<const Tie> ties);

  [[nodiscard]] Vec2 at(const Vec2& on_plane) const;

 private:
  Lattice nodes_;
  std::array<cv::Mat1f, 2> moves_;
};

struct Lag {
  float degrees = 0;
  float gain = 0;  ///< The share of the looks' difference that it explains.
};

/// By how much the face of a part has turned less than the camera, from the one look to the other; or if not
/// `lags`, by how much more, as a negative angle.
Lag find_lag(const Look& first, const Look& second, bool lags);

/// For each row of the lattice, the u left of which the first look is shown, and right of which the second. It keeps
/// to where they agree, and leaves each the side that it shows better. If `hinted`, it keeps to what they trust.
std::vector<float> find_seam(const Look& first, const Look& second, const Lattice& lattice, bool hinted);

}  // namespace pegbar::builders
