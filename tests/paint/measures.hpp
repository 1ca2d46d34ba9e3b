#pragma once

#include <random>

#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "paint/painter.hpp"
#include "paint/tween/animation.hpp"
#include "paint/warp.hpp"

/// How well drawings are matched and painted. The benchmarks use these too.
namespace pegbar::paint::measures {

using Polyline = std::vector<Vec2>;

inline DrawnMark stroke_along(const Polyline& points, const Brush& brush = brush_of(Medium::kPaintbrush)) {
  return {brush, {path_through(points, false)}};
}

/// A key for each pose, so many frames apart.
inline Drawing drawing_of(cv::Size size, const std::vector<std::vector<DrawnMark>>& poses, int gap = 12) {
  Drawing drawing;
  drawing.size = size;
  for (int pose = 0; pose < count(poses); ++pose) {
    drawing.root.poses.emplace_back().marks = poses[pose];
    drawing.root.keys.push_back({1 + gap * pose, pose});
  }
  return drawing;
}

/// A copy of a drawing that is bent, turned, scaled and moved, with its strokes split, reversed and shuffled.
class Scrambled {
 public:
  /// `bend` is the height of the waves that bend it, as a share of its diagonal.
  Scrambled(const std::vector<Polyline>& strokes, unsigned seed, float bend) : random_(seed), originals_(strokes) {
    for (const Polyline& stroke : strokes) {
      for (const Vec2& point : stroke) box_.extend(point_of(point));
    }
    turn_ = std::polar(between(0.85F, 1.15F), radians(between(-15, 15)));
    shift_ = box_.diagonal() * Point(between(-0.2F, 0.2F), between(-0.2F, 0.2F));
    for (Wave& wave : waves_) {
      wave = {std::polar(between(3, 6) / box_.diagonal(), between(0, 2 * kPi)),
              std::polar(bend * box_.diagonal(), between(0, 2 * kPi)), between(0, 2 * kPi)};
    }
    for (int source = 0; source < count(strokes); ++source) split(source);
    std::ranges::shuffle(pieces_, random_);
  }

  [[nodiscard]] Drawing keys() const {
    const auto mark_of = [](const Polyline& points) {
      return DrawnMark{brush_of(Medium::kPaintbrush), {path_joining(points, false)}};
    };
    return drawing_of({1000, 1000}, {mapped(originals_, mark_of),
                                     mapped(pieces_, [&](const Piece& piece) { return mark_of(piece.points); })});
  }

  [[nodiscard]] int pieces() const { return count(pieces_); }

  /// Those of which most is linked to the stroke that it came from, and on average within 3% of the diagonal of where.
  [[nodiscard]] int right() const {
    const Drawing drawing = keys();
    const Poses poses(drawing.root, 4);
    const Pairing pairing(poses[0], poses[1], match_poses(poses[0], poses[1]));
    const auto [from, to] = pairing.ends(poses[0], poses[1]);
    std::vector<Vec3> tallies(pieces_.size(), Vec3::Zero());
    for (const Pairing::Run& run : pairing.runs()) {
      const int piece = run.strands[kTo].trace;
      for (int k = run.first + 1; k < run.end && piece >= 0; ++k) {
        const bool is_own = run.strands[kFrom].trace == pieces_[piece].source;
        tallies[piece] +=
            (length(to[k].at - to[k - 1].at) + 1e-3F) * Vec3(1, is_own ? 1 : 0, length(bent(from[k].at) - to[k].at));
      }
    }
    return static_cast<int>(std::ranges::count_if(tallies, [&](const Vec3& tally) {
      return tally[1] > tally[0] / 2 && tally[2] < 0.03F * box_.diagonal() * tally[0];
    }));
  }

 private:
  struct Wave {
    Point frequency;
    Point height;
    float phase = 0;
  };
  struct Piece {
    int source;
    Polyline points;
  };

  float between(float low, float high) { return std::uniform_real_distribution(low, high)(random_); }

  [[nodiscard]] Point bent(Point place) const {
    for (const Wave& wave : waves_) place += wave.height * std::sin(dot(wave.frequency, place) + wave.phase);
    return box_.middle() + turn_ * (place - box_.middle()) + shift_;
  }

  /// Two in five are cut, once or twice.
  void split(int source) {
    const Polyline points = mapped(originals_[source], [&](const Vec2& point) {
      const Point moved = bent(point_of(point));
      return Vec2(moved.real(), moved.imag());
    });
    std::set<int> cuts{count(points) - 1};
    for (int cut = 0; cut < 2 && count(points) >= 8 && between(0, 1) < 0.4F; ++cut) {
      cuts.insert(static_cast<int>(between(0.2F, 0.8F) * static_cast<float>(points.size())));
    }
    int start = 0;
    for (const int cut : cuts) {
      pieces_.push_back({source, {points.begin() + start, points.begin() + cut + 1}});
      if (between(0, 1) < 0.5F) std::ranges::reverse(pieces_.back().points);
      start = cut;
    }
  }

