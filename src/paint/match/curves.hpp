#pragma once

#include "paint/match/match.hpp"
#include "paint/warp.hpp"

/// What the steps of matching share.
namespace pegbar::paint {

/// A line at a few, evenly spaced samples.
struct Curve {
  struct Corner {
    float sample;
    float place;
  };

  Curve(const Traces& traces, Strand of, float spacing);

  [[nodiscard]] int last() const { return count(at) - 1; }
  /// On a closed curve, samples go round again.
  [[nodiscard]] Point point(float sample) const;
  [[nodiscard]] float place(float sample) const;
  [[nodiscard]] Point tangent(int sample) const;
  [[nodiscard]] Bounds box() const;

  Strand strand;
  const Trace* trace;
  bool closed;
  float length = 0;
  float winding = 0;      ///< The sign of its area.
  bool is_hole = false;   ///< Any outline of a fill but its largest.
  bool is_taken = false;  ///< Its link is known.
  int host = -1;          ///< The fill that it outlines or lies on, if any.
  float claim = 0;        ///< How surely.
  std::vector<Point> at;
  std::vector<float> places;  ///< Of the samples, among the line's nodes.
  std::vector<Corner> corners;
};

using Curves = std::vector<Curve>;

void find_hosts(Curves& curves, float size);

/// How unlike their paint is: 0 for the same, about 1 for black and white, and kNever if they cannot match.
float unlikeness(const Curve& a, const Curve& b);
inline constexpr float kNever = 100;

/// Samples of two curves that go together.
struct Alignment {
  int from = 0;
  int to = 0;
  std::vector<Knot> steps;
};

/// Two poses, with the first bent to lie about where the second does.
struct Overlay {
  const Curves& from;
  const Curves& to;
  float size;  ///< The diagonal of the larger.
  Curves bent = from;

  void bend(const Warp& warp);
  /// Bends what is on an aligned fill as that fill goes, so that a limb takes its outline with it.
  void follow_hosts(const std::vector<Alignment>& alignments);
};

/// A smooth warp of one pose onto the other, by robust point matching (Chui and Rangarajan 2003). It begins from
/// `start`, with matches that reach as far as `reach`.
Warp register_poses(const Overlay& overlay, const Similarity& start, float reach, std::span<const Pull> known);

/// Tiles the lines with the stretches that run together within about `tolerance`, the surest first. Each stretch begins
/// and ends where one of its lines does, or where another stretch does.
std::vector<Alignment> align_lines(const Overlay& overlay, float tolerance);

/// Adds whole pairs of the curves that have no alignment, fills among them, by their shapes and where they are held.
void align_leftovers(const Overlay& overlay, std::vector<Alignment>& alignments);

/// The best way to lay one whole curve along another, and how bad that is: under 1 is plausible.
std::pair<Alignment, float> align_whole(const Overlay& overlay, int from, int to);

/// Samples that go together, from an alignment's ends alone.
std::vector<Knot> steps_between(const Overlay& overlay, const Alignment& alignment);

/// Stretches the alignments until they cover their curves, and settles which place goes with which.
std::vector<Link> links_of(const Overlay& overlay, std::vector<Alignment> alignments);

}  // namespace pegbar::paint
