#include "paint/match/match.hpp"

#include "core/lists.hpp"
#include "paint/match/curves.hpp"

namespace pegbar::paint {
namespace {

constexpr int kMostPulls = 300;

float total_length(const Traces& traces) {
  float total = 0;
  for (const Strand& strand : strands_of(traces)) total += strand.in(traces).lengths().back();
  return total;
}

Curves curves_of(const Traces& traces, float spacing) {
  const std::vector<Strand> strands = strands_of(traces);
  Curves curves = mapped(strands, [&](const Strand& strand) { return Curve(traces, strand, spacing); });
  for (int first = 0; first < count(curves); first += count(curves[first].trace->lines)) {
    const std::vector<float> areas =
        mapped(curves[first].trace->lines, [](const Line& line) { return std::abs(line.area()); });
    const auto largest = std::ranges::max_element(areas) - areas.begin();
    for (int k = 0; k < count(areas); ++k) curves[first + k].is_hole = curves[first].trace->is_fill() && k != largest;
  }
  return curves;
}

/// Curve by curve if they have as many, as a duplicate does, and otherwise by length.
Link start_to_end(const Traces& from, Strand a, const Traces& to, Strand b) {
  constexpr int kPieces = 32;
  const Line& one = a.in(from);
  const Line& other = b.in(to);
  const auto places = [&](const Line& line) {
    return one.knots.size() == other.knots.size() && !line.knots.empty()
               ? mapped(line.knots, [](int knot) { return static_cast<float>(knot); })
               : even_places(line.lengths(), kPieces);
  };
  Link link{a, b, {}};
  std::ranges::transform(places(one), places(other), std::back_inserter(link.knots),
                         [](float x, float y) { return Knot{x, y}; });
  return link;
}

/// Where the samples are on the whole, and how far they spread.
std::pair<Point, float> moments_of(const Curves& curves) {
  std::vector<Point> points;
  for (const Curve& curve : curves) {
    if (!curve.is_taken) points.append_range(curve.at);
  }
  const Point middle = std::accumulate(points.begin(), points.end(), Point()) / static_cast<float>(points.size());
  float spread = 0;
  for (const Point point : points) spread += squared(point - middle) / static_cast<float>(points.size());
  return {middle, std::sqrt(spread)};
}

std::vector<Pull> pulls_of(const std::vector<Similarity>& beats) {
  return mapped(beats, [](const Similarity& beat) { return Pull{beat.from, beat.to}; });
}

class Matcher {
 public:
  Matcher(const Traces& from, const Traces& to) : from_(from), to_(to) {
    constexpr float kSamplesAcross = 90;
    constexpr float kMostSamples = 6000;
    const float from_size = std::max(bounds_of(from).diagonal(), 1.0F);
    const float to_size = std::max(bounds_of(to).diagonal(), 1.0F);
    const std::array lengths{total_length(from) + 1, total_length(to) + 1};
    size_ = std::max(from_size, to_size);
    // It has grown as a whole only so far as both its box and its lines have.
    const auto [least, most] = std::minmax({to_size / from_size, lengths[1] / lengths[0]});
    const float growth = std::clamp(1.0F, least, most);
    const float spacing = std::max(size_ / kSamplesAcross, std::max(lengths[0], lengths[1]) / kMostSamples);
    from_curves_ = curves_of(from, spacing / std::max(growth, 1.0F));
    to_curves_ = curves_of(to, spacing * std::min(growth, 1.0F));
    find_hosts(from_curves_, size_);
  }

  std::vector<Link> run(std::span<const MatchPin> pins) {
    for (const MatchPin& pin : pins) take_pin(pin);
    take_identities();
    if (std::ranges::all_of(from_curves_, &Curve::is_taken) || std::ranges::all_of(to_curves_, &Curve::is_taken))
      return known_;
    constexpr float kTrustInOrder = 0.03F;
    constexpr float kTrustInStillness = 0.04F;
    if (known_.empty()) consider(in_order(), -kTrustInOrder);
    const std::vector<Pull> pulls = pulls_of(beats_of(known_));
    // What has not changed is most likely a background, unless a pattern has moved by its own period.
    Matcher moving = *this;
    if (least_ > 0 && moving.take_unchanged()) {
      moving.try_starts(pulls, -kTrustInStillness);
      consider(moving.best_, -kTrustInStillness);
    }
    try_starts(pulls, 0);
    return best_;
  }

