#include "paint/trace.hpp"

#include "core/lists.hpp"

namespace pegbar::paint {
namespace {

constexpr float kFlatness = 0.012F;  // How far a line may be from its curve, as a share of the spacing.
constexpr float kLingering = 60;     // Pixels a second. A pen that is slower begins to rest.
constexpr float kTiltWidening = 1.5F;

int steps_along(const PenPath& path, int curve, float spacing) {
  constexpr float kMostSteps = 1024;
  std::array<Point, 4> p{};
  for (int k = 0; k < 4; ++k) p[k] = point_of(path.points[3 * curve + k]);
  const float bend = std::max(length(p[0] - p[1] - (p[1] - p[2])), length(p[1] - p[2] - (p[2] - p[3])));
  const float reach = length(p[1] - p[0]) + length(p[2] - p[1]) + length(p[3] - p[2]);
  // The odd share keeps round lengths from falling on the step between two counts.
  const float steps = std::max(reach / spacing, std::sqrt(0.75F * bend / (kFlatness * spacing))) + 0.137F;
  return 1 + static_cast<int>(std::min(steps, kMostSteps));
}

Line line_of(const PenPath& path, const DrawnMark& mark, float spacing, float along) {
  Line line{{}, path.closed, {0}};
  float time = path.sample(0).time;
  const auto add = [&](float place) {
    const PenSample pen = path.sample(place);
    // A tool on its side covers more paper, and bears on it less.
    const float widening = 1 + kTiltWidening * square(std::sin(radians(pen.tilt)));
    Node node{point_of(pen.at), point_of(pen.at), along,
              mark.brush.radius * widening * (1 - mark.brush.taper * (1 - pen.pressure)),
              pen.pressure / std::sqrt(widening)};
    if (!line.nodes.empty()) {
      const Node& before = line.nodes.back();
      const float step = length(node.at - before.at);
      node.along = before.along + step;
      node.rested = before.rested + std::max(0.0F, pen.time - time - step / kLingering);
    }
    time = pen.time;
    line.nodes.push_back(node);
  };
  add(0);
  for (int curve = 0; curve < path.curves(); ++curve) {
    const int steps = steps_along(path, curve, spacing);
    for (int step = 1; step <= steps; ++step) {
      add(static_cast<float>(curve) + static_cast<float>(step) / static_cast<float>(steps));
    }
    line.knots.push_back(line.last());
  }
  if (line.last() == 0) {
    line.nodes.push_back(line.nodes[0]);
    line.nodes[1].rested = path.time.empty() ? 0 : std::max(0.0F, path.time.back() - path.time.front());
    line.knots.push_back(1);
  }
  return line;
}

}  // namespace

Node mix(const Node& a, const Node& b, float share) {
  return {mix(a.at, b.at, share),         mix(a.paper, b.paper, share),       mix(a.along, b.along, share),
          mix(a.radius, b.radius, share), mix(a.pressure, b.pressure, share), mix(a.rested, b.rested, share)};
}

bool is_seam(const Node& a, const Node& b) {
  return std::abs(b.along - a.along) > 8 * length(b.at - a.at) + 16;
}

std::pair<int, float> Line::split(float place) const {
  const auto end = static_cast<float>(last());
  if (closed && (place < 0 || place > end)) place -= end * std::floor(place / end);
  const int first = std::clamp(static_cast<int>(place), 0, last() - 1);
  return {first, std::clamp(place - static_cast<float>(first), 0.0F, 1.0F)};
}

Node Line::node_at(float place) const {
  const auto [first, share] = split(place);
  if (share == 1) return nodes[first + 1];
  Node node = mix(nodes[first], nodes[first + 1], share);
  if (is_seam(nodes[first], nodes[first + 1])) node.along = nodes[share < 0.5F ? first : first + 1].along;
  return node;
}

std::vector<float> Line::lengths() const {
  std::vector<float> lengths(nodes.size());
  for (int k = 1; k <= last(); ++k) lengths[k] = lengths[k - 1] + length(nodes[k].at - nodes[k - 1].at);
  return lengths;
}

float Line::area(Point Node::* place) const {
  float area = 0;
  for (int k = 1; k < last(); ++k)
    area += cross(nodes[k].*place - nodes[0].*place, nodes[k + 1].*place - nodes[0].*place);
  return area / 2;
}

std::vector<float> even_places(const std::vector<float>& lengths, int pieces) {
  std::vector<float> places(pieces + 1);
  int node = 0;
  for (int piece = 1; piece < pieces; ++piece) {
    const float wanted = lengths.back() * static_cast<float>(piece) / static_cast<float>(pieces);
    while (node + 2 < count(lengths) && lengths[node + 1] < wanted) ++node;
    const float step = lengths[node + 1] - lengths[node];
    places[piece] = static_cast<float>(node) + (step > 0 ? std::min((wanted - lengths[node]) / step, 1.0F) : 0);
  }
  places.back() = static_cast<float>(count(lengths) - 1);
  return places;
}

std::vector<Strand> strands_of(const Traces& traces) {
  std::vector<Strand> strands;
  for (int trace = 0; trace < count(traces); ++trace) {
    for (int line = 0; line < count(traces[trace].lines); ++line) strands.push_back({trace, line});
  }
  return strands;
}

Bounds bounds_of(const Traces& traces) {
  Bounds bounds;
  for_each_node(traces, [&](const Node& node) { bounds.extend(node.at); });
  return bounds;
}

std::pair<Strand, float> nearest_to(const Traces& traces, Point place) {
  constexpr float kFillHandicap = 1;  // Pixels. An outline is picked before the fill that it runs along.
  std::pair<Strand, float> nearest;
  float least = Bounds::kFar;
  for (const Strand& strand : strands_of(traces)) {
    const std::vector<Node>& nodes = strand.in(traces).nodes;
    for (int k = 0; k + 1 < count(nodes); ++k) {
      const float share = foot_of(place, nodes[k].at, nodes[k + 1].at);
      const float distance = length(mix(nodes[k].at, nodes[k + 1].at, share) - place) +
                             (traces[strand.trace].is_fill() ? kFillHandicap : 0);
      if (distance > least) continue;
      least = distance;
      nearest = {strand, static_cast<float>(k) + share};
    }
  }
  return nearest;
}

Trace trace_of(const DrawnMark& mark, float spacing, int number) {
  const auto along = static_cast<float>(number % 8191 * 3037 % 8191);
  return {.brush = mark.brush,
          .lines = mapped(mark.paths, [&](const PenPath& path) { return line_of(path, mark, spacing, along); }),
          .shape = mark.shape,
          .slant = along / 4095 - 1};
}

Brush mix(const Brush& a, const Brush& b, float share) {
  Brush brush = share < 0.5F ? a : b;
  for (int channel = 0; channel < 3; ++channel)
    brush.colour[channel] = mix(a.colour[channel], b.colour[channel], share);
  for (float Brush::* setting :
       {&Brush::radius, &Brush::opacity, &Brush::softness, &Brush::grain, &Brush::water, &Brush::bleed}) {
    brush.*setting = mix(a.*setting, b.*setting, share);
  }
  return brush;
}

}  // namespace pegbar::paint
