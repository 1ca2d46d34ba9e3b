#include <opencv2/imgproc.hpp>

#include "builders/texture/far_side.hpp"
#include "builders/texture/ink.hpp"
#include "builders/turning/shell.hpp"
#include "core/parallel.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

/// A stand-in is added only if no station is within this many degrees of it.
constexpr float kMirrorGap = 30;
constexpr float kFarSideGap = 60;

constexpr float kClearLead = 0.4F;  // Of the parent's depth.
constexpr float kDepthCells = 100;
constexpr int kStreaks = 60;  // Up a part: anything thinner is one.

bool is_open(const Turnaround& turnaround, const Heading& heading, float gap) {
  return turnaround.stations[turnaround.nearest_station(heading.yaw)].heading.toward.dot(heading.toward) <
         std::cos(radians(gap));
}

/// Flipped left to right, then moved to the right.
Plate flipped_plate(Plate plate, const Heading& heading, float shift) {
  const Eigen::Affine2f flip = Eigen::Translation2f(shift, 0) * Eigen::Scaling(-1.0F, 1.0F);
  plate.to_agreed = flip * plate.to_agreed * flip;
  for (Picture& picture : plate.pictures) {
    picture.drawing = picture.drawing.mirrored(heading.yaw);
    picture.drawing.placement.move(Eigen::Affine2f(Eigen::Translation2f(shift, 0)));
  }
  return plate;
}

float middle_x(const Troupe& troupe) {
  return troupe.solid.points.empty() ? 0 : geometry::bounds(troupe.solid).center().x();
}

/// A troupe from the other side is its twin from this one.
Plate mirror_plate(const Turnaround& turnaround, int index, int station, const Heading& heading) {
  const Troupe& troupe = turnaround.troupes[index];
  const int twin = turnaround.layers[troupe.layer].twin;
  const bool has_twin = twin != kNone && turnaround.troupes[turnaround.layers[twin].troupe].layer == twin;
  const Troupe& donor = has_twin ? turnaround.troupes[turnaround.layers[twin].troupe] : troupe;
  Plate plate = flipped_plate(donor.plates[station], heading, (middle_x(troupe) + middle_x(donor)) * heading.right.x());
  for (Picture& picture : plate.pictures) {
    const int other = turnaround.layers[picture.layer].twin;
    if (other != kNone && turnaround.layers[other].troupe == index) picture.layer = other;
    picture.cels.resize(turnaround.layers[picture.layer].alternates.size(), picture.cels.front());
  }
  std::erase_if(plate.pictures,
                [&](const Picture& picture) { return turnaround.layers[picture.layer].troupe != index; });
  return plate;
}

/// Paints a plate's back with what the station nearest to each side of it shows of its solid there. False if no station
/// sees that far round.
bool paint_from_sides(const Turnaround& turnaround, const Troupe& troupe, const Plate& back, const Ink& ink,
                      Image& pixels) {
  const PartDrawing& own = back.pictures[0].drawing;
  const DepthSpan depths(troupe.solid, own.heading, own.bounds().sizes().maxCoeff() / kDepthCells);
  std::vector<std::tuple<Heading, Eigen::Affine2f, Image>> sides;
  for (const float way : {-1.0F, 1.0F}) {
    const int station = turnaround.nearest_station(own.heading.yaw + way * 60);
    const Plate& plate = troupe.plates[station];
    const Heading& heading = turnaround.stations[station].heading;
    if (plate.pictures.empty() || heading.toward.dot(own.heading.toward) < -0.2F) return false;
    PartDrawing side = plate.pictures[0].drawing;
    side.set_cel(plate.whole());
    sides.emplace_back(
        heading, Eigen::Translation2f(-Vec2(side.cel.offset.x, side.cel.offset.y)) * plate.canvas_to_agreed().inverse(),
        without_outline(side, ink).pixels);
  }
  const Eigen::Affine2f to_plane =
      back.canvas_to_agreed() * Eigen::Translation2f(Vec2(own.cel.offset.x + 0.5, own.cel.offset.y + 0.5));
  const float middle = (back.to_agreed * own.bounds().center()).x();
  for (int y = 0; y < pixels.rows; ++y) {
    for (int x = 0; x < pixels.cols; ++x) {
      const Vec2 point = to_plane * Vec2(x, y);
      const auto& [heading, to_cel, colours] = sides[point.x() < middle ? 0 : 1];
      pixels(y, x) = image::nearest(colours, to_cel * heading.project(own.heading.lift(point, depths.at(point)[0])));
    }
  }
  // What the side sees edge on comes out in streaks.
  cv::medianBlur(pixels, pixels, 2 * std::clamp(pixels.rows / kStreaks, 1, 100) + 1);
  return true;
}

