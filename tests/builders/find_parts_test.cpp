#include "builders/flat/find_parts.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <opencv2/imgproc.hpp>

#include "builders/layers/flatten.hpp"
#include "core/lists.hpp"
#include "formats/art.hpp"
#include "support/paths.hpp"

namespace pegbar::builders {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;
using ::testing::UnorderedElementsAreArray;
using Points = std::vector<cv::Point>;
using Parts = std::vector<FlatPart>;

constexpr int kPage = 450;

/// Inked shapes, each over those before it.
class Doodle {
 public:
  Doodle& stroke(const Points& points, int radius, const cv::Scalar& paint = {230, 80, 80, 255}) {
    cv::polylines(page_, points, false, ink(), 2 * radius + 4);
    cv::polylines(page_, points, false, paint, 2 * radius);
    return *this;
  }

  Doodle& ball(const cv::Point& centre, int radius, const cv::Scalar& paint = {255, 205, 180, 255}) {
    return stroke({centre, centre}, radius, paint);
  }

  Doodle& patch(const Points& corners, const cv::Scalar& paint = {230, 80, 80, 255}) {
    cv::fillPoly(page_, std::vector{corners}, paint);
    cv::polylines(page_, corners, true, ink(), 2);
    return *this;
  }

  [[nodiscard]] Cel cel() const { return image::trimmed({page_, {}}); }

 private:
  static cv::Scalar ink() { return {30, 25, 30, 255}; }

