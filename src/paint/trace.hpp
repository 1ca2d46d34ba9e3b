#pragma once

#include <span>
#include <vector>

#include "model/drawing.hpp"
#include "paint/point.hpp"

/// Marks as dense lines, which is how they are matched, moved and painted.
namespace pegbar::paint {

struct Node {
  Point at;
  Point paper;      ///< The place on the paper that it carries with it, so that the grain moves as it does.
  float along = 0;  ///< Likewise, its place along the streaks that the tool leaves.
  float radius = 0;
  float pressure = 1;
  float rested = 0;  ///< Seconds that the pen has lingered up to here.

  bool operator==(const Node&) const = default;
};

Node mix(const Node& a, const Node& b, float share);

/// Whether the grain breaks off between two neighbours, as it does where two strokes have become one.
bool is_seam(const Node& a, const Node& b);

struct Line {
  std::vector<Node> nodes;  ///< At least two, which may be in one place.
  bool closed = false;
  std::vector<int> knots = {};  ///< The nodes at which its curves end.

  [[nodiscard]] int last() const { return count(nodes) - 1; }
  /// The node before `place` and the share of the way to the next. On a closed line, places go round again.
  [[nodiscard]] std::pair<int, float> split(float place) const;
  [[nodiscard]] Node node_at(float place) const;
  /// From its start to each node.
  [[nodiscard]] std::vector<float> lengths() const;
  /// Signed.
  [[nodiscard]] float area(Point Node::* place = &Node::at) const;

  bool operator==(const Line&) const = default;
};

/// Places that divide a line into so many equal lengths, given those to its nodes.
std::vector<float> even_places(const std::vector<float>& lengths, int pieces);

struct Trace {
  Brush brush;
  std::vector<Line> lines;  ///< A fill's outlines, or the pieces of a stroke.
  MarkShape shape = MarkShape::kLine;
  float presence = 1;  ///< Less while it fades.
  int wash = 0;        ///< Wet traces that follow each other, and share this, are wet together.
  int identity = 0;    ///< The same in the poses of a layer for the same mark.
  float rank = 0;      ///< Its place in the drawing order, from 0 to 1.

  float slant = 0;  ///< From -1 to 1: how the hand was held to fill it.

  [[nodiscard]] bool is_fill() const { return shape != MarkShape::kLine; }
  bool operator==(const Trace&) const = default;
};

using Traces = std::vector<Trace>;

/// A line of a trace.
struct Strand {
  int trace = -1;
  int line = -1;

  [[nodiscard]] bool exists() const { return line >= 0; }
  template <class Owner>
  [[nodiscard]] auto& in(Owner& traces) const {
    return traces[trace].lines[line];
  }
  auto operator<=>(const Strand&) const = default;
};

std::vector<Strand> strands_of(const Traces& traces);

template <class Owner, class Visit>
void for_each_node(Owner& traces, const Visit& visit) {
  for (auto& trace : traces) {
    for (auto& line : trace.lines) {
      for (auto& node : line.nodes) visit(node);
    }
  }
}

Bounds bounds_of(const Traces& traces);

/// The line that passes nearest to a place, and the place along it. It does not exist if there are no traces.
std::pair<Strand, float> nearest_to(const Traces& traces, Point place);

/// With nodes about `spacing` apart, and on the paper where it lies. `number` chooses its streaks.
Trace trace_of(const DrawnMark& mark, float spacing, int number);

/// Settings that cannot be mixed are the nearer brush's.
Brush mix(const Brush& a, const Brush& b, float share);

}  // namespace pegbar::paint