 private:
  void try_starts(std::span<const Pull> known, float bias) {
    constexpr float kPlainlyRight = 0.03F;
    if (std::ranges::all_of(from_curves_, &Curve::is_taken) || std::ranges::all_of(to_curves_, &Curve::is_taken))
      return consider(known_, bias);
    const auto [from_middle, from_spread] = moments_of(from_curves_);
    const auto [to_middle, to_spread] = moments_of(to_curves_);
    const float scale = (to_spread + 0.01F * size_) / (from_spread + 0.01F * size_);
    if (least_ > 0) consider(search({}, 0.05F, known), bias);
    // Large turns are tried only while nothing fits well.
    for (const auto& [degrees, enough] :
         {std::pair(0.0F, kPlainlyRight), {35, 0.14F}, {-35, 0.14F}, {80, 0.2F}, {-80, 0.2F}}) {
      if (least_ > enough + bias)
        consider(search({from_middle, to_middle, std::polar(scale, radians(degrees))}, 0.1F, known), bias);
    }
  }

  /// Returns whether any mark is the same in both.
  bool take_unchanged() {
    const auto shape_of = [](const Trace& trace) {
      std::vector<float> shape{trace.brush.colour.sum()};
      for (const Line& line : trace.lines) {
        for (const int knot : line.knots)
          shape.insert(shape.end(), {line.nodes[knot].at.real(), line.nodes[knot].at.imag()});
      }
      return shape;
    };
    std::multimap<std::vector<float>, int> by_shape;
    for (int to = 0; to < count(to_); ++to) by_shape.emplace(shape_of(to_[to]), to);
    const int before = count(known_);
    for (int from = 0; from < count(from_); ++from) {
      for (auto [same, end] = by_shape.equal_range(shape_of(from_[from])); same != end; ++same)
        take_whole(from, same->second);
    }
    return count(known_) > before;
  }

  void take_whole(int from, int to) {
    if (!claim(from, to)) return;
    for (int line = 0; line < std::min(count(from_[from].lines), count(to_[to].lines)); ++line) {
      known_.push_back(start_to_end(from_, {from, line}, to_, {to, line}));
    }
  }

  static Curve& curve_of(Curves& curves, Strand strand) {
    return *std::ranges::lower_bound(curves, strand, {}, &Curve::strand);
  }

  /// Marks every outline of two traces as settled, and says whether none was.
  bool claim(int from, int to) {
    const std::span a(&curve_of(from_curves_, {from, 0}), from_[from].lines.size());
    const std::span b(&curve_of(to_curves_, {to, 0}), to_[to].lines.size());
    if (a[0].is_taken || b[0].is_taken || from_[from].is_fill() != to_[to].is_fill()) return false;
    for (const std::span<Curve> curves : {std::span<Curve>(a), std::span<Curve>(b)}) {
      for (Curve& curve : curves) curve.is_taken = true;
    }
    return true;
  }

  void take_pin(const MatchPin& pin) {
    const int from = nearest_to(from_, point_of(pin.from)).first.trace;
    const int to = nearest_to(to_, point_of(pin.to)).first.trace;
    Curves a(&curve_of(from_curves_, {from, 0}), &curve_of(from_curves_, {from, 0}) + from_[from].lines.size());
    Curves b(&curve_of(to_curves_, {to, 0}), &curve_of(to_curves_, {to, 0}) + to_[to].lines.size());
    if (!claim(from, to)) return;
    Overlay overlay{a, b, size_};
    overlay.bend(Warp({{point_of(pin.from), point_of(pin.to)}}, 1));
    const auto outer = [](const Curves& curves) {
      return static_cast<int>(std::ranges::find(curves, false, &Curve::is_hole) - curves.begin());
    };
    std::vector<Alignment> alignments{align_whole(overlay, outer(a), outer(b)).first};
    align_leftovers(overlay, alignments);
    known_.append_range(links_of(overlay, alignments));
  }

  void take_identities() {
    std::map<int, int> by_identity;
    for (int to = 0; to < count(to_); ++to) by_identity[to_[to].identity] = to;
    for (int from = 0; from < count(from_); ++from) {
      const auto same = by_identity.find(from_[from].identity);
      if (same != by_identity.end()) take_whole(from, same->second);
    }
  }

  /// As if the second had been made from a copy of the first. Empty if it cannot have been.
  [[nodiscard]] std::vector<Link> in_order() const {
    const auto is_copy = [&](const Curve& a, const Curve& b) {
      return a.strand == b.strand && unlikeness(a, b) < kNever &&
             a.strand.in(from_).knots.size() == b.strand.in(to_).knots.size();
    };
    if (!std::ranges::equal(from_curves_, to_curves_, is_copy)) return {};
    return mapped(from_curves_,
                  [&](const Curve& curve) { return start_to_end(from_, curve.strand, to_, curve.strand); });
  }

