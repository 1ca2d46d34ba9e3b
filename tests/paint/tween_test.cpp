#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "paint/lattice.hpp"
#include "paint/measures.hpp"

namespace pegbar::paint::tween_test {
namespace {

using namespace measures;

DrawnMark straight(const Polyline& points, const std::string& id = "") {
  return {brush_of(Medium::kPaintbrush), {path_joining(points, false)}, MarkShape::kLine, false, id};
}

Vec2 swung(float degrees, float reach) {
  return Vec2(200, 200) + reach * Vec2(std::cos(radians(degrees)), -std::sin(radians(degrees)));
}

/// A body, and an arm of 150 pixels from its middle with a hand across its end.
std::vector<DrawnMark> figure(float degrees, bool named) {
  return {straight({{200, 100}, {200, 400}, {120, 500}}, named ? "body" : ""),
          straight({{200, 200}, swung(degrees, 150)}, named ? "arm" : ""),
          straight({swung(degrees - 6, 151), swung(degrees + 6, 151)}, named ? "hand" : "")};
}

Traces at_frame(const Drawing& drawing, float frame, const Vec2& view = Vec2::Zero()) {
  return Animation(drawing.root, 4).at(frame, view).traces;
}

float distance_to(const Traces& traces, Point place) {
  const auto [strand, along] = nearest_to(traces, place);
  return length(strand.in(traces).node_at(along).at - place);
}

const std::vector<Node>& nodes_of(const Traces& traces, int trace) {
  return traces.at(trace).lines[0].nodes;
}

/// A face, with whiskers that are alike and close together.
std::vector<Polyline> face() {
  std::vector<Polyline> strokes;
  const auto arc = [&](const Vec2& centre, const Vec2& radii, float from, float to) {
    Polyline& points = strokes.emplace_back();
    for (int k = 0; k <= 20; ++k) {
      const float angle = radians(std::lerp(from, to, static_cast<float>(k) / 20));
      points.emplace_back(centre + radii.cwiseProduct(Vec2(std::cos(angle), std::sin(angle))));
    }
  };
  arc({300, 300}, {150, 120}, 10, 365);
  arc({300, 330}, {50, 35}, 20, 160);
  for (const float side : {-1.0F, 1.0F}) {
    arc({300 + 55 * side, 265}, {14, 20}, 0, 350);
    arc({300 + 85 * side, 200}, {35, 80}, 180, 360);
    for (const float height : {300.0F, 322.0F, 344.0F}) arc({300 + 160 * side, height}, {60, 6}, 180, 360);
  }
  return strokes;
}

TEST(Matching, FindsStrokesThatWereBentShuffledReversedAndSplit) {
  int right = 0;
  int all = 0;
  for (unsigned seed = 0; seed < 4; ++seed) {
    const Scrambled scrambled(face(), seed, 0.04F);
    right += scrambled.right();
    all += scrambled.pieces();
  }
  EXPECT_GT(all, 55);
  EXPECT_GE(right, 0.95 * all);
}

TEST(Matching, BothKeysAreDrawnExactlyHoweverTheyAreSplit) {
  const Drawing drawing = Scrambled(face(), 5, 0.04F).keys();
  const Animation animation(drawing.root, 4);
  for (const auto& [key, near] : {std::pair(1.0F, 1.001F), {13.0F, 12.999F}}) {
    const Traces exact = animation.at(key, {}).traces;
    const Traces between = animation.at(near, {}).traces;
    EXPECT_EQ(between.size(), exact.size());
    for (const Trace& trace : exact) EXPECT_LT(distance_to(between, trace.lines[0].nodes[2].at), 0.1);
  }
}

TEST(Matching, APinOverrulesIt) {
  Drawing drawing = drawing_of({400, 400}, {{straight({{0, 0}, {100, 0}}), straight({{0, 90}, {100, 90}})},
                                            {straight({{5, 0}, {105, 0}}), straight({{5, 90}, {105, 90}})}});
  EXPECT_NEAR(distance_to(at_frame(drawing, 7), {50, 45}), 45, 0.1);
  drawing.root.keys[1].pins = {{{50, 2}, {50, 88}}};
  EXPECT_LT(distance_to(at_frame(drawing, 7), {50, 45}), 0.1);
}

TEST(Matching, AnOutlineStaysOnItsFill) {
  const auto limb = [](float degrees, bool backward) {
    Polyline corners{swung(degrees + 90, 20), swung(degrees + 8, 160), swung(degrees, 190), swung(degrees - 8, 160),
                     swung(degrees - 90, 20)};
    std::vector<DrawnMark> marks{straight({{200, 100}, {200, 400}, {120, 500}})};
    marks.push_back({brush_of(Medium::kGouache), {path_joining(corners, true)}, MarkShape::kFill});
    if (backward) std::ranges::reverse(corners);
    marks.push_back(straight({corners[0], corners[1], corners[2]}));
    marks.push_back(straight({corners[2], corners[3], corners[4]}));
    return marks;
  };
  const Traces between = at_frame(drawing_of({500, 500}, {limb(-30, false), limb(40, true)}), 7);
  ASSERT_EQ(count(between), 4);
  for (const int outline : {2, 3}) {
    for (const Node& node : nodes_of(between, outline)) EXPECT_LT(distance_to({between[1]}, node.at), 2.5);
  }
}

TEST(InBetweens, WhatHasNoMatchFadesAndGoesAlong) {
  std::vector<DrawnMark> first = figure(0, false);
  first.push_back(straight({{100, 150}, {110, 160}}));
  std::vector<DrawnMark> second = figure(0, false);
  for (DrawnMark& mark : second) {
    for (Vec2& point : mark.paths[0].points) point.x() += 60;
  }
  const Traces between = at_frame(drawing_of({500, 500}, {first, second}), 4);
  ASSERT_EQ(count(between), 4);
  EXPECT_FLOAT_EQ(between[3].presence, 0.75F);
  EXPECT_LT(length(nodes_of(between, 3)[0].at - Point(115, 150)), 0.1);
  const Drawing emptied = drawing_of({500, 500}, {first, {}, second});
  EXPECT_FLOAT_EQ(at_frame(emptied, 7)[0].presence, 0.5F);
  EXPECT_TRUE(at_frame(emptied, 13).empty());
}

TEST(InBetweens, ATurningArmKeepsItsLengthAndItsHand) {
  for (const bool named : {true, false}) {
    std::vector<DrawnMark> raised = figure(70, named);
    if (!named) std::ranges::reverse(raised[1].paths[0].points);
    const Drawing drawing = drawing_of({500, 500}, {figure(-50, named), raised});
    for (const int frame : {4, 7, 10}) {
      const Traces between = at_frame(drawing, static_cast<float>(frame));
      const Point wrist = point_of(swung(static_cast<float>(10 * frame - 60), 150));
      ASSERT_EQ(count(between), 3);
      EXPECT_LT(length(nodes_of(between, 1).front().at - Point(200, 200)), 1) << named;
      EXPECT_LT(length(nodes_of(between, 1).back().at - wrist), 1.5) << named;
      EXPECT_LT(distance_to({between[2]}, wrist), 1.5) << named;
      EXPECT_EQ(between[0].lines[0].nodes, at_frame(drawing, 1)[0].lines[0].nodes);
    }
  }
}

TEST(InBetweens, PassThroughKeysWithNoJumpInSpeed) {
  Drawing drawing = drawing_of({500, 500}, {figure(-60, true), figure(-40, true), figure(60, true), figure(0, true)});
  for (const bool steered : {false, true}) {
    if (steered) drawing.root.references = {{0, swung(-60, 150), {{7, swung(-50, 190)}, {20, swung(20, 120)}}, {}}};
    const Animation animation(drawing.root, 4);
    const auto wrist = [&](float frame) { return nodes_of(animation.at(frame, {}).traces, 1).back().at; };
    for (const float key : {13.0F, 25.0F}) {
      constexpr float kMoment = 0.02F;
      EXPECT_LT(length(wrist(key + kMoment) - wrist(key) - (wrist(key) - wrist(key - kMoment))) / kMoment, 0.4) << key;
    }
    if (steered) continue;
    EXPECT_GT(length(wrist(13.5F) - wrist(12.5F)), 4);
    for (int frame = 1; frame < 37; ++frame)
      EXPECT_NEAR(length(wrist(static_cast<float>(frame)) - Point(200, 200)), 150, 1.5);
  }
}

TEST(ReferencePoints, AreMetOnTheirFramesAndFoldNothing) {
  const auto grid = [](float shift) {
    std::vector<DrawnMark> rows(6);
    for (int row = 0; row < 6; ++row)
      rows[row] = straight({{shift, 40 * row}, {shift + 200, 40 * row}}, std::to_string(row));
    return rows;
  };
  Drawing drawing = drawing_of({900, 500}, {grid(0), grid(300)});
  drawing.root.keys.push_back({25, 1});
  drawing.root.references = {{0, {0, 0}, {{5, {130, -70}}}, {}}, {0, {200, 200}, {{9, {370, 180}}}, {}}};
  EXPECT_LT(length(nodes_of(at_frame(drawing, 5), 0).front().at - Point(130, -70)), 0.1);
  EXPECT_LT(length(nodes_of(at_frame(drawing, 9), 5).back().at - Point(370, 180)), 0.1);
  for (int frame = 2; frame < 13; ++frame) {
    const Traces rows = at_frame(drawing, static_cast<float>(frame));
    for (int row = 0; row < 5; ++row) {
      const std::vector<Node>& nodes = nodes_of(rows, row);
      for (int k = 0; k + 1 < count(nodes); k += 5)
        EXPECT_GT(cross(nodes[k + 1].at - nodes[k].at, nodes_of(rows, row + 1)[k].at - nodes[k].at), 0);
    }
  }
  EXPECT_EQ(nodes_of(at_frame(drawing, 16), 0), nodes_of(at_frame(drawing, 13), 0)) << "a hold is left alone";
}

TEST(ReferencePoints, LeaveWhatIsStill) {
  Drawing drawing = drawing_of({500, 500}, {figure(-30, true), figure(30, true)});
  drawing.root.references = {{0, swung(-30, 150), {{7, {400, 200}}}, {}}};
  const Traces between = at_frame(drawing, 7);
  EXPECT_LT(length(nodes_of(between, 1).back().at - Point(400, 200)), 0.1);
  EXPECT_LT(length(nodes_of(between, 0).back().at - Point(120, 500)), 0.1);
}

TEST(ViewSheet, InBetweensYawPitchAndOrder) {
  const auto head = [](float x, float y, bool ear_first) {
    std::vector<DrawnMark> marks{straight({{100 + x, 100 + y}, {100 + x, 120 + y}}, "nose"),
                                 straight({{0, 0}, {0, 30}}, "ear")};
    if (ear_first) std::ranges::reverse(marks);
    return marks;
  };
  Drawing drawing =
      drawing_of({300, 300}, {head(0, 0, false), head(-60, 0, true), head(60, 0, false), head(0, 40, false)});
  drawing.root.keys.clear();
  const Polyline views{{0, 0}, {60, 0}, {-60, 0}, {0, 30}};
  for (int pose = 0; pose < 4; ++pose) drawing.root.poses[pose].view = views[pose];
  EXPECT_EQ(nodes_of(at_frame(drawing, 1, {15, 0}), 0)[0].at, Point(85, 100));
  EXPECT_EQ(nodes_of(at_frame(drawing, 1, {45, 0}), 1)[0].at, Point(55, 100));
  EXPECT_EQ(nodes_of(at_frame(drawing, 1, {-30, 15}), 0)[0].at, Point(130, 110));
  EXPECT_EQ(nodes_of(at_frame(drawing, 1, {-100, 0}), 0)[0].at, Point(160, 100));
}

TEST(Edits, TurnAPartAndKeepItJoined) {
  Drawing drawing = drawing_of({500, 500}, {figure(0, true), {}});
  drawing.root.poses[1].from = 0;
  PoseEdit& edit = drawing.root.poses[1].edits.emplace_back();
  edit.ids = {"arm"};
  edit.move = {15, 10};
  Traces moved = at_frame(drawing, 13);
  EXPECT_EQ(nodes_of(moved, 1).front().at, Point(215, 210));
  EXPECT_LT(distance_to({moved[0]}, {215, 210}), 0.5);
  EXPECT_LT(distance_to({moved[2]}, {365, 210}), 0.5);
  EXPECT_EQ(nodes_of(moved, 0).back().at, Point(120, 500));
  edit = {};
  edit.lasso = {{280, 150}, {400, 150}, {400, 250}, {280, 250}};
  edit.pivot = Vec2(270, 200);
  edit.turn = 90;
  moved = at_frame(drawing, 13);
  const std::vector<Node>& arm = nodes_of(moved, 1);
  EXPECT_LT(length(arm.back().at - Point(270, 120)), 0.01);
  EXPECT_EQ(arm.front().at, Point(200, 200));
  for (int k = 1; k < count(arm); ++k) EXPECT_LT(length(arm[k].at - arm[k - 1].at), 8);
}

RC_GTEST_PROP(Lattice, InterpolatesItsPointsAndIsUnchangedBySubdivision, ()) {
  const cv::Size cells(*rc::gen::inRange(1, 5), *rc::gen::inRange(1, 5));
  Lattice lattice({{10, 20}, {310, 220}}, cells);
  const cv::Point point(*rc::gen::inRange(0, cells.width + 1), *rc::gen::inRange(0, cells.height + 1));
  const Point by(static_cast<float>(*rc::gen::inRange(-50, 50)), 30);
  lattice.move(point, by);
  const auto bend = lattice.bending();
  RC_ASSERT(length(bend(lattice.home(point)) - lattice.home(point) - by) < 1e-3);
  const Point other = lattice.home({point.x == 0 ? 1 : 0, point.y});
  RC_ASSERT(length(bend(other) - other) < 1e-3);
  lattice.subdivide();
  const Point place(static_cast<float>(*rc::gen::inRange(0, 320)), static_cast<float>(*rc::gen::inRange(0, 240)));
  RC_ASSERT(lattice.bending()(place) == bend(place));
}

}  // namespace
}  // namespace pegbar::paint::tween_test
