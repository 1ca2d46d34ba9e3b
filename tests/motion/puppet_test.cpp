#include <random>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "motion/puppet/drag.hpp"
#include "motion/puppet/keys.hpp"
#include "motion/puppet/lead.hpp"
#include "support/errors.hpp"
#include "support/mannequin.hpp"

namespace pegbar::motion::puppet_tests {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct Strip {
  std::string name;
  std::string parent;
  Vec2 pin;
  Vec2 end;
};

/// One part for each strip. A pixel is a millimetre, counted from the origin.
Character paper_figure(const std::vector<Strip>& strips, float yaw = 270) {
  Character character;
  character.puppet = Puppetry{yaw};
  character.views = {{"front", 0, 1000, 1000, 1000}};
  character.joints = {{"root", kNone, {}}};
  for (const Strip& strip : strips) {
    const auto parent = std::ranges::find(strips, strip.parent, &Strip::name);
    const Vec2 offset = strip.pin - (parent == strips.end() ? Vec2::Zero() : parent->pin);
    const int above = parent == strips.end() ? 0 : static_cast<int>(parent - strips.begin()) + 1;
    character.joints.push_back({strip.name, above, {{offset.x(), offset.y(), 0}}});
    const Vec2 way = strip.end - strip.pin;
    Mesh mesh;
    mesh.surface = {{Vec3::Zero(), {way.x(), way.y(), 0}, {way.x() / 2 + 1e-3F, way.y() / 2, 0}}, {{0, 1, 2}}};
    Part& part = character.parts.emplace_back();
    part.name = strip.name;
    part.joint = count(character.joints) - 1;
    part.alternates = {{"", {mesh}}};
  }
  return character;
}

/// In profile, facing right, with straight legs.
Character walker(float leg = 0.5F, float arm = 0.4F) {
  std::vector<Strip> strips{{"torso", "", {0, leg + 0.2F}, {0, leg + 0.4F}},
                            {"head", "torso", {0, leg + 0.4F}, {0, leg + 0.5F}}};
  for (const auto& [side, x] : {std::pair<std::string, float>(".L", 0.03F), {".R", -0.03F}}) {
    const float top = leg + 0.35F;
    strips.insert(strips.end(), {{"thigh" + side, "torso", {x, leg}, {x, leg / 2}},
                                 {"shin" + side, "thigh" + side, {x, leg / 2}, {x, 0}},
                                 {"foot" + side, "shin" + side, {x, 0}, {x + 0.1F, 0}},
                                 {"upper_arm" + side, "torso", {x, top}, {x, top - arm / 2}},
                                 {"forearm" + side, "upper_arm" + side, {x, top - arm / 2}, {x, top - arm}},
                                 {"hand" + side, "forearm" + side, {x, top - arm}, {x, top - arm - 0.06F}}});
  }
  return paper_figure(strips);
}

struct Dice {
  std::mt19937 engine;
  float between(float low, float high) { return std::uniform_real_distribution(low, high)(engine); }
  int below(int size) { return std::uniform_int_distribution(0, size - 1)(engine); }
  Vec2 point(float reach) { return {between(-reach, reach), between(-reach, reach)}; }
};

Character random_figure(Dice& dice) {
  std::vector<Strip> strips{{"p0", "", {0, 0}, {0, 1}}};
  for (int part = 1, parts = 3 + dice.below(12); part < parts; ++part) {
    const Strip parent = strips[dice.below(2) == 0 ? part - 1 : dice.below(part)];
    strips.push_back({"p" + std::to_string(part), parent.name, parent.end, parent.end + dice.point(0.3F)});
  }
  return paper_figure(strips);
}

int piece(const Puppet& puppet, const std::string& name) {
  return static_cast<int>(std::ranges::find(puppet.pieces, name, &Piece::name) - puppet.pieces.begin());
}

/// Plays a baked clip as any viewer would.
struct Played {
  Character character;
  Clip clip;
  Puppet puppet = puppet_of(character);