  /// Places that the links take to each other, each with the turn of its line there.
  [[nodiscard]] std::vector<Similarity> beats_of(const std::vector<Link>& links) const {
    std::vector<Similarity> beats;
    for (const auto& [from, to, knots] : links) {
      const auto pull = [&](float place) {
        const int first = std::min(static_cast<int>(place), count(knots) - 2);
        const float share = place - static_cast<float>(first);
        return Pull{from.in(from_).node_at(mix(knots[first].from, knots[first + 1].from, share)).at,
                    to.in(to_).node_at(mix(knots[first].to, knots[first + 1].to, share)).at};
      };
      const Line& line = from.in(from_);
      const float extent =
          line.lengths().back() * (knots.back().from - knots.front().from) / static_cast<float>(line.last());
      const int pieces = 1 + static_cast<int>(std::min(extent / size_ * 25, 100.0F));
      const float stride = static_cast<float>(count(knots) - 1) / static_cast<float>(pieces);
      for (int piece = 0; piece < pieces; ++piece) {
        const Pull a = pull(static_cast<float>(piece) * stride);
        const Pull b = pull(static_cast<float>(piece + 1) * stride);
        beats.push_back({a.from, a.to, direction(turn_between(b.from - a.from, b.to - a.to))});
        if (piece + 1 == pieces) beats.push_back({b.from, b.to, beats.back().turn});
      }
    }
    return thinned(std::move(beats), kMostPulls);
  }

  [[nodiscard]] std::vector<Link> search(const Similarity& start, float reach, std::span<const Pull> known) const {
    Overlay overlay{from_curves_, to_curves_, size_};
    overlay.bend(register_poses(overlay, start, reach * size_, known));
    std::vector<Alignment> alignments;
    for (const auto& [tolerance, softness] :
         {std::pair(0.07F, 0.16F), {0.06F, 0.1F}, {0.05F, 0.07F}, {0.045F, 0.07F}}) {
      alignments = align_lines(overlay, tolerance * size_);
      align_leftovers(overlay, alignments);
      std::vector<Pull> pulls;
      for (const auto& [from, to, steps] : alignments) {
        const float weight = (steps.back().from - steps.front().from + 1) / static_cast<float>(steps.size());
        for (const Knot& step : steps)
          pulls.push_back({from_curves_[from].point(step.from), to_curves_[to].point(step.to), weight});
      }
      pulls = thinned(std::move(pulls), kMostPulls);
      pulls.append_range(known);
      if (!pulls.empty()) overlay.bend(Warp(std::move(pulls), softness * size_ / length(start.turn)));
      overlay.follow_hosts(alignments);
    }
    std::vector<Link> links = known_;
    links.append_range(links_of(overlay, std::move(alignments)));
    return links;
  }

  /// How much the links tear and bend the drawing, and how much of it they leave to fade: 0 for a copy.
  [[nodiscard]] float strain_of(const std::vector<Link>& links) const {
    const std::vector<Similarity> beats = beats_of(links);
    const float growth = length(best_similarity(pulls_of(beats)).turn);
    float strain = 0.05F * std::abs(std::log(std::max(growth, 0.01F)));
    bool is_held = false;
    for (const Similarity& here : beats) {
      float torn = 0;
      float weights = 1e-12F;
      for (const Similarity& there : beats) {
        const Point before = growth * (there.from - here.from);
        const Point after = there.to - here.to;
        const float weight = 1 / square(std::min(squared(before), squared(after)) / square(0.15F * size_) + 1);
        torn += weight * length(after - here.turn * before) / (length(before) + length(after) + 0.05F * size_);
        weights += weight;
      }
      strain += (torn / weights + 0.02F * (1 - here.turn.real())) / static_cast<float>(beats.size());
      is_held = is_held || length(here.to - here.from) < 0.005F * size_;
    }
    return strain + (is_held ? 0 : 0.025F) +
           0.35F * (unlinked(from_curves_, links, &Link::from) + unlinked(to_curves_, links, &Link::to));
  }

  static float unlinked(const Curves& curves, const std::vector<Link>& links, Strand Link::* side) {
    std::set<Strand> linked;
    for (const Link& link : links) linked.insert(link.*side);
    float left = 0;
    float all = 0;
    for (const Curve& curve : curves) {
      all += static_cast<float>(curve.last());
      left += linked.contains(curve.strand) ? 0 : static_cast<float>(curve.last());
    }
    return left / all;
  }

  void consider(std::vector<Link> links, float bias) {
    const float strain = strain_of(links) + bias;
    if (!(strain < least_)) return;
    least_ = strain;
    best_ = std::move(links);
  }

  const Traces& from_;
  const Traces& to_;
  float size_ = 1;
  Curves from_curves_;
  Curves to_curves_;
  std::vector<Link> known_;
  std::vector<Link> best_;
  float least_ = Bounds::kFar;
};

}  // namespace

std::vector<Link> match_poses(const Traces& from, const Traces& to, std::span<const MatchPin> pins) {
  if (from.empty() || to.empty()) return {};
  return Matcher(from, to).run(pins);
}

}  // namespace pegbar::paint
