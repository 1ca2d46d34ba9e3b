#include "formats/bvh.hpp"

#include <map>
#include <regex>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "core/limits.hpp"
#include "core/lists.hpp"
#include "rig/frames.hpp"
#include "rig/pose.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"

namespace pegbar::formats {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kArm = R"(HIERARCHY
ROOT rig:upper arm
{
  OFFSET 9 9 9
  CHANNELS 5 Zrotation Xposition Xrotation Yposition Zposition
  JOINT hand
  {
    OFFSET 0.0 2.0 0.0
    CHANNELS 3 Xposition Xrotation Zrotation
    End Site
    {
      OFFSET 0 1 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.04
0 0 0 0 0 0 0 0
90 10 90 20 30 0.5 90 90
)";

std::string edited(const std::string& pattern, const std::string& with, const std::string& text = kArm) {
  return std::regex_replace(text, std::regex(pattern), with);
}

std::string as_text(const Bytes& bytes) {
  return {bytes.begin(), bytes.end()};
}

Character parsed(const std::string& text) {
  const testing::ScratchFolder folder;
  write_file(folder / "take.bvh", bytes_of(text));
  return read_bvh(folder / "take.bvh");
}

std::string rewritten(const std::string& original, const Character& character, const Clip* clip) {
  const testing::ScratchFolder folder;
  write_file(folder / "take.bvh", bytes_of(original));
  return as_text(rewrite_bvh(character, clip, folder / "take.bvh"));
}

std::string complaint(const std::string& text) {
  return testing::complaint_of([&] { parsed(text); });
}

std::map<std::string, Vec3> places(const Character& character, float seconds) {
  const auto world = rig::world_transforms(character, rig::sample(character, character.clips.at(0), seconds));
  std::map<std::string, Vec3> by_name;
  for (int joint = 0; joint < count(world); ++joint) by_name[character.joints[joint].name] = world[joint].translation();
  return by_name;
}

/// The last frame of kArm, worked by hand.
void expect_arm(const Character& arm) {
  EXPECT_LT((places(arm, 1).at("hand") - Vec3(10, 20.5F, 32)).norm(), 1e-4F);
  EXPECT_LT((places(arm, 1).at("hand_end") - Vec3(10, 19.5F, 32)).norm(), 1e-4F);
}

std::vector<float> numbers_after(const std::string& label, const std::string& text) {
  std::istringstream stream(text.substr(text.find(label) + label.size()));
  return {std::istream_iterator<float>(stream), {}};
}

Track spin(int joint, const Vec3& axis, const std::vector<float>& times, float degrees_a_second) {
  Track track{Channel::kRotation, joint, Interpolation::kLinear, times, {}};
  for (const float time : times) {
    const Quat turn(Eigen::AngleAxisf(radians(degrees_a_second * time), axis));
    track.values.insert(track.values.end(), {turn.x(), turn.y(), turn.z(), turn.w()});
  }
  return track;
}

std::vector<float> beats(int keys, double step) {
  std::vector<float> times(keys);
  for (int key = 0; key < keys; ++key) times[key] = static_cast<float>(key * step);
  return times;
}

TEST(BvhReading, EachJointHasItsOwnChannelsAndPositionsReplaceTheOffset) {
  const Character arm = parsed(kArm);
  EXPECT_THAT(mapped(arm.joints, &Joint::name), ElementsAre("rig:upper arm", "hand", "hand_end"));
  EXPECT_EQ(arm.joints[0].rest.translation, Vec3(9, 9, 9));
  EXPECT_EQ(arm.clips.at(0).name, "take");
  EXPECT_FLOAT_EQ(rig::duration(arm.clips[0]), 0.04F);
  expect_arm(arm);
}

TEST(BvhReading, OtherWaysOfWritingItMeanTheSame) {
  for (const std::string& text :
       {edited("\n", "\r\n"), edited("\n", "\r"), edited("\n", " "), "\xEF\xBB\xBF" + edited("  ", "\t") + "\x1A",
        edited("\n *\\{", "{"),
        edited("OFFSET", "offset", edited("rotation", "ROTATION", edited("End Site", "end site"))), edited("\\.", ","),
        edited(" 10 ", " +1.0E+001 "), edited("Frames: ", "Frames :"), edited("30 0.5", "30\n\n.5"),
        edited("Frames: 2", "Frames: 1"), edited("Frames: 2", "Frames: 0")}) {
    SCOPED_TRACE(text);
    expect_arm(parsed(text));
  }
}

TEST(BvhReading, AFileWithNoFramesIsASkeleton) {
  for (const char* ending : {"", "MOTION\nFrames: 0\n", "MOTION\nFrames: 0\nFrame Time: 0\n"}) {
    const Character skeleton = parsed(edited("MOTION[^]*", ending));
    EXPECT_EQ(std::pair(count(skeleton.joints), count(skeleton.clips)), std::pair(3, 0)) << ending;
  }
}

TEST(BvhReading, SeveralRootsRepeatedNamesAndBonesOfNoLengthAreKept) {
  const Character two = parsed("HIERARCHY ROOT a { OFFSET 0 0 0 JOINT a { OFFSET 0 0 0 } } ROOT { OFFSET 1 0 0 }");
  EXPECT_THAT(mapped(two.joints, &Joint::name), ElementsAre("a", "a", ""));
  EXPECT_THAT(mapped(two.joints, &Joint::parent), ElementsAre(kNone, 0, kNone));
}

TEST(BvhReading, RotationKeysKeepTheirSignWhereAnglesWrap) {
  const Character wheel =
      parsed("HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Yrotation } MOTION Frames: 2 Frame Time: 1\n179\n-179\n");
  const std::vector<float>& keys = wheel.clips.at(0).tracks.at(0).values;
  EXPECT_GT(Vec4(keys.data()).dot(Vec4(&keys[4])), 0.999F);
}

TEST(BvhReading, AFaultIsNamedWithItsLine) {
  const auto names = [](const char* line, const char* cause) {
    return AllOf(HasSubstr(std::string("take.bvh: line ") + line + ":"), HasSubstr(cause));
  };
  EXPECT_THAT(complaint(edited("Frames: 2", "Frames: 900000000")), names("17", "write 'Frames: 2'"));
  EXPECT_THAT(complaint(edited("Frames: 2", "Frames: 3", edited("\n", "\r\n"))), names("17", "cut off"));
  EXPECT_THAT(complaint(edited("0.04", "0")), names("18", "frame time is 0"));
  EXPECT_THAT(complaint(edited(" 20 ", " nan ")), names("20", "'nan'"));
  EXPECT_THAT(complaint(edited(" 20 ", " 1e30 ")), names("20", "limit"));
  EXPECT_THAT(complaint(edited("\n0 0 0 ", "\n0 0 ")), names("19", "7 numbers"));
  EXPECT_THAT(complaint(edited(" 90 90\n", "")), names("20", "cut off"));
  EXPECT_THAT(complaint(edited("CHANNELS 3", "CHANNELS 2")), names("9", "lists 3"));
  EXPECT_THAT(complaint(edited("Xrotation Zrotation", "Xscale Zrotation")), names("9", "'Xscale'"));
  EXPECT_THAT(complaint(edited("\n\\}", "")), names("15", "'MOTION'"));
  EXPECT_THAT(complaint("<html>"), names("1", "not BVH"));
}

TEST(BvhReading, AFileCutOffAnywhereIsRefusedUnlessWhatIsLeftIsWhole) {
  const std::string whole = kArm;
  const std::size_t motion = whole.find("MOTION");
  for (std::size_t size = 1; size < whole.rfind(' ') + 1; ++size) {
    if (size == motion || size == motion - 1) continue;
    EXPECT_THAT(complaint(whole.substr(0, size)), HasSubstr("take.bvh: line ")) << size;
  }
}

TEST(BvhReading, NestingPastTheLimitIsRefused) {
  std::string text = "HIERARCHY\n";
  for (int depth = 0; depth <= limits::kBvhJoints; ++depth) text += "JOINT a { OFFSET 0 1 0\n";
  EXPECT_THAT(complaint(text), HasSubstr("limit of 4096 joints"));
}

TEST(BvhWriting, ARewrittenFileKeepsItsChannelsAndGainsOnlyThoseItNeeds) {
  Character arm = parsed(kArm);
  const std::string same = rewritten(kArm, arm, arm.clips.data());
  EXPECT_THAT(same, AllOf(HasSubstr("CHANNELS 5 Zrotation Xposition Xrotation Yposition Zposition\n"),
                          HasSubstr("CHANNELS 3 Xposition Xrotation Zrotation\n"), HasSubstr("End Site")));
  EXPECT_THAT(same, HasSubstr("Frames: 2\nFrame Time: 0.04\n0 0 0 0 0 0 0 0\n90 10 90 20 30 0.5 90 90\n"));

  arm.joints[1].rest.rotation = Eigen::AngleAxisf(radians(30), Vec3::UnitY());
  const std::string posed = rewritten(kArm, arm, nullptr);
  EXPECT_THAT(posed, HasSubstr("CHANNELS 4 Xposition Xrotation Zrotation Yrotation\n"));
  EXPECT_THAT(posed, HasSubstr("\n0 9 0 9 9 0 0 0 30\n"));
}

TEST(BvhWriting, AnglesRunOnThroughWholeTurnsAndGimbalLock) {
  for (int axis = 0; axis < 3; ++axis) {
    Character wheel;
    wheel.joints = {{"wheel", kNone, {}}};
    const Clip clip{"", {spin(0, Vec3::Unit(axis), beats(81, 0.1), 100)}};
    const std::vector<float> numbers = numbers_after("Frame Time: 0.1\n", as_text(encode_bvh(wheel, &clip)));
    ASSERT_EQ(numbers.size(), 81 * 6);
    for (int frame = 0; frame < 81; ++frame) EXPECT_NEAR(numbers[6 * frame + 3 + (axis + 1) % 3], 10 * frame, 0.01);
  }
}

TEST(BvhWriting, OnlyBonesAreWrittenAndNoNameBreaksTheSyntax) {
  Character character;
  const Transform up{.translation = {0, 1, 0}};
  character.joints = {
      {"Scene", kNone, up}, {"a {\n} b", 0, up}, {"", 1, up},     {"twin", 2, up},
      {"twin", 2, up},      {"sword", 3, up},    {"lamp", 0, up}, {"twin.squash", 4, {.scale = {1, 2, 1}}}};
  character.skins = {{{1, 2, 3, 4, 7}, {}}};
  character.parts.emplace_back().joint = 5;
  const std::string text = as_text(encode_bvh(character, nullptr));
  const Character read = parsed(text);
  EXPECT_THAT(mapped(read.joints, &Joint::name),
              ElementsAre("a ___ b", "joint_2", "twin", "twin_end", "twin.001", "twin.001_end"));
  EXPECT_THAT(text, Not(HasSubstr("\t\tCHANNELS 6")));
  EXPECT_THAT(testing::complaint_of([] { encode_bvh({}, nullptr); }), HasSubstr("no joints"));
}

TEST(BvhWriting, EvenKeysAreFramesAndOthersAreResampled) {
  const auto frames = [](const std::vector<float>& times) {
    return rig::frames_of({"", {spin(0, Vec3::UnitX(), times, 1)}});
  };
  const rig::Frames capture = frames(beats(90000, 1 / 119.88));
  EXPECT_EQ(capture.count, 90000);
  EXPECT_NEAR(1 / capture.step, 119.88, 1e-4);
  EXPECT_EQ(frames({1, 1.125F, 1.25F, 1.375F, 2}).count, 9);
  EXPECT_EQ(frames({0, 0.13F, 0.2F, 0.71F, 1}).count, 31);
  EXPECT_EQ(frames({0, 1.25F}).count, 31);
  EXPECT_EQ(frames({0, 2}).count, 61);
  EXPECT_THAT(testing::complaint_of([&] { frames({0, 1e6F}); }), HasSubstr("limit"));
}

int any_below(int limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit));
}

float any_within(int limit) {
  return static_cast<float>(any_below(20 * limit + 1) - 10 * limit) / 10;
}

/// Up to eight joints, listed depth first, each with any channels in any order.
std::string any_file(int frames) {
  std::string text = "HIERARCHY\n";
  int open = 0;
  int width = 0;
  for (int joint = 1 + any_below(8); joint > 0; --joint) {
    std::vector<std::string> channels;
    for (const char* name : {" Xposition", " Yposition", " Zposition", " Xrotation", " Yrotation", " Zrotation"}) {
      if (any_within(1) > -0.4F) channels.insert(channels.begin() + any_below(count(channels) + 1), name);
    }
    text += fmt::format("{} j{} {{ OFFSET {} {} {} CHANNELS {}", open == 0 ? "ROOT" : "JOINT", joint, any_within(5),
                        any_within(5), any_within(5), channels.size());
    for (const std::string& channel : channels) text += channel;
    width += count(channels);
    for (++open; open > 0 && (joint == 1 || any_within(1) > 0.3F); --open) text += " }";
    text += '\n';
  }
  RC_PRE(width > 0);
  text += fmt::format("MOTION\nFrames: {}\nFrame Time: 0.1\n", frames);
  // Often a right angle, where Euler angles lock.
  for (int i = 0; i < frames * width; ++i)
    text += fmt::format("{} ", any_within(1) > 0.4F ? 90 * std::round(any_within(3)) : any_within(200));
  return text;
}

float farthest_apart(const Character& given, const Character& read, int frames) {
  float farthest = 0;
  for (const float time : beats(frames, 0.1)) {
    const std::map<std::string, Vec3> found = places(read, time);
    for (const auto& [name, place] : places(given, time))
      farthest = std::max(farthest, (place - found.at(name)).norm());
  }
  return farthest;
}

RC_GTEST_PROP(BvhWriting, AnyFileComesBackWithItsJointsInPlace, ()) {
  const std::string text = any_file(3);
  const Character given = parsed(text);
  RC_ASSERT(farthest_apart(given, parsed(rewritten(text, given, given.clips.data())), 3) < 0.01F);
  RC_ASSERT(farthest_apart(given, parsed(as_text(encode_bvh(given, given.clips.data()))), 3) < 0.01F);
}

RC_GTEST_PROP(BvhWriting, JointsThatRestTurnedScaledOrMirroredKeepTheirPlaces, ()) {
  Character given = parsed(any_file(2));
  for (Joint& joint : given.joints) {
    joint.rest.rotation = Eigen::AngleAxisf(any_within(3), Vec3(1, any_within(2), any_within(2)).normalized());
    joint.rest.scale = Vec3(any_within(1) < -0.5F ? -1 : 1, 1 + any_within(1) / 4, 1 + any_within(1) / 4);
  }
  RC_ASSERT(farthest_apart(given, parsed(as_text(encode_bvh(given, given.clips.data()))), 2) < 0.02F);
}

}  // namespace
}  // namespace pegbar::formats