  [[nodiscard]] std::vector<Affine2> moves(float frame) const {
    return moves_in(character, puppet, rig::sample(character, clip, (frame - 1) / 24));
  }
  [[nodiscard]] Point2 tip(const std::string& name, float frame) const {
    return moves(frame)[piece(puppet, name)] * puppet.pieces[piece(puppet, name)].tip;
  }
  [[nodiscard]] double turn(const std::string& name, float frame) const {
    return angle_of(moves(frame)[piece(puppet, name)].linear().col(0)) / kDegree;
  }
};

Played keyed(const Character& character, const std::vector<std::pair<int, PoseEdits>>& poses,
             std::vector<std::string>* said = nullptr) {
  KeyedClip clip;
  for (const auto& [frame, pose] : poses) clip.keys.push_back({.frame = frame, .pose = pose});
  std::vector<std::string> warnings;
  const Puppet puppet = puppet_of(character);
  return {character,
          bake_keys(character, puppet, make_keys(character, puppet, clip, said == nullptr ? warnings : *said), 24,
                    poses.back().first)};
}

PoseEdits edits(const std::function<void(PoseEdits&)>& fill) {
  PoseEdits pose;
  fill(pose);
  return pose;
}

PoseEdits turning(const std::optional<PivotName>& pivot, const std::string& part, float by) {
  return edits([&](PoseEdits& pose) { pose.turns = {{pivot, part, by}}; });
}

PoseEdits crouching(float pixels) {
  return edits([&](PoseEdits& pose) {
    pose.plant = {"foot.L", "foot.R"};
    pose.move = Vec2(0, pixels);
  });
}

TEST(PuppetTurn, MovesExactlyThePressedSideOfAnyPin) {
  const Puppet puppet = puppet_of(walker());
  const int elbow = piece(puppet, "forearm.L");
  for (const int pressed : {piece(puppet, "hand.L"), piece(puppet, "foot.R")}) {
    PuppetPose pose = drawn_pose(puppet);
    turn_side(puppet, pose, elbow, pressed, kFullTurn / 4);
    for (int other = 0; const Piece& one : puppet.pieces) {
      const bool turns = (one.name == "forearm.L" || one.name == "hand.L") == (pressed > elbow && pressed < elbow + 2);
      const Point2 out = one.tip - puppet.pieces[elbow].pin;
      const Point2 expected = puppet.pieces[elbow].pin + (turns ? Point2(-out.y(), out.x()) : out);
      EXPECT_LT((point_on(puppet, pose, other++, one.tip) - expected).norm(), 1e-9) << one.name;
    }
  }
}

TEST(PuppetDrag, TheFarthestPinIsDominantAndLocksThoseBeyondThePart) {
  const Puppet puppet = puppet_of(walker());
  const int shoulder = piece(puppet, "upper_arm.L");
  const int elbow = shoulder + 1;
  const int wrist = shoulder + 2;
  const auto pins_for = [&](const Point2& point) {
    return Drag(puppet, drawn_pose(puppet), elbow, point, {shoulder, elbow, wrist}).pins();
  };
  EXPECT_THAT(pins_for(puppet.pieces[wrist].pin + Point2(0, 0.02)), ElementsAre(elbow, shoulder));
  EXPECT_THAT(pins_for(puppet.pieces[elbow].pin - Point2(0, 0.02)), ElementsAre(wrist));
}

TEST(PuppetDrag, ReachesWhatItCanWithinItsLimitsAndItsBudget) {
  Character character = walker();
  character.puppet = Puppetry{270, {{"forearm.L", "elbow", AngleLimits{0, 60}}}};
  const Puppet puppet = puppet_of(character);
  const int forearm = piece(puppet, "forearm.L");
  const Point2 shoulder = puppet.pieces[forearm - 1].pin;
  const Point2 wrist = puppet.pieces[forearm].tip;
  for (const double reach : {0.37, 0.1}) {
    PuppetPose pose = drawn_pose(puppet);
    const Drag drag(puppet, pose, forearm, wrist, limb_pins(puppet, forearm));
    EXPECT_TRUE(drag.step(pose, shoulder + Point2(reach, 0), 1));
    while (drag.step(pose, shoulder + Point2(reach, 0)))
      EXPECT_LE(pin_angle(puppet, pose, forearm), 60 * kDegree + 1e-9);
    const double shortest = 0.4 * std::cos(30 * kDegree);
    EXPECT_LT((point_on(puppet, pose, forearm, wrist) - shoulder - Point2(std::max(reach, shortest), 0)).norm(), 1e-4);
  }
}

RC_GTEST_PROP(PuppetDrag, NeverEndsFartherFromItsTargetNorMovesWhatIsPlanted, (unsigned seed)) {
  Dice dice{std::mt19937(seed)};
  Puppet puppet = puppet_of(random_figure(dice));
  const int pieces = count(puppet.pieces);
  std::vector<int> enabled;
  for (int pin = 1; pin < pieces; ++pin) {
    if (dice.below(4) > 0) enabled.push_back(pin);
    if (dice.below(3) == 0) puppet.pieces[pin].limits = {-dice.between(0, 1), dice.between(0, 1)};
  }
  PuppetPose pose = drawn_pose(puppet);
  std::vector<Hold> feet;
  for (int k = dice.below(3); k > 0; --k) feet.push_back(planted(puppet, pose, dice.below(pieces)));
  for (int press = 0; press < 6; ++press) {
    const int dragged = dice.below(pieces);
    const Point2 point = puppet.pieces[dragged].centre + dice.point(0.1F).cast<double>();
    const Point2 target = dice.point(1.5F).cast<double>();
    const Drag drag(puppet, pose, dragged, point, enabled, feet);
    for (int step = 0; step < 3; ++step) {
      const double before = (point_on(puppet, pose, dragged, point) - target).norm();
      drag.step(pose, target);
      RC_ASSERT((point_on(puppet, pose, dragged, point) - target).norm() <= before + 1e-12);
    }
    for (const Hold& foot : feet) RC_ASSERT((point_on(puppet, pose, foot.piece, foot.drawn) - foot.goal).norm() < 1e-6);
    for (int pin = 1; pin < pieces; ++pin) RC_ASSERT(std::abs(excess_at(puppet, pose, pin)) < 1e-6);
  }
}

RC_GTEST_PROP(PuppetKeys, PinsStayTogetherAtEveryInbetween, (unsigned seed)) {
  Dice dice{std::mt19937(seed)};
  const Character character = random_figure(dice);
  const auto any_part = [&] { return character.parts[dice.below(count(character.parts))].name; };
  std::vector<std::pair<int, PoseEdits>> poses;
  for (int frame = 5; frame < 20; frame += 2 + dice.below(6)) {
    PoseEdits pose = turning(any_part(), any_part(), dice.between(-400, 400));
    if (dice.below(2) == 0) pose.drags = {{any_part(), {}, dice.point(900), Vec2::Zero(), {}, {}}};
    if (dice.below(2) == 0) pose.move = dice.point(300);
    if (dice.below(4) == 0) pose.flips = {{any_part(), any_part()}};
    if (dice.below(2) == 0) pose.ease = Easing{false, {{0.3F, -0.4F}, {0.5F, 1.4F}}};
    poses.emplace_back(frame, pose);
  }
  const Played played = keyed(character, poses);
  for (int step = 0; step < 60; ++step) {
    const std::vector<Affine2> moves = played.moves(1 + static_cast<float>(step) / 3);
    for (int index = 1; index < count(moves); ++index) {
      const Piece& one = played.puppet.pieces[index];
      RC_ASSERT((moves[index] * one.pin - moves[one.parent] * one.pin).norm() < 1e-4 * played.puppet.height);
    }
  }
}

RC_GTEST_PROP(PuppetKeys, PlantedFeetNeverSlide, (unsigned seed)) {
  Dice dice{std::mt19937(seed)};
  std::vector<std::pair<int, PoseEdits>> poses{{4, crouching(dice.between(20, 200))}};
  for (int frame = 7; frame < 20; frame += 3) {
    PoseEdits pose =
        dice.below(2) == 0 ? turning({}, "", dice.between(-30, 30)) : turning("foot.L", "torso", dice.between(-15, 15));
    pose.move = dice.point(80);
    poses.emplace_back(frame, pose);
  }
  const Played played = keyed(walker(), poses);
  for (int step = 0; step < 54; ++step) {
    for (const char* foot : {"foot.L", "foot.R"}) {
      RC_ASSERT((played.tip(foot, 1 + static_cast<float>(step) / 3) - played.tip(foot, 1)).norm() < 1e-4);
    }
  }
}

TEST(PuppetKeys, StraightLegsBendForwardAndWhatTheyCannotFollowIsWarnedOf) {
  std::vector<std::string> warnings;
  const Played played = keyed(walker(), {{9, crouching(100)}, {17, crouching(-200)}}, &warnings);
  // Two links of 0.25 that span 0.4 stand 0.15 out.
  EXPECT_LT((played.tip("thigh.L", 9) - Point2(0.18, 0.2)).norm(), 1e-3);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("frame 17: with 'foot.L' and 'foot.R' planted, the move can go only")));
  EXPECT_THAT(testing::complaint_of([] { keyed(walker(), {{3, crouching(50)}, {5, turning("thigh.L", "hat", 5)}}); }),
              HasSubstr("frame 5: the puppet has no part 'hat'"));
}

