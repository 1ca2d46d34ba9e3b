#include <opencv2/imgproc.hpp>

#include "builders/figure/stages.hpp"
#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "geometry/surface.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

constexpr float kLobeRows = 240;            // Up the part, at which its drawings are read.
constexpr float kSmallestWithLobes = 0.1F;  // Of the figure's height.
constexpr int kCornerReach = 5;             // Rows each way along the outline over which a notch turns.
constexpr float kNotchTurn = 0.4F;          // Radians.
constexpr float kShortestChord = 0.1F;      // Of the part's height, as is the next.
constexpr float kLongestChord = 0.4F;
constexpr float kShallowest = 0.14F;     // A lobe's area over the square of its chord; less is a mere swelling.
constexpr float kPlumpness = 0.9F;       // Of its convex hull; a tuft of hair has spikes.
constexpr float kTwinSlack = 0.35F;      // Of a lobe's height, by which its twin's top and bottom may differ together.
constexpr float kFarthestShift = 0.13F;  // Of the part's height, between the front's ears and the profile's.
constexpr float kFlapDepth = 0.4F;       // Of its oval.
constexpr float kFaintEdge = 25;         // Levels a pixel; any stronger edge counts about alike.
constexpr float kLeastScore = 0.3F;      // 1 is an oval that is drawn all round, in the lobe's colour.

Box2 box_of(const std::vector<Vec2>& points) {
  Box2 box;
  for (const Vec2& point : points) box.extend(point);
  return box;
}

/// The places along an anticlockwise outline where it turns inward most sharply.
std::vector<int> notches_in(const std::vector<Vec2>& outline) {
  const int size = count(outline);
  std::vector<float> turns(size);
  for (int k = 0; k < size; ++k) {
    const Vec2 in = outline[k] - outline[(k + size - kCornerReach) % size];
    const Vec2 out = outline[(k + kCornerReach) % size] - outline[k];
    turns[k] = -std::atan2(geometry::cross(in, out), in.dot(out));
  }
  std::vector<int> notches;
  for (int k = 0; k < size; ++k) {
    bool sharpest = turns[k] > kNotchTurn;
    for (int step = 1; step <= kCornerReach; ++step)
      sharpest = sharpest && turns[k] > turns[(k + step) % size] && turns[k] >= turns[(k + size - step) % size];
    if (sharpest) notches.push_back(k);
  }
  return notches;
}

std::vector<cv::Point2f> points_of(const std::vector<Vec2>& outline) {
  return mapped(outline, [](const Vec2& point) { return cv::Point2f(point.x(), point.y()); });
}

bool is_lobe(const std::vector<Vec2>& arc, const Box2& whole) {
  const Vec2 chord = arc.back() - arc.front();
  const float height = whole.sizes().y();
  const Box2 box = box_of(arc);
  if (chord.norm() < kShortestChord * height || box.sizes().maxCoeff() > kLongestChord * height) return false;
  if (std::abs(chord.y()) < 0.5F * chord.norm() || box.contains(Vec2(whole.center().x(), box.center().y())))
    return false;
  std::vector<cv::Point2f> hull;
  cv::convexHull(points_of(arc), hull);
  const double area = cv::contourArea(points_of(arc), true);
  return area > kShallowest * chord.squaredNorm() && area > kPlumpness * cv::contourArea(hull);
}

std::vector<Vec2> stretch_of(const std::vector<Vec2>& loop, int first, int last) {
  std::vector<Vec2> arc = loop;
  std::rotate(arc.begin(), arc.begin() + first, arc.end());
  arc.resize((last - first + count(loop)) % count(loop) + 1);
  return arc;
}

