#include "paint/media/coat.hpp"

#include "core/lists.hpp"
#include "paint/media/scraper.hpp"
#include "paint/warp.hpp"

namespace pegbar::paint {
namespace {

constexpr float kRestFlow = 2.5F;  // Strokes' worth of paint a second, from a paintbrush or an airbrush.

bool has_soft_edge(Medium medium) {
  return !is_wet(medium) && medium != Medium::kScraperboard;
}

/// A fill is its outline's inside, and a fringe as wide as this.
float fringe_of(const Brush& brush) {
  return has_soft_edge(brush.medium) ? brush.softness * brush.radius : 0;
}

Bounds view_of(const Raster& raster, float margin) {
  Bounds view;
  for (const cv::Point& corner : {raster.tiles.tl(), raster.tiles.br()}) {
    view.extend(Point(static_cast<float>(corner.x), static_cast<float>(corner.y)) * float{kTileSide}, margin);
  }
  return view;
}

/// The shares of the way from `a` to `b` between which it is in the box. The first is the greater if it never is.
std::pair<float, float> clipped(Point a, Point b, const Bounds& box) {
  std::pair<float, float> range(0, 1);
  const auto narrow = [&](float from, float to, float low, float high) {
    if (std::max(from, to) < low || std::min(from, to) > high) range.first = 2;
    if (from == to) return;
    const auto [enters, leaves] = std::minmax({(low - from) / (to - from), (high - from) / (to - from)});
    range = {std::max(range.first, enters), std::min(range.second, leaves)};
  };
  narrow(a.real(), b.real(), box.low.real(), box.high.real());
  narrow(a.imag(), b.imag(), box.low.imag(), box.high.imag());
  return range;
}

std::vector<Node> on_raster(const Line& line, const Trace& trace, const Raster& raster) {
  const auto seeded = [&](int step, int range) { return static_cast<float>(raster.seed % range * step % range); };
  const Point sheet(seeded(211, 1021), seeded(137, 1019));
  return mapped(line.nodes, [&](Node node) {
    node.at = node.at * raster.scale + raster.origin;
    node.paper = node.paper / raster.grain + sheet;
    node.along = node.along / raster.grain + seeded(1237, 9973);
    node.radius = (trace.is_fill() ? fringe_of(trace.brush) : node.radius) * raster.scale;
    return node;
  });
}

/// Turns a line's nodes into as few segments as show no difference.
class Segmenter {
 public:
  Segmenter(std::vector<Node> nodes, Coat& coat) : nodes_(std::move(nodes)), coat_(coat) {
    for (const Node& node : nodes_) radius_ = std::max(radius_, node.radius);
    tolerance_ =
        0.04F + (coat.trace.brush.medium == Medium::kAirbrush ? 0.004F * coat.trace.brush.softness * radius_ : 0);
    view_ = view_of(coat.on, 1.5F * radius_ + coat.margin);
  }

  void run() {
    const int last = count(nodes_) - 1;
    const auto is_seen = [&](int k) {
      const auto [enters, leaves] = clipped(nodes_[k].at, nodes_[k + 1].at, view_);
      return enters <= leaves && std::isfinite(squared(nodes_[k + 1].at - nodes_[k].at));
    };
    for (int first = 0; first < last; ++first) {
      int end = first;
      while (end < last && is_seen(end)) ++end;
      if (end > first) simplify(first, end);
      first = end;
    }
  }

 private:
  [[nodiscard]] float error_at(int k, const Node& a, const Node& b) const {
    const Node& node = nodes_[k];
    const Node drawn = mix(a, b, foot_of(node.at, a.at, b.at));
    const float texel = coat_.on.texel();
    return std::max({squared(drawn.at - node.at), squared(drawn.paper - node.paper) * square(texel),
                     square(0.3F * texel * (drawn.along - node.along)), square(drawn.radius - node.radius),
                     square(8 * (drawn.pressure - node.pressure))});
  }