TEST(PuppetKeys, ACartwheelGoesRightRoundItsPivot) {
  const Played played = keyed(walker(), {{25, turning("hand.L", "", -360)}});
  const Point2 wrist = played.tip("forearm.L", 1);
  for (const int frame : {4, 7, 13, 19, 22}) {
    EXPECT_NEAR(std::remainder(played.turn("torso", frame) + 15 * (frame - 1), 360), 0, 0.01);
    EXPECT_LT((played.tip("forearm.L", frame) - wrist).norm(), 1e-4);
  }
}

TEST(PuppetKeys, WithNothingStillThePartThatMovesLeastGoesStraight) {
  const Puppet puppet = puppet_of(walker());
  const int head = piece(puppet, "head");
  const Point2 centre = puppet.pieces[head].centre;
  PuppetPose swung = drawn_pose(puppet);
  turn_whole(swung, centre, 2);
  swung.place.x() += 0.01;
  const PuppetPose half = Inbetweens(puppet, drawn_pose(puppet), swung).at(0.5);
  EXPECT_LT((point_on(puppet, half, head, centre) - centre - Point2(0.005, 0)).norm(), 1e-9);
}

TEST(PuppetKeys, EaseHoldStepAndFlipKeepTheirTimes) {
  PoseEdits eased = turning({}, "head", 40);
  eased.ease = Easing{false, {{1.0F / 3, 0}, {2.0F / 3, 1.0F / 3}}};
  eased.hold = 4;
  PoseEdits on_twos = turning({}, "head", -40);
  on_twos.on = 2;
  PoseEdits flipped = turning({}, "head", 10);
  flipped.ease = Easing{true};
  flipped.flips = {{{}, "foot.L"}};
  const Played played = keyed(walker(), {{9, eased}, {21, on_twos}, {25, flipped}});
  for (const auto& [frame, angle] :
       {std::pair(5.F, 10), {12.F, 40}, {14.9F, 40}, {15.F, 30}, {16.9F, 30}, {24.9F, 0}, {25.F, 10}}) {
    EXPECT_NEAR(played.turn("head", frame), angle, 0.01) << frame;
  }
  EXPECT_NEAR(played.tip("foot.L", 24.9F).x(), 0.13, 1e-5);
  EXPECT_NEAR(played.tip("foot.L", 25).x(), -0.07, 1e-5);
}

