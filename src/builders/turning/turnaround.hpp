#pragma once

#include <span>
#include <string>
#include <vector>

#include "builders/figure/figure.hpp"
#include "builders/shape/forms.hpp"

/// A view's plane is met in two forms here. On the *drawn* one each part is where the artist put it. On the *agreed*
/// one its drawings have been moved, stretched and turned to be views of one solid.
namespace pegbar::builders {

/// An angle for which there are drawings, or stand-ins for them.
struct Station {
  Heading heading;
  int view = kNone;  ///< The figure's, or kNone for a stand-in.
};

/// One layer of the art, through all the views.
struct ArtLayer {
  std::string name;
  std::vector<std::string> alternates;  ///< The first is its own drawing.
  int troupe = 0;
  int twin = kNone;
  bool is_decal = false;
};

struct Picture {
  int layer = 0;
  PartDrawing drawing;    ///< On the drawn plane.
  std::vector<Cel> cels;  ///< For each alternate.
};

/// A troupe at one station. Its pictures share a canvas.
struct Plate {
  std::vector<Picture> pictures;  ///< The farthest first; none if it is not drawn.
  Eigen::Affine2f to_agreed = Eigen::Affine2f::Identity();

  [[nodiscard]] Eigen::Affine2f canvas_to_agreed() const;
  [[nodiscard]] Cel whole() const;
};

/// A body, and the layers that lie on it and move with it.
struct Troupe {
  int host = 0;               ///< The figure's part.
  int layer = 0;              ///< The host's.
  int parent = kNone;         ///< Comes before it.
  geometry::Surface solid;    ///< As it was sculpted from the agreed planes.
  std::vector<Plate> plates;  ///< By station.
};

struct Turnaround {
  std::vector<Station> stations;  ///< Two or more, by rising yaw, and no more than half a turn apart.
  std::vector<ArtLayer> layers;
  std::vector<Troupe> troupes;

  [[nodiscard]] int after(int station) const { return (station + 1) % count(stations); }
  [[nodiscard]] float span(int station) const {
    return wrapped_yaw(stations[after(station)].heading.yaw - stations[station].heading.yaw);
  }

  /// A share `t` of the way from a station to the next.
  [[nodiscard]] Heading heading(int station, float t) const {
    return Heading(stations[station].heading.yaw + t * span(station));
  }

  /// Null if the layer is not drawn there.
  [[nodiscard]] const Picture* picture(int layer, int station) const;

  /// The nearest troupe that this one hangs from and that is drawn there, or kNone.
  [[nodiscard]] int carrier(int troupe, int station) const;

  [[nodiscard]] int nearest_station(float yaw) const;
};

/// The art just as it was drawn, with what the figure knows of it. `shapes` are the figure's.
Turnaround gather_turnaround(const ModelSheet& sheet, const Figure& figure, std::span<const PartShape> shapes);

/// Adds the mirror image of any side that is drawn alone, and then a guess at the back if none is drawn.
void add_stand_ins(Turnaround& turnaround, const Figure& figure, const Ink& ink);

}  // namespace pegbar::builders