/// The stretches of a drawing's outline that bulge out sideways between two notches.
std::vector<std::vector<Vec2>> bulges_of(const PartDrawing& drawing, float step) {
  const Lattice lattice = Lattice::around(drawing.bounds(), step, 2);
  std::vector<std::vector<Vec2>> bulges;
  for (std::vector<Vec2> outline : image::outlines(image::signed_distance(drawing.coverage_on(lattice, 1)), 1)) {
    if (count(outline) < 8 * kCornerReach) continue;
    for (Vec2& point : outline) point = lattice.to_plane(point);
    if (cv::contourArea(points_of(outline), true) < 0) std::reverse(outline.begin(), outline.end());
    const std::vector<int> notches = notches_in(outline);
    for (int k = 0; k < count(notches); ++k) {
      // The widest first, since a rough outline has slight notches on the lobe too.
      for (int span = std::min(3, count(notches) - 1); span > 0; --span) {
        const std::vector<Vec2> arc = stretch_of(outline, notches[k], notches[(k + span) % count(notches)]);
        if (!is_lobe(arc, drawing.bounds())) continue;
        bulges.push_back(arc);
        k += span - 1;
        break;
      }
    }
  }
  return bulges;
}

/// An ear is a flap that stands out from the back of its oval; a bun is a ball that fills it.
bool is_flap(const std::vector<Vec2>& arc) {
  constexpr float kFullestFlap = 0.33F;  // Its area over the square of its chord; a half disc has 0.39.
  return cv::contourArea(points_of(arc)) < kFullestFlap * (arc.back() - arc.front()).squaredNorm();
}

/// The median colour halfway between a lobe's middle and its outline.
Vec4 colour_of(const std::vector<Vec2>& arc, const PartDrawing& drawing) {
  const Vec2 middle = box_of(arc).center();
  Vec4 colour;
  for (int c = 0; c < 4; ++c) {
    colour[c] = median(mapped(arc, [&](const Vec2& point) {
      return static_cast<float>(image::nearest(drawing.cel.pixels, drawing.to_cel((point + middle) / 2))[c]);
    }));
  }
  return colour;
}

/// From 1 for the same paint, in light or in shade, to 0 for another.
float likeness(const Vec4& a, const Vec4& b) {
  const auto level = [](const Vec4& colour) { return colour.head<3>().maxCoeff() + 20; };
  const float hue = 255 * image::colour_gap(Vec4(a / level(a)), Vec4(b / level(b)));
  return smoothstep(50, 20, hue + std::abs(level(a) - level(b)) / 4);
}

/// Looks in a profile for the oval that a lobe is from the side.
class OvalFinder {
 public:
  OvalFinder(const PartDrawing& profile, float step, float height)
      : lattice_(Lattice::around(profile.bounds(), step, 2)), picture_(profile.colours_on(lattice_)) {
    picture_.setTo(Pixel(255, 255, 255, 0), profile.coverage_on(lattice_, 1) < 128);
    cv::Mat4f across;
    cv::Mat4f up;
    cv::Sobel(picture_, across, CV_32F, 1, 0, 3, 1.0 / 8);
    cv::Sobel(picture_, up, CV_32F, 0, 1, 3, 1.0 / 8);
    edges_.create(picture_.size());
    for (int y = 0; y < edges_.rows; ++y) {
      for (int x = 0; x < edges_.cols; ++x) {
        const float xx = across(y, x).dot(across(y, x));
        const float yy = up(y, x).dot(up(y, x));
        edges_(y, x) = cv::Vec2f(xx - yy, 2 * across(y, x).dot(up(y, x))) / (xx + yy + square(kFaintEdge));
      }
    }
    cv::GaussianBlur(edges_, edges_, {}, std::max(1.0F, height / step / 24));
    for (cv::Vec2f& edge : edges_) edge /= static_cast<float>(cv::norm(edge)) + 0.1F;
  }

  /// The best oval about as tall as `rows`, and no farther than `shift` above or below them.
  [[nodiscard]] std::optional<Box2> find(const Box2& rows, float shift, const Vec4& colour, bool is_flap) const {
    constexpr float kShiftCost = 0.08F;
    const float height = rows.sizes().y();
    const float stride = height / 16;
    std::optional<Box2> best;
    float best_score = kLeastScore;
    for (int row = -cvRound(shift / stride); row <= cvRound(shift / stride); ++row) {
      const float lift = static_cast<float>(row) * stride;
      for (int column = 0; column < cvRound(static_cast<float>(lattice_.size.width) * lattice_.step / stride);
           ++column) {
        const Vec2 centre(lattice_.origin.x() + static_cast<float>(column) * stride, rows.center().y() + lift);
        const float paint = paint_score(centre, height, colour);
        for (int shape = 0; shape < (is_flap ? 6 : 12) && paint > best_score; ++shape) {
          const Vec2 radii = height / 2 * std::array{0.85F, 1.0F, 1.15F}[shape % 3] *
                             Vec2(std::array{0.5F, 0.63F, 0.8F, 1.0F}[shape / 3], 1);
          const float score = paint * line_score(centre, radii) - kShiftCost * std::abs(lift) / shift;
          if (score > best_score) std::tie(best, best_score) = std::pair(Box2(centre - radii, centre + radii), score);
        }
      }
    }
    return best;
  }

