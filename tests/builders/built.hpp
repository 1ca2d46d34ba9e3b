#pragma once

#include <string>
#include <vector>

#include "builders/build_character.hpp"
#include "support/doll.hpp"

namespace pegbar::testing {

builders::Figure studied(const Artwork& art, const Hints& hints = {});

/// A character built from a doll's drawings, measured in the doll's own space.
class Built {
 public:
  explicit Built(const Artwork& art, const builders::BuildOptions& options = {.triangles = 6000},
                 const Hints& hints = {});

  [[nodiscard]] const Character& character() const { return character_; }
  [[nodiscard]] const Mesh& mesh(const std::string& part) const;
  [[nodiscard]] int joint(const std::string& name) const;

  /// Depth is known only up to a shift, so the trunk's middle is taken to be at z = 0.
  [[nodiscard]] Vec3 to_doll(const Vec3& point) const;

  /// A part in the doll's space, with its seams welded.
  [[nodiscard]] geometry::Surface surface(const std::string& part) const;

  struct Spot {
    Vec3 place;
    Pixel colour;
  };

  /// The middle of each triangle, and its texel.
  [[nodiscard]] std::vector<Spot> spots(const std::string& part) const;

 private:
  Character character_;
};

geometry::Surface welded(const geometry::Surface& surface);

/// Whether a closed surface holds a point, by its winding number.
bool holds(const geometry::Surface& surface, const Vec3& point);

/// The mean distance of a surface's vertices from a part.
float mean_error(const geometry::Surface& surface, const DollPart& part);

}  // namespace pegbar::testing