  Image page_ = Image::zeros(kPage, kPage);
};

Points mirrored(const Points& points) {
  return mapped(points, [](const cv::Point& point) { return cv::Point(kPage - point.x, point.y); });
}

/// The limbs on the picture's left: shoulder, elbow and hand; hip, knee and ankle. The others mirror them.
struct Pose {
  Points arm{{182, 138}, {150, 190}, {125, 240}};
  Points leg{{207, 260}, {202, 330}, {198, 400}};
};

/// Sleeves are painted as the shirt is, so only lines part them from it.
Doodle person(const Pose& pose = {}, Doodle doodle = {}) {
  for (const Points& leg : {pose.leg, mirrored(pose.leg)}) doodle.stroke(leg, 14, {60, 100, 170, 255});
  doodle.patch({{188, 125}, {262, 125}, {260, 260}, {190, 260}});
  for (const Points& arm : {pose.arm, mirrored(pose.arm)}) doodle.stroke(arm, 10).ball(arm.back(), 12);
  return doodle.ball({225, 88}, 40);
}

Doodle beast() {
  Doodle doodle;
  for (const int x : {145, 178, 278, 310}) doodle.stroke({{x, 250}, {x, 350}}, 8);
  return doodle.stroke({{330, 220}, {385, 160}}, 5).stroke({{160, 230}, {290, 230}}, 45).ball({105, 170}, 46);
}

std::vector<std::string> part_names(const Parts& parts) {
  return mapped(parts, &FlatPart::name);
}

std::vector<std::string> biped_names(std::vector<std::string> others = {}) {
  others.insert(others.end(), {"torso", "head", "arm.L", "arm.R", "leg.L", "leg.R"});
  return others;
}

const FlatPart& named(const Parts& parts, const std::string& name) {
  return parts.at(std::ranges::find(parts, name, &FlatPart::name) - parts.begin());
}

std::string shown_at(const Cel& figure, const Parts& parts, const cv::Point& point) {
  const auto part =
      std::ranges::find_if(parts, [&](const FlatPart& one) { return one.visible(point - figure.offset) != 0; });
  return part == parts.end() ? "" : part->name;
}

/// Of the first points of its line from those that it was drawn through.
double worst_miss(const FlatPart& part, const Points& drawn) {
  double worst = 0;
  for (std::size_t k = 0; k < drawn.size(); ++k)
    worst = std::max(worst, cv::norm(cv::Point2f(part.line[k].x(), part.line[k].y()) - cv::Point2f(drawn[k])));
  return worst;
}

bool share_out(const Parts& parts, const Cel& figure) {
  Mask shares = Mask::zeros(figure.pixels.size());
  for (const FlatPart& part : parts) shares += part.visible / 255;
  return cv::countNonZero(shares != (image::alpha_of(figure.pixels) > 0) / 255) == 0;
}

Layer example_view(const std::string& name, const std::string& view) {
  const Artwork art = formats::read_art({testing::source_path("examples/" + name + ".ora")});
  return *std::ranges::find(art.layers, view, &Layer::name);
}

int between(int least, int most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

Cel turned(const Cel& figure, double degrees, double height) {
  const auto side = static_cast<int>(1.5 * height * std::max(1.0, figure.pixels.size().aspectRatio()));
  const cv::Point2f middle = cv::Point2f(figure.pixels.size()) / 2;
  cv::Mat1d turn = cv::getRotationMatrix2D(middle, degrees, height / figure.pixels.rows);
  turn(0, 2) += side / 2.0 - middle.x;
  turn(1, 2) += side / 2.0 - middle.y;
  Cel result;
  cv::warpAffine(figure.pixels, result.pixels, turn, {side, side});
  return result;
}

// A sixteenth of the person's height.
constexpr double kNear = 23;

class Poses : public ::testing::TestWithParam<std::pair<std::string, Pose>> {};

TEST_P(Poses, HaveTheirJointsWhereTheyWereDrawn) {
  const Pose& pose = GetParam().second;
  const Cel figure = person(pose).cel();
  const Parts parts = find_parts(figure, 0);
  ASSERT_THAT(part_names(parts), UnorderedElementsAreArray(biped_names()));
  EXPECT_LT(worst_miss(named(parts, "arm.R"), pose.arm), kNear);
  EXPECT_LT(worst_miss(named(parts, "arm.L"), mirrored(pose.arm)), kNear);
  EXPECT_LT(worst_miss(named(parts, "leg.R"), pose.leg), kNear);
  EXPECT_LT(worst_miss(named(parts, "leg.L"), mirrored(pose.leg)), kNear);
  EXPECT_EQ(shown_at(figure, parts, pose.arm[1]), "arm.R");
  EXPECT_EQ(shown_at(figure, parts, pose.leg[1]), "leg.R");
  EXPECT_EQ(shown_at(figure, parts, {225, 200}), "torso");
  EXPECT_EQ(shown_at(figure, parts, {225, 122}), "head");
  EXPECT_TRUE(share_out(parts, figure));
}

INSTANTIATE_TEST_SUITE_P(FindParts, Poses,
                         ::testing::Values(std::pair("Apart", Pose{}),
                                           std::pair("Cheering", Pose{.arm = {{182, 138}, {145, 95}, {135, 35}}}),
                                           std::pair("Akimbo", Pose{.arm = {{182, 138}, {132, 190}, {180, 240}}}),
                                           std::pair("AtAttention", Pose{.arm = {{178, 138}, {177, 195}, {178, 250}},
                                                                         .leg = {{210, 260}, {210, 330}, {210, 400}}})),
                         [](const auto& one) { return one.param.first; });

TEST(FindParts, SidesChangePlacesFromBehind) {
  const Cel figure = person().cel();
  EXPECT_EQ(shown_at(figure, find_parts(figure, 180), Pose().arm[1]), "arm.L");
}

TEST(FindParts, AntennaeAreEarsAndArmsCountDownward) {
  Doodle bug;
  for (const Points& limb : std::vector<Points>{{{205, 90}, {160, 20}},
                                                {{190, 200}, {80, 170}},
                                                {{180, 250}, {70, 250}},
                                                {{180, 300}, {80, 325}},
                                                {{200, 350}, {180, 435}}})
    bug.stroke(limb, 6).stroke(mirrored(limb), 6);
  const Cel figure = bug.stroke({{225, 215}, {225, 310}}, 60).ball({225, 115}, 48).cel();
  const Parts parts = find_parts(figure, 0);
  ASSERT_THAT(part_names(parts),
              UnorderedElementsAreArray(biped_names({"arm2.L", "arm2.R", "arm3.L", "arm3.R", "ear.L", "ear.R"})));
  EXPECT_EQ(shown_at(figure, parts, {85, 171}), "arm.R");
  EXPECT_EQ(shown_at(figure, parts, {365, 324}), "arm3.L");
  EXPECT_EQ(parts[named(parts, "ear.L").parent].name, "head");
}

TEST(FindParts, ABeastHasFourLegsAndATailWhetherOrNotItsAngleIsKnown) {
  const Cel figure = beast().cel();
  for (const float yaw : {90.0F, 0.0F}) {
    const Parts parts = find_parts(figure, yaw);
    EXPECT_THAT(part_names(parts), UnorderedElementsAre("torso", "head", "leg.L", "leg.R", "leg2.L", "leg2.R", "tail"));
    EXPECT_THAT(shown_at(figure, parts, {310, 330}), ::testing::StartsWith("leg2"));
    EXPECT_EQ(shown_at(figure, parts, {105, 170}), "head");
  }
}

TEST(FindParts, AStaffGoesWithTheHandAndIsNoPartOfItsLine) {
  const Cel figure = person().stroke({{125, 90}, {125, 390}}, 2).cel();
  const Parts parts = find_parts(figure, 0);
  ASSERT_THAT(part_names(parts), UnorderedElementsAreArray(biped_names()));
  EXPECT_EQ(shown_at(figure, parts, {125, 380}), "arm.R");
  EXPECT_LT(named(parts, "arm.R").line.back().y(), 270);
}

TEST(FindParts, ABlobIsOnePartUntilItHasPaws) {
  Doodle blob;
  blob.stroke({{225, 150}, {225, 290}}, 100);
  EXPECT_THAT(part_names(find_parts(blob.cel(), 0)), ElementsAre("torso"));
  for (const cv::Point& paw : Points{{126, 250}, {324, 250}, {180, 378}, {270, 378}}) blob.ball(paw, 11);
  EXPECT_THAT(part_names(find_parts(blob.cel(), 0)), UnorderedElementsAre("torso", "arm.L", "arm.R", "leg.L", "leg.R"));
}

TEST(FindParts, RoundBumpsAtTheTopOfABlobAreEars) {
  const cv::Scalar fur(140, 200, 230, 255);
  const Cel blob =
      Doodle().ball({130, 95}, 20, fur).ball({320, 95}, 20, fur).stroke({{225, 140}, {225, 300}}, 100, fur).cel();
  const Parts parts = find_parts(blob, 0);
  ASSERT_THAT(part_names(parts), UnorderedElementsAre("torso", "ear.L", "ear.R"));
  EXPECT_EQ(shown_at(blob, parts, {322, 93}), "ear.L");
}

TEST(FindParts, AHeadAloneIsOnePart) {
  const Cel bust = Doodle().stroke({{225, 300}, {225, 370}}, 35).ball({225, 190}, 130).cel();
  EXPECT_THAT(part_names(find_parts(bust, 0)), ElementsAre("torso"));
}

TEST(FindParts, AgreesWithTheLayersOfAnExample) {
  const Layer view = example_view("sorrel", "front");
  const Cel figure = flatten(view.children);
  const Parts parts = find_parts(figure, 0);
  ASSERT_THAT(part_names(parts), UnorderedElementsAreArray(biped_names({"cape"})));
  for (const auto& [layer, part] : std::map<std::string, std::string>{{"forearm.L", "arm.L"},
                                                                      {"hand.R", "arm.R"},
                                                                      {"shin.L", "leg.L"},
                                                                      {"foot.R", "leg.R"},
                                                                      {"hair", "head"},
                                                                      {"badge", "torso"}}) {
    const Cel& drawn = std::ranges::find(view.children, layer, &Layer::name)->cel;
    EXPECT_GT(
        cv::mean(named(parts, part).visible(drawn.rect() - figure.offset), image::alpha_of(drawn.pixels) > 128)[0],
        0.9 * 255)
        << layer;
  }
}

TEST(FindParts, AMarkMovesRenamesOrAddsAPart) {
  const Cel figure = person().cel();
  const auto mark = [](const std::string& name, const std::vector<Vec2>& line) {
    FlatPart part;
    part.name = name;
    part.line = line;
    return part;
  };
  const Parts marks{mark("wing.R", {{182, 138}, {120, 250}}), mark("leg.L", {{243, 290}, {248, 350}, {252, 410}}),
                    mark("tie", {{225, 150}, {225, 220}})};
  const Parts parts = find_parts(figure, 0, marks);
  ASSERT_THAT(part_names(parts), UnorderedElementsAre("torso", "head", "arm.L", "wing.R", "leg.L", "leg.R", "tie"));
  EXPECT_LT(worst_miss(named(parts, "leg.L"), {{243, 290}, {248, 350}, {252, 410}}), 0.01);
  EXPECT_EQ(shown_at(figure, parts, {116, 240}), "wing.R");
  EXPECT_EQ(shown_at(figure, parts, {225, 190}), "tie");
  EXPECT_TRUE(share_out(parts, figure));

  const Cel pill = Doodle().stroke({{225, 150}, {225, 290}}, 80).cel();
  const Parts halves = find_parts(pill, 0, {mark("head", {{225, 200}, {225, 80}})});
  EXPECT_EQ(shown_at(pill, halves, {160, 130}), "head");
  EXPECT_EQ(shown_at(pill, halves, {160, 290}), "torso");
}

RC_GTEST_PROP(FindParts, ARedrawnTurnedAndRescaledFigureKeepsItsNames, ()) {
  Pose pose;
  for (Points* limb : {&pose.arm, &pose.leg}) {
    for (std::size_t k = 1; k < limb->size(); ++k) (*limb)[k] += cv::Point(between(-10, 6), between(-10, 10));
  }
  const Parts parts = find_parts(turned(person(pose).cel(), between(-8, 8), between(150, 400)), 0);
  RC_ASSERT(std::ranges::is_permutation(part_names(parts), biped_names()));
  RC_ASSERT(named(parts, "arm.L").line.back().x() > named(parts, "arm.R").line.back().x());
  RC_ASSERT(named(parts, "leg.L").line.back().x() > named(parts, "leg.R").line.back().x());
}

RC_GTEST_PROP(FindParts, TheExamplesKeepTheirNamesWhenTurnedAndRescaled, ()) {
  static const std::array kFigures{flatten(example_view("sorrel", "front").children),
                                   flatten(example_view("quince", "left").children)};
  const bool fox = between(0, 1) == 1;
  const Parts parts = find_parts(turned(kFigures[fox ? 1 : 0], between(-5, 5), between(350, 500)), fox ? 90 : 0);
  const std::vector<std::string> foxes{"torso", "head", "ear.L", "leg.L", "leg2.L", "tail"};
  RC_ASSERT(std::ranges::is_permutation(part_names(parts), fox ? foxes : biped_names({"cape"})));
}

RC_GTEST_PROP(FindParts, AnyScribbleIsSharedOutAmongWellFormedParts, ()) {
  Doodle doodle;
  const int size = between(0, 2) == 0 ? between(1, 12) : kPage;
  const auto point = [&] { return cv::Point(between(0, size), between(0, size)); };
  for (int strokes = between(1, 12); strokes > 0; --strokes)
    doodle.stroke({point(), point()}, between(1, 1 + size / 12));
  Cel figure = doodle.cel();
  if (between(0, 5) == 0) figure.pixels = figure.pixels.row(0).clone();
  const Parts parts = find_parts(figure, static_cast<float>(45 * between(0, 7)));
  RC_ASSERT(share_out(parts, figure));
  std::set<std::string> names;
  for (const FlatPart& part : parts) {
    RC_ASSERT(part.parent < count(names) && (part.parent == kNone) == names.empty());
    RC_ASSERT(names.insert(part.name).second);
    RC_ASSERT(part.line.size() >= 2U && part.radius > 0);
    RC_ASSERT(std::ranges::all_of(part.line, [](const Vec2& at) { return at.allFinite(); }));
  }
}

}  // namespace
}  // namespace pegbar::builders