 private:
  [[nodiscard]] float paint_score(const Vec2& centre, float height, const Vec4& colour) const {
    // The head is too narrow at its very front and back for anything to stand out sideways from there.
    for (const float side : {-0.6F, 0.6F}) {
      if (image::nearest(picture_, lattice_.to_pixels(centre + Vec2(side * height, 0)))[3] == 0) return 0;
    }
    float total = 0;
    for (int k = 0; k < 15; ++k) {
      const Vec2 offset(0.12F * static_cast<float>(k % 3 - 1), 0.13F * static_cast<float>(k % 5 - 2));
      const Pixel pixel = image::nearest(picture_, lattice_.to_pixels(centre + height * offset));
      if (pixel[3] == 0) return 0;
      total += likeness(image::value_of(pixel), colour) / 15;
    }
    // Lines cross some of any ear.
    return smoothstep(0.2F, 0.7F, total);
  }

  [[nodiscard]] float line_score(const Vec2& centre, const Vec2& radii) const {
    static const std::vector<Vec2> circle = [] {
      std::vector<Vec2> points(24);
      for (int k = 0; k < count(points); ++k)
        points[k] = Eigen::Rotation2Df(radians(15 * static_cast<float>(k))) * Vec2::UnitX();
      return points;
    }();
    float total = 0;
    for (const Vec2& spoke : circle) {
      const Vec2 normal = spoke.cwiseQuotient(radii);
      const cv::Vec2f edge = image::nearest(edges_, lattice_.to_pixels(centre + spoke.cwiseProduct(radii)));
      total +=
          (edge[0] * (square(normal.x()) - square(normal.y())) + edge[1] * 2 * normal.prod()) / normal.squaredNorm();
    }
    return total / static_cast<float>(circle.size());
  }

  Lattice lattice_;
  Image picture_;
  cv::Mat2f edges_;  ///< Each edge's normal at twice its angle, so that the two sides of a line add up.
};

