#include "builders/shape/landmarks.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/shape/colour_matches.hpp"
#include "builders/shape/relief.hpp"
#include "builders/shape/sections.hpp"

namespace pegbar::builders {
namespace {

constexpr float kSpacing = 0.17F;    // Girths between landmarks, which gives a busy face about sixty.
constexpr float kAgreement = 0.04F;  // Girths by which the matches that back one landmark may differ in depth.
constexpr float kOverruled = 0.4F;   // Girths round a hinted landmark in which the found ones are dropped.
constexpr float kSlimmest =
    0.045F;  // Of the figure's height; on a slimmer limb the pen's wobble is as deep as any hollow.
constexpr int kMostLandmarks = 80;
constexpr float kHintedLandmarkTrust = 30;
constexpr float kDecalTrust = 4;

std::vector<Landmark> hinted_landmarks(const Figure& figure, const FigurePart& part, const std::vector<Marks>& hinted,
                                       const geometry::Surface& surface, float size) {
  std::vector<Landmark> landmarks;
  for (const Marks& marks : hinted) {
    std::vector<Sighting> sightings;
    for (const auto& [view, pixel] : marks) {
      const PartDrawing* drawing = part.in_view(figure.hinted_view(view));
      if (drawing != nullptr) sightings.push_back({drawing->heading, drawing->placement.to_plane(pixel)});
    }
    const auto gives_depth = [&](const Sighting& one) {
      return one.heading.across(sightings[0].heading) > kLeastParallax;
    };
    if (std::none_of(sightings.begin(), sightings.end(), gives_depth)) continue;
    Landmark& landmark =
        landmarks.emplace_back(Landmark{triangulated(sightings, Vec3::Zero()), kHintedLandmarkTrust, {}});
    // The most frontal view keeps its picture: the spot that it shows there slides along its line of sight.
    const Sighting& frontal = *std::max_element(sightings.begin(), sightings.end(), [](auto& a, auto& b) {
      return a.heading.toward.z() < b.heading.toward.z();
    });
    if (const auto depth = Relief(surface, frontal.heading, size / 60).depth_at(frontal.on_plane))
      landmark.from = frontal.heading.lift(frontal.on_plane, *depth);
  }
  return landmarks;
}

/// The middle of each separate mark in a decal's drawing: one layer may hold both eyes.
std::vector<Vec2> marks_in(const PartDrawing& drawing) {
  cv::Mat1i labels;
  cv::Mat1i facts;
  cv::Mat1d centres;
  const int found = cv::connectedComponentsWithStats(drawing.coverage > 32, labels, facts, centres);
  std::vector<Vec2> marks;
  for (int label = 1; label < found; ++label) {
    if (facts(label, cv::CC_STAT_AREA) * 5 < cv::countNonZero(labels)) continue;
    const cv::Point offset = drawing.cel.offset;
    marks.push_back(
        drawing.placement.to_plane(Vec2(offset.x + centres(label, 0) + 0.5, offset.y + centres(label, 1) + 0.5)));
  }
  return marks;
}

/// Each mark of the fullest drawing, placed by the views that show a mark at its height and near where it should be.
void add_decal_landmarks(const FigurePart& decal, const geometry::Surface& surface, float size,
                         std::vector<Landmark>& landmarks) {
  const PartDrawing& fullest = *std::max_element(decal.drawings.begin(), decal.drawings.end(),
                                                 [&](auto& a, auto& b) { return a.area() < b.area(); });
  // What wraps round the part, as a wide mouth does, has a different middle in each view.
  const std::vector<Vec2> marks = marks_in(fullest);
  if (fullest.bounds().sizes().x() / static_cast<float>(marks.size()) > 0.7F * size) return;
  const Relief relief(surface, fullest.heading, size / 40);
  for (const Vec2& mark : marks) {
    const std::optional<float> depth = relief.depth_at(mark);
    if (!depth) continue;
    const Vec3 hit = fullest.heading.lift(mark, *depth);
    std::vector<Sighting> sightings{{fullest.heading, mark, Vec2::Constant(4)}};
    for (const PartDrawing& other : decal.drawings) {
      if (other.heading.across(fullest.heading) < kLeastParallax) continue;
      for (const Vec2& seen : marks_in(other)) {
        const Vec2 miss = (seen - other.heading.project(hit)).cwiseAbs();
        const float trust = square(other.area() / fullest.area());
        if (miss.x() < 0.4F * size && miss.y() < 0.12F * size) sightings.push_back({other.heading, seen, {trust, 0}});
      }
    }
    if (sightings.size() > 1) landmarks.push_back({triangulated(sightings, hit), kDecalTrust, {}});
  }
}

/// A true edge is matched in row after row at about one depth; chance matches stand alone. The best backed come first.
void add_colour_landmarks(const std::vector<ColourMatch>& matches, float size, std::vector<Landmark>& landmarks) {
  constexpr int kLeastBacking = 5;
  std::vector<std::pair<int, Vec3>> backed;
  for (const ColourMatch& match : matches) {
    int backing = 0;
    int near = 0;
    Vec3 sum = Vec3::Zero();
    for (const ColourMatch& other : matches) {
      if ((other.point - match.point).squaredNorm() > square(kSpacing * size)) continue;
      ++near;
      if (std::abs(other.offset - match.offset) > kAgreement * size) continue;
      ++backing;
      sum += other.point;
    }
    if (backing >= kLeastBacking && 2 * backing > near) backed.emplace_back(backing, sum / static_cast<float>(backing));
  }
  std::stable_sort(backed.begin(), backed.end(), [](auto& a, auto& b) { return a.first > b.first; });
  for (const auto& candidate : backed) {
    const auto crowds = [&](const Landmark& other) {
      return (other.point - candidate.second).norm() < kSpacing * size;
    };
    if (count(landmarks) < kMostLandmarks && std::none_of(landmarks.begin(), landmarks.end(), crowds)) {
      landmarks.push_back(
          {candidate.second, std::min(static_cast<float>(candidate.first) / (2 * kLeastBacking), 1.5F), {}});
    }
  }
}

/// The side that no view shows is painted as the mirror image of the other, and so must be shaped like it.
void add_other_side(const Figure& figure, const FigurePart& part, const geometry::Surface& surface, float size,
                    std::vector<Landmark>& landmarks) {
  const auto unmatched = [&](const PartDrawing& one) { return figure.missing_side(one.heading).has_value(); };
  if (std::none_of(part.drawings.begin(), part.drawings.end(), unmatched)) return;
  const auto off_surface = [&](const Vec3& point) {
    return (surface.points[geometry::nearest_vertex(surface, point)] - point).norm();
  };
  const float middle = geometry::bounds(surface).center().x();
  for (Landmark image : std::vector(landmarks)) {
    const float drawn_off = off_surface(image.point);
    image.point.x() = 2 * middle - image.point.x();
    const auto crowds = [&](const Landmark& other) { return (other.point - image.point).norm() < kSpacing * size; };
    if (off_surface(image.point) < drawn_off + 2 * kAgreement * size &&
        std::none_of(landmarks.begin(), landmarks.end(), crowds))
      landmarks.push_back(image);
  }
}

}  // namespace

float girth(const std::vector<Silhouette>& silhouettes) {
  float width = 0;
  for (const Silhouette& one : silhouettes) width += one.bounds.sizes().x() / static_cast<float>(silhouettes.size());
  return std::min(width, silhouettes.front().bounds.sizes().y()) / 2;
}

std::vector<Landmark> find_landmarks(const Figure& figure, int part, const geometry::Surface& surface,
                                     const std::vector<Silhouette>& silhouettes) {
  const FigurePart& host = figure.parts[part];
  const float size = girth(silhouettes);
  std::vector<Landmark> hinted =
      hinted_landmarks(figure, host, host.hints.landmarks.value_or(std::vector<Marks>()), surface, size);
  if (size < kSlimmest * figure.height || (host.hints.landmarks && host.hints.landmarks->empty())) return hinted;
  std::vector<Landmark> landmarks;
  for (const FigurePart& other : figure.parts) {
    if (other.form == Form::kDecal && other.parent == part) add_decal_landmarks(other, surface, size, landmarks);
  }
  // A limb that was posed anew is not seen from quite the angle that its view says.
  if (!host.pose) add_colour_landmarks(match_colours(host.drawings, surface, silhouettes, size), size, landmarks);
  if (host.twin == kNone && !host.pose) add_other_side(figure, host, surface, size, landmarks);
  const auto drop_near = [&](const std::vector<Landmark>& others, float girths) {
    std::erase_if(landmarks, [&](const Landmark& found) {
      return std::any_of(others.begin(), others.end(),
                         [&](const Landmark& other) { return (other.point - found.point).norm() < girths * size; });
    });
  };
  drop_near(hinted, kOverruled);
  drop_near(hinted_landmarks(figure, host, host.hints.struck, surface, size), kSpacing / 2);
  landmarks.insert(landmarks.end(), hinted.begin(), hinted.end());
  return landmarks;
}

}  // namespace pegbar::builders