Played following(const Character& character, const Lead& lead) {
  std::vector<float> times(lead.frames.size());
  for (int frame = 0; frame < count(times); ++frame) times[frame] = static_cast<float>(frame / lead.rate);
  const Puppet puppet = puppet_of(character);
  return {character, clip_of(character, puppet, times, follow_lead(puppet, lead))};
}

TEST(PuppetRetarget, KeepsContactsOnOtherProportionsAndNames) {
  PoseEdits stride = crouching(60);
  stride.plant = {"foot.L"};
  stride.move = Vec2(120, 60);
  stride.drags = {{"foot.R", Vec2(-30, 0), Vec2(300, 0), Vec2::Zero(), 0.0F, {}}};
  const Played source = keyed(walker(), {{13, stride}, {25, crouching(80)}});
  Character lanky = walker(0.9F, 0.3F);
  for (Joint& joint : lanky.joints) joint.name = "a " + joint.name;
  const Played copy = following(lanky, lead_of(source.character, source.clip, puppet_of(lanky)));
  for (int frame = 1; frame <= 25; ++frame) {
    EXPECT_LT((copy.tip("a foot.L", frame) - copy.tip("a foot.L", 1)).norm(), 1e-3) << frame;
    EXPECT_LT((copy.tip("a foot.R", std::max(frame, 13)) - copy.tip("a foot.R", 13)).norm(), 1e-3) << frame;
  }
  EXPECT_NEAR(copy.tip("a foot.R", 25).y(), 0, 1e-3);
  EXPECT_NEAR(copy.tip("a foot.R", 25).x() - copy.tip("a foot.R", 1).x(), 0.33 * 0.9 / 0.5, 0.02);
}

TEST(PuppetRetarget, ACaptureWalksItTheWayThatItFaces) {
  const Character actor = testing::mannequin();
  const Body body = study_body(actor);
  const Take take = to_take(actor, body, testing::mannequin_walk({}, {.cycles = 2}));
  const Character character = walker();
  EXPECT_EQ(guess_yaw(puppet_of(character)), 270);
  const Lead lead = lead_of(body, take, puppet_of(character), 270);
  const Played played = following(character, lead);
  const float last = 1 + 24 * rig::duration(played.clip);
  EXPECT_GT(played.tip("head", last).x(), 1);
  int standing = 0;
  for (int number = 2; number < static_cast<int>(last); ++number) {
    const auto frame = static_cast<float>(number);
    const auto step = [&](const char* foot) { return (played.tip(foot, frame) - played.tip(foot, frame - 1)).norm(); };
    standing += std::min(step("foot.L"), step("foot.R")) < 0.005 ? 1 : 0;
    EXPECT_GT(played.tip("foot.L", frame).y(), -0.005);
  }
  EXPECT_GT(standing, 0.8 * last);
}

}  // namespace
}  // namespace pegbar::motion::puppet_tests
