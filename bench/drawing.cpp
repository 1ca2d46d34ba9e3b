// The figures of drawn animation: boiling, the speed of each medium, and matching on the corpus's strokes.
#include <chrono>
#include <fstream>
#include <iostream>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "paint/easel.hpp"
#include "paint/measures.hpp"
#include "timing.hpp"

namespace pegbar::paint {
namespace {

using measures::Polyline;

constexpr int kMedia = static_cast<int>(Medium::kEraser);

void report_boiling() {
  for (int medium = 0; medium < kMedia; ++medium) {
    std::pair<double, double> worst(0, 1);
    for (const int frame : {3, 14, 25, 36, 46}) {
      const auto [kept, reseeded] = measures::boiling(measures::slow_bend(static_cast<Medium>(medium)), frame);
      if (kept / reseeded > worst.first / worst.second) worst = {kept, reseeded};
    }
    fmt::print("{:13} moved {:5.1f} dB; bent {:.2f} levels a frame, reseeded {:.2f}: {:.3f}\n", kMediumNames[medium],
               measures::moved_likeness(static_cast<Medium>(medium)), worst.first, worst.second,
               worst.first / worst.second);
  }
}

/// Straight, 300 pixels long, of radius 12 and pressure 0.8, each in its own colour. bench/drawing_mypaint.py reads
/// them.
std::vector<DrawnMark> random_strokes(Medium medium, int strokes, bool wet) {
  cv::RNG random(7);
  std::vector<DrawnMark> marks;
  while (count(marks) < strokes) {
    const Vec2 start(random.uniform(0.0F, 1920.0F), random.uniform(0.0F, 1080.0F));
    const float angle = random.uniform(0.0F, 2 * kPi);
    const Vec2 end = start + 300 * Vec2(std::cos(angle), std::sin(angle));
    if (!Box2(Vec2(0, 0), Vec2(1920, 1080)).contains(end)) continue;
    Brush brush = brush_of(medium);
    for (float& channel : brush.colour) channel = random.uniform(0.1F, 1.0F);
    brush.radius = 12;
    brush.taper = 0;
    marks.push_back({brush, {path_joining(std::array{start, end}, false)}, MarkShape::kLine, wet});
    marks.back().paths[0].pressure = {0.8F};
  }
  return marks;
}

void list_strokes() {
  for (const DrawnMark& mark : random_strokes(Medium::kAirbrush, 500, false)) {
    const std::vector<Vec2>& points = mark.paths[0].points;
    fmt::print("{} {} {} {}\n", points[0].x(), points[0].y(), points[3].x(), points[3].y());
  }
}

/// The milliseconds of each of 600 extensions of one looping stroke, over so many others.
std::vector<float> extension_times(Medium medium, int strokes) {
  std::vector<DrawnMark> marks = random_strokes(medium, strokes, false);
  // As many as may be are still wet.
  for (DrawnMark& mark : std::span(marks).last(std::min(strokes, Easel::kMostWetMarks - 2))) mark.wet = true;
  Easel easel(Drawing(), marks, {1920, 1080});
  easel.begin(random_strokes(medium, 1, true)[0].brush, true);
  std::vector<float> times;
  for (int step = 0; step < 600; ++step) {
    const float t = static_cast<float>(step) / 120;
    const auto start = std::chrono::steady_clock::now();
    easel.extend({{960 + 600 * std::sin(1.3F * t), 540 + 400 * std::sin(2.3F * t)}, 0.8F, 0, t});
    times.push_back(std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  return times;
}

void report_frames() {
  for (int medium = 0; medium < kMedia; ++medium) {
    for (const bool wet : {false, true}) {
      if (wet && !is_wet(static_cast<Medium>(medium))) continue;
      const Drawing drawing =
          measures::drawing_of({1920, 1080}, {random_strokes(static_cast<Medium>(medium), 500, wet)});
      const double fresh = bench::milliseconds([&] { std::ignore = Painter(drawing).frame(1); }, 5);
      const Painter painter(drawing);
      fmt::print("{:13} {:9} {:6.1f} ms; unchanged {:.1f} ms\n", kMediumNames[medium], wet ? "all wet" : "", fresh,
                 bench::milliseconds([&] { std::ignore = painter.frame(1); }));
    }
  }
}

void report_live() {
  for (int medium = 0; medium < kMedia; ++medium) {
    fmt::print("{:13}", kMediumNames[medium]);
    for (const int strokes : {0, 500, 5000}) {
      const std::vector<float> times = extension_times(static_cast<Medium>(medium), strokes);
      fmt::print(" over {}: median {:.2f}, worst {:.2f} ms;", strokes, median(times), quantile(times, 1));
    }
    fmt::print("\n");
  }
}

void report_quickdraw(const std::filesystem::path& folder) {
  std::vector<std::vector<Polyline>> drawings;
  for (const char* name : {"bird.ndjson", "cat.ndjson", "face.ndjson"}) {
    std::ifstream file(folder / name);
    for (std::string line; std::getline(file, line);) {
      const nlohmann::json strokes = nlohmann::json::parse(line)["drawing"];
      drawings.push_back(mapped(strokes, [](const nlohmann::json& stroke) {
        Polyline points;
        std::ranges::transform(stroke[0], stroke[1], std::back_inserter(points),
                               [](float x, float y) { return Vec2(x, y); });
        return points;
      }));
    }
  }
  constexpr int kSeeds = 3;
  for (const float bend : {0.02F, 0.04F, 0.06F, 0.09F}) {
    std::atomic<int> right = 0;
    std::atomic<int> all = 0;
    const double time = bench::milliseconds(
        [&] {
          parallel_for(kSeeds * count(drawings), [&](int k) {
            const measures::Scrambled scrambled(drawings[k / kSeeds], k, bend);
            right += scrambled.right();
            all += scrambled.pieces();
          });
        },
        1);
    fmt::print("quickdraw, {} drawings, two waves of {:.0f}%: {} of {} right, {:.1f}%; {:.0f} ms a pair\n",
               drawings.size(), 100 * bend, right.load(), all.load(), 100.0 * right / all,
               time / (kSeeds * count(drawings)));
  }
}

/// The ids in a list such as `[6+ 7-]`.
std::set<std::string> edge_ids(std::string text) {
  std::ranges::replace_if(text, [](char letter) { return letter < '0' || letter > '9'; }, ' ');
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

struct AuthoredEdge {
  std::string frame;
  DrawnMark mark;
};

std::map<std::string, AuthoredEdge> edges_in(const pugi::xml_node& objects) {
  std::map<std::string, AuthoredEdge> edges;
  for (const pugi::xml_node edge : objects.children("edge")) {
    std::string curve = edge.attribute("curve").value();
    std::ranges::replace(curve, ',', ' ');
    std::istringstream numbers(curve.substr(curve.find(' ')));
    Polyline points;
    for (Vec3 sample; numbers >> sample.x() >> sample.y() >> sample.z();) points.emplace_back(sample.head<2>());
    const std::string id = edge.attribute("id").value();
    edges[id] = {edge.attribute("frame").value(),
                 {brush_of(Medium::kPaintbrush),
                  {path_joining(points, edge.attribute("startvertex").empty())},
                  MarkShape::kLine,
                  false,
                  id}};
  }
  return edges;
}

using EdgeIds = Both<std::set<std::string>>;

/// Whether, when these keys are matched, most of the length of the first edges is linked to the second ones.
bool is_found(const EdgeIds& authored, const EdgeIds& keys, const std::map<std::string, AuthoredEdge>& edges) {
  const auto marks = mapped(
      keys, [&](const auto& ids) { return mapped(ids, [&](const std::string& id) { return edges.at(id).mark; }); });
  const Drawing drawing = measures::drawing_of({1600, 900}, marks);
  const Poses poses(drawing.root, 4);
  float balance = 0;
  for (const Link& link : match_poses(poses[0], poses[1])) {
    const bool is_right = authored[kFrom].contains(marks[kFrom][link.from.trace].id) &&
                          authored[kTo].contains(marks[kTo][link.to.trace].id);
    balance += is_right ? link.knots.back().from - link.knots.front().from : 0;
  }
  for (int mark = 0; mark < count(poses[0]); ++mark) {
    balance -=
        authored[kFrom].contains(marks[kFrom][mark].id) ? static_cast<float>(poses[0][mark].lines[0].last()) / 2 : 0;
  }
  return balance > 0;
}

/// VPaint keys each edge by itself, so a frame may hold one edge of a whole bird. Both ways of making keys are scored.
void report_vpaint(const std::filesystem::path& file) {
  pugi::xml_document document;
  document.load_file(file.c_str());
  const pugi::xml_node objects = document.select_node("//objects").node();
  const std::map<std::string, AuthoredEdge> edges = edges_in(objects);
  std::map<std::string, std::set<std::string>> by_frame;
  for (const auto& [id, edge] : edges) by_frame[edge.frame].insert(id);
  std::map<Both<std::string>, std::vector<EdgeIds>> spans;
  for (const pugi::xml_node between : objects.children("inbetweenedge")) {
    const auto ids = [&](const std::string& side) {
      return edge_ids(std::string(between.attribute((side + "path").c_str()).value()) +
                      between.attribute((side + "cycle").c_str()).value());
    };
    const EdgeIds both{ids("before"), ids("after")};
    // One that grows from a vertex has no stroke to match.
    if (std::ranges::any_of(both, [&](const auto& side) { return side.empty() || !edges.contains(*side.begin()); }))
      continue;
    spans[{edges.at(*both[kFrom].begin()).frame, edges.at(*both[kTo].begin()).frame}].push_back(both);
  }
  Eigen::Vector3i tally = Eigen::Vector3i::Zero();
  for (const auto& [frames, authored] : spans) {
    EdgeIds involved;
    for (const EdgeIds& one : authored) {
      for (const Side side : {kFrom, kTo}) involved[side].insert_range(one[side]);
    }
    for (const EdgeIds& one : authored) {
      tally += Eigen::Vector3i(1, is_found(one, {by_frame[frames[kFrom]], by_frame[frames[kTo]]}, edges) ? 1 : 0,
                               is_found(one, involved, edges) ? 1 : 0);
    }
  }
  fmt::print("{}: of {} authored in-betweens, {} from whole frames, {} from the edges keyed in both\n",
             file.filename().string(), tally[0], tally[1], tally[2]);
}

int run(std::span<char*> arguments) {
  const std::string_view what = count(arguments) > 1 ? arguments[1] : "";
  if (what == "matching" && count(arguments) == 3) {
    const std::filesystem::path strokes = arguments[2];
    report_quickdraw(strokes / "quickdraw");
    for (const char* name : {"bird.vec", "torus.vec"}) report_vpaint(strokes / "vpaint" / name);
    return 0;
  }
  const std::map<std::string_view, void (*)()> reports{
      {"boiling", report_boiling}, {"frames", report_frames}, {"live", report_live}, {"strokes", list_strokes}};
  if (!reports.contains(what)) {
    std::cerr << "usage: bench_drawing boiling | frames | live | strokes | matching STROKES_FOLDER\n";
    return 2;
  }
  with_threads(1, reports.at(what));
  return 0;
}

}  // namespace
}  // namespace pegbar::paint

int main(int argc, char** argv) {
  try {
    return pegbar::paint::run({argv, static_cast<std::size_t>(argc)});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