  void simplify(int first, int last) {
    int worst = first;
    float most = square(tolerance_);
    for (int k = first + 1; k < last; ++k) {
      const float error = error_at(k, nodes_[first], nodes_[last]);
      if (error <= most) continue;
      most = error;
      worst = k;
    }
    const bool rests = rest_flow_ > 0 && nodes_[first].rested != nodes_[last].rested;
    if (worst == first && (!rests || last == first + 1)) return add(first, last);
    // Splitting near the middle bounds the depth.
    const int least = (last - first) / 8;
    worst = worst == first ? (first + last) / 2 : std::clamp(worst, first + least, last - least);
    simplify(first, worst);
    simplify(worst, last);
  }

  /// Measured over the width of the brush, so that it changes slowly.
  [[nodiscard]] Point twist_at(int k) const {
    constexpr int kMostNodes = 48;
    const float reach = std::max(radius_, 8 * coat_.on.texel());
    Point sum = 1e-6F;
    for (const int way : {-1, 1}) {
      float gone = 0;
      for (int at = k; gone < reach && std::abs(at - k) < kMostNodes && at + way >= 0 && at + way < count(nodes_);
           at += way) {
        const Point step = nodes_[at + way].at - nodes_[at].at;
        const Point turn = direction(turn_between(step, nodes_[at + way].paper - nodes_[at].paper));
        const float next = std::min(gone + length(step), reach);
        sum += turn * (square(reach - gone) - square(reach - next));
        gone = next;
      }
    }
    return direction(sum) / coat_.on.texel();
  }

  void add(int first, int last) {
    // The streaks keep their sides whichever way the line is listed.
    if (nodes_[last].along < nodes_[first].along) std::swap(first, last);
    const Node& a = nodes_[first];
    const Node& b = nodes_[last];
    const auto [enters, leaves] = clipped(a.at, b.at, view_);
    if (enters > leaves) return;
    coat_.segments.push_back({mix(a, b, enters), mix(a, b, leaves), twist_at(first), twist_at(last),
                              rest_flow_ * std::abs(b.rested - a.rested)});
  }

