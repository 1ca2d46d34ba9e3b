#include "motion/sketch/stick/marks.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "motion/sketch/stick/course.hpp"

namespace pegbar::motion::sketch {
namespace {

constexpr float kNever = 1e6F;
/// Of a shoulder or hip bar that should show in full and does not show at all.
constexpr float kBarShortening = 9;
/// How far out a figure's limbs are drawn, which is seldom different for one of them.
enum class Extent { kLastJoint, kLastButOne, kWrist, kFleshTip };
constexpr std::array kExtents{Extent::kLastJoint, Extent::kLastButOne, Extent::kWrist, Extent::kFleshTip};
constexpr std::array kTracedExtentCosts{0.0F, 4.0F, 4.0F, 4.0F};
constexpr std::array kFreehandExtentCosts{8.0F, 8.0F, 0.0F, 8.0F};
constexpr float kTracedOddExtent = 6;
constexpr float kFreehandOddExtent = 2.5F;
/// Scales are tried in steps of this logarithm, so that placements can be shared between labellings.
constexpr float kScaleStep = 0.04F;
/// How far the logarithm of the scale tends to be from what the spine suggests.
constexpr float kSpineScaleGive = 0.12F;
constexpr std::array kTracedScaleSteps{0, 2, -2, 5, 9};

/// What is expected of the line for one bone.
struct Line {
  float length = 0;
  float give = 0;        ///< By how much it tends to be longer.
  float shortening = 0;  ///< The cost of its having no length.
  float bendiness = 1;   ///< How many tolerances it tends to sag.
  float flush = 0;  ///< The cost of its full length running straight on from the line before, as a foot seldom does.

  [[nodiscard]] float cost(const Course::Chord& chord, float bend) const {
    // Linear beyond two deviations, since this runs too often to take a logarithm.
    const auto huber = [](float x) { return x < 2 ? x * x / 2 : 2 * x - 2; };
    const float lack = 1 - chord.length / length;
    return huber(chord.sag / bendiness) + flush * (1 - bend) * std::min(1.0F, square(1 - lack)) +
           kPassedBreak * chord.breaks / std::sqrt(bendiness) +
           (lack > 0 ? shortening * lack * (0.35F + 0.65F * lack) : huber((chord.length - length) / give));
  }
};

Line line_for(const StickFigure& figure, const Build& build, const Chain& chain, int node, int place, float scale) {
  const float length = std::max(scale * build.lengths[node], 1e-3F);
  const bool is_bar = place <= chain.root;
  const bool is_vague = figure.armature.nodes[node].joint == kNone;
  const bool stretches = figure.stretch && !is_bar && place <= chain.end && chain.kind != ChainKind::kSpine;
  const float visible = std::min(1.0F, length / 0.05F);
  if (!build.traced) {
    return {length, 0.01F + (stretches ? 1.0F : 0.25F) * length, visible * (is_bar ? 1.0F : 7.0F),
            is_bar ? 4.0F : 6.0F};
  }

  const float share = stretches ? 0.4F : 0.04F + 0.16F * static_cast<float>(is_vague);
  // Someone who draws a ring for the head seldom means a short line as foreshortening.
  const float shortening =
      (chain.kind == ChainKind::kSpine && figure.armature.upright ? 6.0F : 3.5F) * (figure.head ? 3.0F : 1.0F);
  const float give = 0.01F + figure.ink.shake + share * length;
  if (chain.kind == ChainKind::kLeg && place == chain.end + 1 && figure.armature.upright)
    return {length, give, visible * 0.7F, 1, 3};
  // A bar turns only with the trunk, so it looks much as it does at rest.
  if (is_bar) {
    return {length * std::max(build.seen[node], 0.1F), give + length * (1 - build.seen[node]) / 2,
            visible * kBarShortening * square(build.seen[node])};
  }
  return {length, give, visible * shortening};
}

/// For each place in a chain and each station, the least cost of having that node there.
struct Table {
  std::vector<std::vector<float>> costs;
  std::vector<std::vector<int>> sources;  ///< The station of the node before.
  std::vector<int> places;                ///< Those of the chain, in step with the rows.