/// The same outline, round what the sides show of the back, or else round the colours that reach its edge.
Cel guessed_back(const Turnaround& turnaround, const Troupe& troupe, const Plate& back, const Ink& ink, bool is_head) {
  const PartDrawing& drawing = back.pictures[0].drawing;
  const Image colours = without_outline(drawing, ink).pixels;
  Image pixels(colours.size());
  if (!paint_from_sides(turnaround, troupe, back, ink, pixels)) {
    cv::resize(guess_far_side(colours, drawing.coverage, ink.width / drawing.placement.scale(), is_head), pixels,
               colours.size());
  }
  Image changed;
  cv::absdiff(colours, drawing.cel.pixels | cv::Scalar(0, 0, 0, 255), changed);
  Mask unchanged;
  cv::inRange(changed, cv::Scalar::all(0), cv::Scalar::all(0), unchanged);
  drawing.cel.pixels.copyTo(pixels, ~unchanged);
  cv::insertChannel(image::alpha_of(drawing.cel.pixels), pixels, 3);
  return {pixels, drawing.cel.offset};
}

/// How many times a troupe, and those that it hangs from, lie clearly before their parents, less the times behind.
int forwardness(const Turnaround& turnaround, const Troupe& troupe, const Vec3& toward) {
  if (troupe.parent == kNone) return 0;
  const Troupe& parent = turnaround.troupes[troupe.parent];
  const Box3 box = geometry::bounds(parent.solid);
  const float lead =
      toward.dot(geometry::bounds(troupe.solid).center() - box.center()) / toward.cwiseAbs().dot(box.sizes());
  return forwardness(turnaround, parent, toward) + (lead > kClearLead ? 1 : 0) - (lead < -kClearLead ? 1 : 0);
}

/// A limb has no face, and is much the same from behind. Its joints were drawn for one order, which it keeps if it can.
Plate far_plate(const Turnaround& turnaround, const Troupe& troupe, int station, const FigurePart& part,
                const Ink& ink) {
  const Heading heading(turnaround.stations[station].heading.yaw + 180);
  Plate plate = flipped_plate(troupe.plates[station], heading, 0);
  std::erase_if(plate.pictures, [&](const Picture& picture) { return turnaround.layers[picture.layer].is_decal; });
  for (Picture& picture : plate.pictures)
    picture.drawing.order += count(turnaround.layers) * forwardness(turnaround, troupe, heading.toward);
  const auto host = std::ranges::find(plate.pictures, troupe.layer, &Picture::layer);
  if (host == plate.pictures.end() || part.anatomy >= Anatomy::kTail ||
      (part.twin != kNone && part.anatomy != Anatomy::kOnHead))
    return plate;
  host->drawing.set_cel(plate.whole());
  plate.pictures = {*host};
  Picture& back = plate.pictures[0];
  back.drawing.set_cel(guessed_back(turnaround, troupe, plate, ink, part.anatomy == Anatomy::kHead));
  std::ranges::fill(back.cels, back.drawing.cel);
  return plate;
}

template <class MakePlate>
void insert_station(Turnaround& turnaround, const Heading& heading, const MakePlate& make_plate) {
  std::vector<Plate> plates(turnaround.troupes.size());
  parallel_for(count(plates), [&](int troupe) { plates[troupe] = make_plate(troupe); });
  const auto place =
      std::ranges::count_if(turnaround.stations, [&](const Station& other) { return other.heading.yaw < heading.yaw; });
  turnaround.stations.insert(turnaround.stations.begin() + place, {heading});
  for (int troupe = 0; troupe < count(plates); ++troupe) {
    std::vector<Plate>& own = turnaround.troupes[troupe].plates;
    own.insert(own.begin() + place, std::move(plates[troupe]));
  }
}

}  // namespace

void add_stand_ins(Turnaround& turnaround, const Figure& figure, const Ink& ink) {
  for (const Station& drawn : std::vector(turnaround.stations)) {
    const Heading other_side(wrapped_yaw(-drawn.heading.yaw));
    const int station = turnaround.nearest_station(drawn.heading.yaw);
    if (!is_open(turnaround, other_side, kMirrorGap)) continue;
    insert_station(turnaround, other_side,
                   [&](int troupe) { return mirror_plate(turnaround, troupe, station, other_side); });
  }
  std::vector<Station> seen = turnaround.stations;
  std::ranges::stable_sort(seen, {}, [](const Station& station) { return -std::abs(station.heading.toward.z()); });
  for (const Station& near : seen) {
    const Heading far(wrapped_yaw(near.heading.yaw + 180));
    const int station = turnaround.nearest_station(near.heading.yaw);
    if (!is_open(turnaround, far, kFarSideGap)) continue;
    insert_station(turnaround, far, [&](int index) {
      const Troupe& troupe = turnaround.troupes[index];
      return far_plate(turnaround, troupe, station, figure.parts[troupe.host], ink);
    });
  }
}

}  // namespace pegbar::builders