  std::vector<Node> nodes_;
  Coat& coat_;
  float rest_flow_ = coat_.trace.brush.medium <= Medium::kAirbrush ? kRestFlow : 0;
  float radius_ = 0;
  float tolerance_ = 0;
  Bounds view_;
};

/// A line that is shorter than it is wide still leaves a whole dab.
void complete_dab(Coat& coat) {
  float gone = 0;
  float radius = 1e-3F;
  for (const Line& line : coat.trace.lines) {
    for (int k = 0; k < line.last() && gone < 2 * radius; ++k) {
      gone += length(line.nodes[k + 1].at - line.nodes[k].at);
      radius = std::max(radius, line.nodes[k].radius);
    }
  }
  const float lacking = std::max(0.0F, 1 - gone / (2 * radius));
  for (Segment& segment : coat.segments) segment.rest += lacking / static_cast<float>(coat.segments.size());
}

Point grid_point(cv::Point tile, int column, int row) {
  return {static_cast<float>(tile.x * kTileSide + column * Coat::kGridStep),
          static_cast<float>(tile.y * kTileSide + row * Coat::kGridStep)};
}

/// The paper inside a fill follows that which its outlines carry.
void spread_paper(const std::vector<std::vector<Node>>& outlines, Coat& coat) {
  constexpr int kPulls = 48;
  std::vector<Pull> pulls;
  float perimeter = 1e-6F;
  float pressure = 0;
  const std::vector<Line> lines = mapped(outlines, [](const std::vector<Node>& nodes) { return Line{nodes}; });
  for (const Line& line : lines) {
    const std::vector<float> lengths = line.lengths();
    for (const float place : std::span<const float>(even_places(lengths, kPulls)).subspan(1)) {
      const Node node = line.node_at(place);
      pulls.push_back({node.at, node.paper, lengths.back() + 1e-6F});
      pressure += lengths.back() * node.pressure / kPulls;
    }
    perimeter += lengths.back();
  }
  coat.inside = {.at = {}, .paper = {}, .radius = outlines[0][0].radius, .pressure = pressure / perimeter};
  const Warp warp(thinned(pulls, 4 * kPulls), 2 * perimeter / static_cast<float>(pulls.size()));
  constexpr int kPerTile = kTileSide / Coat::kGridStep;
  coat.grid.create(coat.grid_tiles.height * kPerTile + 1, coat.grid_tiles.width * kPerTile + 1);
  for (int row = 0; row < coat.grid.rows; ++row) {
    for (int column = 0; column < coat.grid.cols; ++column) {
      const Point paper = warp(grid_point(coat.grid_tiles.tl(), column, row));
      coat.grid(row, column) = {paper.real(), paper.imag()};
    }
  }
}

int tile_at(float place, int least, int most) {
  return static_cast<int>(
      std::min(std::max(static_cast<float>(least), std::floor(place / kTileSide)), static_cast<float>(most)));
}

cv::Rect tiles_in(const Bounds& box, const cv::Rect& within) {
  if (box.empty()) return {};
  const cv::Point first(tile_at(box.low.real(), within.x, within.br().x),
                        tile_at(box.low.imag(), within.y, within.br().y));
  const cv::Point end(tile_at(box.high.real() + kTileSide, within.x, within.br().x),
                      tile_at(box.high.imag() + kTileSide, within.y, within.br().y));
  return {first, end};
}

void sort_edges(const std::vector<std::vector<Node>>& outlines, Coat& coat) {
  const cv::Rect& tiles = coat.grid_tiles;
  coat.edges.resize(tiles.height);
  for (const std::vector<Node>& nodes : outlines) {
    for (int k = 0; k < count(nodes); ++k) {
      const Point a = nodes[k].at;
      const Point b = nodes[(k + 1) % count(nodes)].at;
      const int end = tile_at(std::max(a.imag(), b.imag()) + 1 + kTileSide, tiles.y, tiles.br().y);
      for (int row = tile_at(std::min(a.imag(), b.imag()) - 1, tiles.y, tiles.br().y); row < end; ++row) {
        if (a.imag() != b.imag() && std::isfinite(squared(b - a))) coat.edges[row - tiles.y].push_back({a, b});
      }
    }
  }
}

/// A tile's row and column, 0 for a segment or 1 for a stamp or 2 for a fill, and a number.
using Listing = std::array<int, 4>;

void list_near(Point a, Point b, float reach, const Raster& raster, int kind, int number, std::vector<Listing>& list) {
  constexpr float kTileReach = 0.7072F * kTileSide;
  Bounds box;
  box.extend(a, reach);
  box.extend(b, reach);
  const cv::Rect tiles = tiles_in(box, raster.tiles);
  for (int row = tiles.y; row < tiles.br().y; ++row) {
    for (int column = tiles.x; column < tiles.br().x; ++column) {
      const Point middle = grid_point({column, row}, 0, 0) + Point(kTileSide, kTileSide) / 2.0F;
      if (squared(mix(a, b, foot_of(middle, a, b)) - middle) < square(reach + kTileReach)) {
        list.push_back({row, column, kind, number});
      }
    }
  }
}

std::vector<Listing> listings_of(const Coat& coat) {
  std::vector<Listing> list;
  for (int k = 0; k < count(coat.segments); ++k) {
    const Segment& segment = coat.segments[k];
    list_near(segment.from.at, segment.to.at, std::max(segment.from.radius, segment.to.radius) + coat.margin, coat.on,
              0, k, list);
  }
  for (int k = 0; k < count(coat.stamps); ++k) {
    list_near(coat.stamps[k].at, coat.stamps[k].at, std::numbers::sqrt2_v<float> * length(coat.stamps[k].axis), coat.on,
              1, k, list);
  }
  for (int k = 0; k < coat.grid_tiles.area(); ++k) {
    list.push_back(
        {coat.grid_tiles.y + k / coat.grid_tiles.width, coat.grid_tiles.x + k % coat.grid_tiles.width, 2, 0});
  }
  std::ranges::sort(list);
  return list;
}

}  // namespace

Coat::Coat(const Trace& painted, const Raster& raster)
    : trace(painted), on(raster), margin(raster.blur / 2 + spill_of(painted.brush) * raster.texel()) {
  const auto outlines = mapped(trace.lines, [&](const Line& line) { return on_raster(line, trace, on); });
  for (const std::vector<Node>& nodes : outlines) Segmenter(nodes, *this).run();
  if (trace.is_fill()) {
    Bounds box;
    for (const std::vector<Node>& nodes : outlines) {
      for (const Node& node : nodes) box.extend(node.at, node.radius + margin);
    }
    grid_tiles = tiles_in(box, on.tiles);
    if (grid_tiles.empty()) return;
    spread_paper(outlines, *this);
    sort_edges(outlines, *this);
  } else {
    complete_dab(*this);
    if (trace.brush.medium == Medium::kScraperboard) stamps = stamps_along(outlines, trace.brush, on, view_of(on, 0));
  }
  const std::vector<Listing> list = listings_of(*this);
  listed_ = mapped(list, [](const Listing& listing) { return listing[3]; });
  for (int k = 0; k < count(list); ++k) {
    const auto& [row, column, kind, number] = list[k];
    if (trace.is_fill() && !grid_tiles.contains({column, row})) continue;
    if (pieces.empty() || pieces.back().tile != cv::Point(column, row)) pieces.push_back({{column, row}, {}, {}});
    if (kind == 2) continue;
    std::span<const int>& numbers = kind == 0 ? pieces.back().segments : pieces.back().stamps;
    numbers = {&listed_[k] - numbers.size(), numbers.size() + 1};
  }
}

float spill_of(const Brush& brush) {
  // Water reaches this far from a brush that bleeds all it can, and its cells need a rim to find their edge by.
  constexpr float kFullBleed = 22;
  if (is_wet(brush.medium)) return 2.5F + kFullBleed * std::sqrt(std::max(brush.bleed - 0.1F, 0.0F));
  if (brush.medium == Medium::kAirbrush || brush.medium == Medium::kEraser) return 0;
  return brush.medium == Medium::kChalk ? 5 : 1.5F * brush.grain;
}

Bounds painted_bounds(const Trace& trace, float grain) {
  Bounds bounds;
  const float spill = (spill_of(trace.brush) + 2) * grain;
  const float corners = trace.brush.medium == Medium::kScraperboard ? kStampReach : 1;
  for (const Line& line : trace.lines) {
    for (const Node& node : line.nodes) {
      bounds.extend(node.at, spill + (trace.is_fill() ? fringe_of(trace.brush) : corners * node.radius));
    }
  }
  return bounds;
}

cv::Rect tiles_under(const Bounds& bounds, const Raster& raster) {
  if (bounds.empty()) return {};
  return tiles_in({bounds.low * raster.scale + raster.origin, bounds.high * raster.scale + raster.origin},
                  raster.tiles);
}

std::array<std::uint64_t, kTileSide + 2> inside_of(const Coat& coat, cv::Point tile) {
  constexpr int kRinged = kTileSide + 2;
  std::array<std::array<std::int8_t, kRinged>, kRinged> turns{};
  std::array<bool, kRinged> crossed{};
  const double left = tile.x * kTileSide - 0.5;
  const double top = tile.y * kTileSide - 0.5;
  const auto index = [](double place) { return static_cast<int>(std::ceil(std::clamp(place, 0.0, double{kRinged}))); };
  for (const auto& [a, b] : coat.edges[tile.y - coat.grid_tiles.y]) {
    const double slope = (double{b.real()} - a.real()) / (double{b.imag()} - a.imag());
    for (int row = index(std::min(a.imag(), b.imag()) - top); row < index(std::max(a.imag(), b.imag()) - top); ++row) {
      const int column = index(a.real() + slope * (top + row - a.imag()) - left);
      if (column == kRinged) continue;
      turns[row][column] = static_cast<std::int8_t>(turns[row][column] + (b.imag() > a.imag() ? 1 : -1));
      crossed[row] = crossed[row] || column > 0;
    }
  }
  const int counted = coat.trace.shape == MarkShape::kEvenOddFill ? 1 : -1;
  std::array<std::uint64_t, kRinged> inside{};
  for (int row = 0; row < kRinged; ++row) {
    int winding = 0;
    for (int column = 0; column < (crossed[row] ? kRinged : 1); ++column) {
      winding += turns[row][column];
      if ((winding & counted) != 0) inside[row] |= crossed[row] ? 1UL << column : ~0UL;
    }
  }
  return inside;
}

}  // namespace pegbar::paint