  void add_row(const Course& course, const Line& line, int place, float mid_stroke_cost) {
    const int size = count(course.stations);
    std::vector<float> row(size, kNever);
    std::vector<int> source(size, 0);
    for (int from = 0; from < size; ++from) {
      const float before = costs.back()[from];
      for (int to = from; to < size && before < kNever; ++to) {
        const bool is_mid_stroke = to > from && to + 1 < size && !course.stations[to].is_break;
        const float step = line.cost(course.chord(from, to), course.stations[from].bend) +
                           (is_mid_stroke ? mid_stroke_cost / line.bendiness : 0);
        if (before + step < row[to]) std::tie(row[to], source[to]) = std::pair(before + step, from);
        if (step > 40) break;
      }
    }
    costs.push_back(std::move(row));
    sources.push_back(std::move(source));
    places.push_back(place);
  }
};

std::vector<Mark> marks_from(const Course& course, const Table& table, int last_row) {
  std::vector<Mark> marks(last_row + 1);
  int station = count(course.stations) - 1;
  for (int row = last_row; row >= 0; station = table.sources[row--][station]) {
    const Course::Station& here = course.stations[station];
    const bool is_end = station == 0 || station + 1 == count(course.stations);
    marks[row] = {table.places[row], here.at, Vec2::UnitX(), is_end || here.is_break ? 1.0F : 0.0F};
  }
  for (int row = 0; row <= last_row; ++row) {
    const Vec2 in = (marks[row].at - marks[std::max(row - 1, 0)].at).normalized();
    const Vec2 out = (marks[std::min(row + 1, last_row)].at - marks[row].at).normalized();
    if ((in + out).norm() > 0.1F) marks[row].direction = (in + out).normalized();
    marks[row].sharpness = std::max(marks[row].sharpness, smoothstep(0.15F, 0.9F, (in - out).norm()));
  }
  return marks;
}

/// A way to lay a chain along a trail.
struct Laying {
  const Course* course = nullptr;
  const Table* table = nullptr;
  int row = 0;
  float cost = kNever;
};

class Placer {
 public:
  Placer(const StickFigure& figure, const Frames* frames) : figure_(figure), frames_(frames) {}

  Reading read(const Labelling& labelling) {
    const int usual = static_cast<int>(std::lround(std::log(labelling.scale) / kScaleStep));
    std::vector<Laying> best;
    Reading reading{labelling, {}, labelling.scale, kNever};
    for (const int step : kTracedScaleSteps) {
      auto [layings, cost] = lay_all(labelling, usual + step);
      cost += square(kScaleStep * static_cast<float>(step) / kSpineScaleGive) / 2;
      if (labelling.cost + cost < reading.cost) {
        best = layings;
        reading.cost = labelling.cost + cost;
        reading.scale = scale_of(usual + step);
      } else if (step > 2) {
        break;
      }
      if (frames_ != nullptr || (!labelling.build->traced && step < 0)) break;
    }
    for (const Laying& laying : best) {
      reading.marks.push_back(laying.table != nullptr ? marks_from(*laying.course, *laying.table, laying.row)
                                                      : std::vector<Mark>());
    }
    return reading;
  }

 private:
  [[nodiscard]] float scale_of(int step) const {
    return frames_ != nullptr ? frames_->scale : std::exp(kScaleStep * static_cast<float>(step));
  }

  const Course& course(const Trail& trail, bool is_spine) {
    const bool to_ring = is_spine && figure_.head;
    const auto [found, is_new] = courses_.try_emplace({&trail, to_ring});
    if (is_new) found->second = course_of(figure_, trail, to_ring);
    return found->second;
  }

  /// With the node at `first` on the trail's start.
  const Table& table(const Build& build, int index, const Course& along, int first, int step) {
    const auto [found, is_new] = tables_.try_emplace({&build, index, &along, first, step});
    Table& made = found->second;
    if (!is_new) return made;
    const Chain& chain = figure_.armature.chains[index];
    const std::vector<int>& nodes = index == 0 ? build.spine : chain.nodes;
    made = {{std::vector<float>(along.stations.size(), kNever)}, {std::vector<int>(along.stations.size())}, {first}};
    made.costs[0][0] = 0;
    // Every joint is then at a break, though a bone that points at the viewer may have left no stroke.
    const auto breaks = std::ranges::count(along.stations, true, &Course::Station::is_break);
    const bool is_bone_by_bone = breaks >= std::max(2, count(nodes) - 3 - count(nodes) / 7);
    const bool skips_bar = build.barless && index > 0 && first == 0;
    for (int place = (skips_bar ? chain.root : first) + 1; place < count(nodes); ++place) {
      Line line = line_for(figure_, build, chain, nodes[place], place, scale_of(step));
      if (skips_bar && place == chain.root + 1) {
        const float bar = scale_of(step) * build.length(chain, 0, chain.root);
        line.length = std::hypot(line.length, bar);
        line.give += bar / 3;
      }
      made.add_row(along, line, place, is_bone_by_bone ? 2 * kPassedBreak : 0);
    }
    return made;
  }

  [[nodiscard]] int last_place(const Chain& chain, Extent extent) const {
    const int tip = count(chain.nodes) - 1;
    const int joint = std::max(chain.root + 1, figure_.armature.nodes[chain.nodes[tip]].joint == kNone ? tip - 1 : tip);
    if (extent == Extent::kLastButOne) return std::max(std::min(chain.end, joint), joint - 1);
    if (extent == Extent::kWrist) return chain.end;
    return extent == Extent::kLastJoint ? joint : tip;
  }