  std::mt19937 random_;
  std::vector<Polyline> originals_;
  Bounds box_;
  Point turn_;
  Point shift_;
  std::array<Wave, 2> waves_;
  std::vector<Piece> pieces_;
};

/// A fill, and strokes of several colours that cross it and each other while it is wet, 260 by 130 pixels.
inline std::vector<DrawnMark> plait(Medium medium, const std::function<Vec2(Vec2)>& place) {
  std::vector<DrawnMark> marks;
  const auto add = [&](const Vec3& colour, float radius, const Polyline& points, bool is_fill) {
    Brush brush = brush_of(medium);
    brush.colour = colour;
    brush.radius = radius;
    marks.push_back(
        {brush, {path_through(mapped(points, place), is_fill)}, is_fill ? MarkShape::kFill : MarkShape::kLine, true});
    marks.back().paths[0].pressure = {0.8F};
  };
  add({0.9F, 0.6F, 0.2F}, 6, {{30, 0}, {70, -40}, {130, -48}, {190, -35}, {220, 0}, {190, 38}, {130, 45}, {70, 36}},
      true);
  for (const float phase : {0.0F, 2.1F, 4.2F}) {
    Polyline points;
    for (int k = 0; k <= 13; ++k) points.emplace_back(20 * k, 45 * std::sin(0.5F * static_cast<float>(k) + phase));
    add({0.15F + phase / 6, 0.3F, 0.8F - phase / 6}, 11, points, false);
  }
  return marks;
}

/// The plait, which bends by 30 degrees over two seconds: its tip moves a pixel and a half a frame.
inline Drawing slow_bend(Medium medium) {
  const auto bent_by = [](float curvature) {
    return [curvature](const Vec2& point) {
      const float arm = 1 / curvature + point.y();
      return Vec2(40 + arm * std::sin(curvature * point.x()),
                  150 + arm * std::cos(curvature * point.x()) - 1 / curvature);
    };
  };
  return drawing_of({352, 256}, {plait(medium, bent_by(0.0005F)), plait(medium, bent_by(0.0025F))}, 48);
}

/// The mean change, in levels, over the painted pixels from a frame to the next once the strokes' motion is undone; and
/// the same when the next is on another sheet of paper.
inline std::pair<double, double> boiling(Drawing drawing, int frame) {
  const Animation animation(drawing.root, node_spacing(drawing));
  const auto places = [&](int number) {
    std::vector<Point> found;
    const Traces traces = animation.at(static_cast<float>(number), Vec2::Zero()).traces;
    for_each_node(traces, [&](const Node& node) { found.push_back(node.at); });
    return found;
  };
  std::vector<Pull> pulls;
  std::ranges::transform(places(frame), places(frame + 1), std::back_inserter(pulls),
                         [](Point a, Point b) { return Pull{a, b}; });
  const Warp warp(thinned(pulls, 150), 30);
  constexpr int kCoarse = 8;
  cv::Mat2f flow(drawing.size / kCoarse);
  flow.forEach([&](cv::Vec2f& move, const int* cell) {
    const Point place = float{kCoarse} * Point(static_cast<float>(cell[1]) + 0.5F, static_cast<float>(cell[0]) + 0.5F);
    move = {(warp(place) - place).real(), (warp(place) - place).imag()};
  });
  cv::resize(flow, flow, drawing.size);
  flow.forEach([](cv::Vec2f& move, const int* pixel) {
    move += cv::Vec2f(static_cast<float>(pixel[1]), static_cast<float>(pixel[0]));
  });
  const Image first = Painter(drawing).frame(frame);
  Mask bare;
  cv::inRange(first, first(0, 0), first(0, 0), bare);
  const auto change = [&] {
    Image next;
    cv::remap(Painter(drawing).frame(frame + 1), next, flow, cv::noArray(), cv::INTER_LANCZOS4, cv::BORDER_REPLICATE);
    return cv::norm(first, next, cv::NORM_L1, ~bare) / (3.0 * cv::countNonZero(~bare));
  };
  const double kept = change();
  ++drawing.seed;
  return {kept, change()};
}

/// In dB, between the plait moved by whole pixels and its picture moved by as many: at a key, and half way to it.
inline double moved_likeness(Medium medium) {
  const cv::Point half(13, 7);
  const auto moved_by = [](cv::Point shift) {
    return [shift](const Vec2& point) {
      return Vec2(point + Vec2(30.3F + static_cast<float>(shift.x), 80.6F + static_cast<float>(shift.y)));
    };
  };
  const Drawing drawing = drawing_of({352, 192}, {plait(medium, moved_by({})), plait(medium, moved_by(2 * half))});
  const Painter painter(drawing);
  const cv::Rect view({}, drawing.size - cv::Size(2 * half));
  const Image first = painter.frame(1)(view);
  // OpenCV's figure takes in the alpha, which never differs.
  return std::min(cv::PSNR(first, painter.frame(7)(view + half)), cv::PSNR(first, painter.frame(13)(view + 2 * half))) -
         10 * std::log10(4.0 / 3);
}

}  // namespace pegbar::paint::measures
