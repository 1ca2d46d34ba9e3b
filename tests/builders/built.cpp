#include "built.hpp"

#include <map>

#include "builders/sheet/sort_art.hpp"
#include "image/sampling.hpp"

namespace pegbar::testing {
namespace {

template <class Named>
int place_of(const std::vector<Named>& items, const std::string& name) {
  for (int place = 0; place < count(items); ++place) {
    if (items[place].name == name) return place;
  }
  throw std::runtime_error("nothing is named " + name);
}

}  // namespace

builders::Figure studied(const Artwork& art, const Hints& hints) {
  return builders::study(builders::sort_art(art, hints), hints);
}

Built::Built(const Artwork& art, const builders::BuildOptions& options, const Hints& hints) {
  builders::Figure figure = studied(art, hints);
  character_ = builders::build_character(figure, options);
}

const Mesh& Built::mesh(const std::string& part) const {
  return character_.parts[place_of(character_.parts, part)].alternates.front().meshes.front();
}

int Built::joint(const std::string& name) const {
  return place_of(character_.joints, name);
}

Vec3 Built::to_doll(const Vec3& point) const {
  const ArtView& view = character_.views.front();
  const float pixels_per_unit = static_cast<float>(view.width) / 1.5F;
  const Vec2 shift = (view.origin - on_canvas(Vec3::Zero(), 0, {static_cast<int>(pixels_per_unit)})) / pixels_per_unit;
  return point * view.pixels_per_metre / pixels_per_unit + builders::Heading(view.yaw).lift({shift.x(), -shift.y()});
}

geometry::Surface Built::surface(const std::string& part) const {
  geometry::Surface result = welded(mesh(part).surface);
  for (Vec3& point : result.points) point = to_doll(point);
  return result;
}

std::vector<Built::Spot> Built::spots(const std::string& part) const {
  const Mesh& painted = mesh(part);
  const Image& atlas = character_.textures.front().image;
  std::vector<Spot> found;
  for (const auto& [a, b, c] : painted.surface.triangles) {
    const std::vector<Vec3>& points = painted.surface.points;
    const Vec2 uv = (painted.uvs[a] + painted.uvs[b] + painted.uvs[c]) / 3;
    found.push_back({to_doll((points[a] + points[b] + points[c]) / 3),
                     image::nearest(atlas, uv.cwiseProduct(Vec2(atlas.cols, atlas.rows)))});
  }
  return found;
}

geometry::Surface welded(const geometry::Surface& surface) {
  geometry::Surface result{{}, surface.triangles};
  std::map<std::array<float, 3>, int> places;
  for (Triangle& corners : result.triangles) {
    for (int& corner : corners) {
      const Vec3& point = surface.points[corner];
      const auto [entry, is_new] = places.try_emplace({point.x(), point.y(), point.z()}, count(result.points));
      if (is_new) result.points.push_back(point);
      corner = entry->second;
    }
  }
  return result;
}

bool holds(const geometry::Surface& surface, const Vec3& point) {
  float angle = 0;
  for (const Triangle& corners : surface.triangles) {
    const auto toward = [&](int k) { return (surface.points[corners[k]] - point).normalized().eval(); };
    const Vec3 a = toward(0);
    const Vec3 b = toward(1);
    const Vec3 c = toward(2);
    angle += 2 * std::atan2(a.dot(b.cross(c)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
  }
  return angle > 2 * kPi;
}

float mean_error(const geometry::Surface& surface, const DollPart& part) {
  float total = 0;
  for (const Vec3& point : surface.points) total += std::abs(distance_to(part, point));
  return total / static_cast<float>(surface.points.size());
}

}  // namespace pegbar::testing