  [[nodiscard]] Laying best_laying(const Build& build, const Chain& chain, Extent extent,
                                   std::vector<Laying> layings) const {
    const int usual = last_place(chain, extent);
    for (int place = 0; place < count(layings); ++place) {
      if (place != usual) layings[place].cost += build.traced ? kTracedOddExtent : kFreehandOddExtent;
      if (place < std::min(usual, chain.end)) layings[place].cost += kTracedOddExtent;
    }
    return std::ranges::min(layings, {}, &Laying::cost);
  }

  /// Picks from each limb's ways, for the extent that suits them all best. Returns the cost.
  float choose_limbs(const Build& build, const std::vector<std::vector<Laying>>& options,
                     std::vector<Laying>& chosen) const {
    float least = 2 * kNever;
    std::vector<Laying> tried = chosen;
    for (const Extent extent : kExtents) {
      float cost = (build.traced ? kTracedExtentCosts : kFreehandExtentCosts)[static_cast<int>(extent)];
      for (int index = 1; index < count(options); ++index) {
        if (options[index].empty()) continue;
        tried[index] = best_laying(build, figure_.armature.chains[index], extent, options[index]);
        cost += tried[index].cost;
      }
      if (cost < least) std::tie(least, chosen) = std::pair(cost, tried);
    }
    return least;
  }

  /// The cost of a limb's line starting at that place, `distance` from where it joins the spine.
  static float starting_cost(const Build& build, const Chain& chain, int place, float distance, float scale) {
    const float bar = scale * build.length(chain, 0, chain.root);
    const float give = scale * (build.traced ? 0.02F : 0.045F);
    if (place == 0) return robust(distance / (give + 0.3F * bar)) + (build.traced ? 0.0F : 2.0F);
    const float beyond = robust(std::max(0.0F, distance - bar) / give);
    if (!build.traced) return beyond;
    const float seen = build.seen[chain.nodes[place]];
    return 4 + beyond + kBarShortening * square(seen * std::max(0.0F, 1 - distance / (seen * bar + give / 2)));
  }

  /// For each place at which the limb's line may stop, the best way to lay it.
  std::vector<Laying> lay_limb(const Labelling& labelling, int index, const Vec2& anchor, int step) {
    const Build& build = *labelling.build;
    const Chain& chain = figure_.armature.chains[index];
    std::vector<Laying> layings(chain.nodes.size());
    const Course& along = course(*labelling.trails[index], false);
    const float distance = (along.stations.front().at - anchor).norm();
    for (const int first : {0, chain.root}) {
      const float start = starting_cost(build, chain, first, distance, scale_of(step));
      const Table& made = table(build, index, along, first, step);
      for (int row = 1; row < count(made.places); ++row) {
        const int place = made.places[row];
        if (place <= chain.root) continue;
        const float cost = start + made.costs[row].back();
        if (cost < layings[place].cost) layings[place] = {&along, &made, row, cost};
      }
    }
    return layings;
  }

  std::pair<std::vector<Laying>, float> lay_all(const Labelling& labelling, int step) {
    const std::vector<Chain>& chains = figure_.armature.chains;
    std::vector<Laying> chosen(chains.size(), {.cost = 0});
    std::vector<Mark> spine;
    if (frames_ == nullptr) {
      const Course& along = course(*labelling.trails[0], true);
      const Table& made = table(*labelling.build, 0, along, 0, step);
      chosen[0] = {&along, &made, count(made.places) - 1, made.costs.back().back()};
      if (chosen[0].cost >= kNever) return {{}, 2 * kNever};
      spine = marks_from(along, made, chosen[0].row);
    }
    std::vector<std::vector<Laying>> options(chains.size());
    for (int index = 1; index < count(chains); ++index) {
      if (labelling.trails[index] == nullptr) continue;
      const int anchor = chains[index].nodes.front();
      options[index] =
          lay_limb(labelling, index, spine.empty() ? frames_->points[anchor].head<2>() : spine[anchor].at, step);
    }
    const float cost = choose_limbs(*labelling.build, options, chosen) + chosen[0].cost;
    return {std::move(chosen), cost};
  }

  const StickFigure& figure_;
  const Frames* frames_;
  std::map<std::pair<const Trail*, bool>, Course> courses_;
  std::map<std::tuple<const Build*, int, const Course*, int, int>, Table> tables_;
};

}  // namespace

int node_of(const Armature& armature, const Reading& reading, int chain, const Mark& mark) {
  return chain == 0 ? reading.labelling.build->spine[mark.place] : armature.chains[chain].nodes[mark.place];
}

std::vector<Reading> place_marks(const StickFigure& figure, std::span<const Labelling> labellings,
                                 const Frames* frames) {
  Placer placer(figure, frames);
  std::vector<Reading> readings;
  for (const Labelling& labelling : labellings) {
    Reading reading = placer.read(labelling);
    if (reading.cost < kNever / 2) readings.push_back(std::move(reading));
  }
  std::ranges::stable_sort(readings, {}, &Reading::cost);
  return readings;
}

}  // namespace pegbar::motion::sketch