/// Slides what is in a box of the drawing up by `lift`, and what is around it less and less.
void slide(PartDrawing& drawing, const Box2& box, float lift) {
  if (std::abs(lift) < 0.04F * box.sizes().y()) return;
  constexpr int kRoom = 8;  // Of the cel's width, to each side, for an outline that moves.
  const int margin = drawing.cel.pixels.cols / kRoom;
  Image padded;
  cv::copyMakeBorder(drawing.cel.pixels, padded, margin, margin, margin, margin,
                     cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  const cv::Point offset = drawing.cel.offset - cv::Point(margin, margin);
  const Vec2 corner(offset.x, offset.y);
  const Vec2 half = box.sizes() / 2;
  const Vec2 fade(0.35F * box.sizes().y(), 3 * std::abs(lift));
  cv::Mat2f from(padded.size());
  for (int y = 0; y < from.rows; ++y) {
    for (int x = 0; x < from.cols; ++x) {
      const Vec2 point = drawing.placement.to_plane(corner + Vec2(x + 0.5, y + 0.5));
      const Vec2 beyond = (point - box.center() - Vec2(0, lift)).cwiseAbs() - half;
      const float share = smoothstep(fade.x(), 0, beyond.x()) * smoothstep(fade.y(), 0, beyond.y());
      const Vec2 source = drawing.placement.to_canvas(point - Vec2(0, share * lift)) - corner;
      from(y, x) = cv::Vec2f(source.x() - 0.5F, source.y() - 0.5F);
    }
  }
  const Mask alpha = image::alpha_of(padded);
  image::spread_colour(padded, alpha > 0);
  cv::insertChannel(alpha, padded, 3);
  Image moved;
  cv::remap(padded, moved, from, cv::noArray(), cv::INTER_LINEAR);
  if (const Cel cel = image::trimmed({moved, offset}); !cel.empty()) drawing.set_cel(cel);
}

/// The front's lobes and the profile's oval each go half way to meet, and become the part's lobes.
void add_pair(FigurePart& part, const std::array<std::vector<Vec2>, 2>& arcs, const Box2& oval, const Heading& side) {
  const float level = (box_of(arcs[0]).center().y() + box_of(arcs[1]).center().y()) / 2;
  const float lift = (oval.center().y() - level) / 2;
  const auto as_seen = [](const Box2& box, float sign) {
    return box_of({box.min().cwiseProduct(Vec2(sign, 1)), box.max().cwiseProduct(Vec2(sign, 1))});
  };
  for (PartDrawing& drawing : part.drawings) {
    if (drawing.heading.along(side)) slide(drawing, as_seen(oval, drawing.heading.right.dot(side.right)), -lift);
    if (!drawing.heading.along(Heading(0))) continue;
    for (const std::vector<Vec2>& arc : arcs) slide(drawing, as_seen(box_of(arc), drawing.heading.right.x()), lift);
  }
  for (std::vector<Vec2> arc : arcs) {
    for (Vec2& point : arc) point.y() += lift;
    const float depth = (is_flap(arcs[0]) ? kFlapDepth : 1) * oval.sizes().x();
    part.lobes.push_back({arc, side.lift(oval.center()).z() - (oval.sizes().x() - depth) / 3, depth});
  }
}

void find_lobes_of(FigurePart& part) {
  const auto drawn = [&](const auto& fits) { return std::find_if(part.drawings.begin(), part.drawings.end(), fits); };
  const auto front = drawn([](auto& one) { return one.heading.along(Heading(0)) && one.heading.toward.z() > 0; });
  const auto profile = drawn([](auto& one) { return one.heading.along(Heading(90)); });
  // A third direction places them by itself.
  const auto oblique =
      drawn([](auto& one) { return !one.heading.along(Heading(0)) && !one.heading.along(Heading(90)); });
  if (front == part.drawings.end() || profile == part.drawings.end() || oblique != part.drawings.end()) return;
  const Box2 whole = front->bounds();
  const float step = whole.sizes().maxCoeff() / kLobeRows;
  const std::vector<std::vector<Vec2>> bulges = bulges_of(*front, step);
  for (const std::vector<Vec2>& one : bulges) {
    const Box2 box = box_of(one);
    const auto twin = std::find_if(bulges.begin(), bulges.end(), [&](const std::vector<Vec2>& other) {
      const Box2 its = box_of(other);
      return its.center().x() > whole.center().x() &&
             std::abs(its.min().y() - box.min().y()) + std::abs(its.max().y() - box.max().y()) <
                 2 * kTwinSlack * std::min(box.sizes().y(), its.sizes().y());
    });
    if (box.center().x() > whole.center().x() || twin == bulges.end()) continue;
    const Box2 rows((box.min() + box_of(*twin).min()) / 2, (box.max() + box_of(*twin).max()) / 2);
    const std::optional<Box2> oval =
        OvalFinder(*profile, step, rows.sizes().y())
            .find(rows, kFarthestShift * whole.sizes().y(), colour_of(one, *front), is_flap(one));
    if (oval) add_pair(part, {one, *twin}, *oval, profile->heading);
  }
}

}  // namespace

void find_lobes(Figure& figure) {
  parallel_for(count(figure.parts), [&](int index) {
    FigurePart& part = figure.parts[index];
    const bool large = part.drawings.front().bounds().sizes().y() > kSmallestWithLobes * figure.height;
    // What bulges from a trunk that carries a head is a shoulder or a hip.
    const std::vector<int> limbs = figure.limbs_of(index);
    const bool carries_head = std::any_of(limbs.begin(), limbs.end(), [&](int limb) {
      return figure.parts[limb].anatomy == Anatomy::kHead || figure.parts[limb].anatomy == Anatomy::kNeck;
    });
    if (part.form == Form::kSolid && part.twin == kNone && !part.pose && !part.hints.landmarks && large &&
        !carries_head)
      find_lobes_of(part);
  });
}

}  // namespace pegbar::builders
