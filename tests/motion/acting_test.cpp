#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "core/rotation.hpp"
#include "motion/acting/playback.hpp"
#include "support/balls.hpp"
#include "support/errors.hpp"
#include "support/mannequin.hpp"

namespace pegbar::motion::acting_tests {
namespace {

using ::testing::HasSubstr;

/// A mannequin at 30 frames a second.
struct Actor {
  [[nodiscard]] Playback playing(const std::vector<ClipTrack>& tracks, const TrackClips& clips) const {
    return {body, tracks, clips, 30, [](double /*frame*/) { return Affine::Identity(); }};
  }

  [[nodiscard]] int joint(const std::string& name) const { return testing::joint_named(body, name); }

  /// Turns a joint about Z, evenly from one angle to another in a second.
  [[nodiscard]] Clip turning(const std::string& name, float from, float to) const {
    Track track{Channel::kRotation, joint(name), Interpolation::kLinear, {0, 1}, {}};
    for (const float angle : {from, to}) track.values.append_range(rotation_by(angle * Vec3::UnitZ()).coeffs());
    return {"turn", {track}};
  }

  [[nodiscard]] float angle(const Playback& playback, double frame, const std::string& name) const {
    return rotation_vector(playback.at(frame).pose.joints[joint(name)].rotation).z();
  }

  [[nodiscard]] Vec3 place(const Playback& playback, double frame, const std::string& name) const {
    const Moment moment = playback.at(frame);
    return moment.carrier() * rig::world_transforms(body, moment.pose)[joint(name)].translation();
  }

  Character body = testing::mannequin();
  Clip walk = testing::mannequin_walk();
  float stride = testing::stride_of({});
};

TEST(Acting, AClipIsTrimmedRetimedLoopedAndPlayedOnTwos) {
  const Actor actor;
  const Clip rise = actor.turning("upper_arm.L", 0, 0.9F);
  const auto angle = [&](const ClipCue& cue, double frame) {
    return actor.angle(actor.playing({{{cue}}}, {{&rise}}), frame, "upper_arm.L");
  };
  EXPECT_NEAR(angle({.name = "", .start = 5, .speed = 2}, 10), 0.3, 1e-4);
  EXPECT_NEAR(angle({.name = "", .length = 90}, 31), 0.3, 1e-4);
  EXPECT_NEAR(angle({.name = "", .trim = {{11, 21}}}, 1), 0.3, 1e-4);
  EXPECT_NEAR(angle({.name = "", .trim = {{11, 21}}}, 99), 0.6, 1e-4);
  EXPECT_NEAR(angle({.name = "", .trim = {{11, 21}}, .loop = true}, 26), 0.45, 1e-4);
  EXPECT_NEAR(angle({.name = "", .on = 2}, 12.5), 0.3, 1e-4);
  EXPECT_NEAR(angle({.name = "", .on = 2}, 13), 0.36, 1e-4);
  EXPECT_THAT(testing::complaint_of([&] { angle({.name = "", .trim = {{40, 50}}}, 1); }), HasSubstr("has 31 frames"));
}

RC_GTEST_PROP(Acting, AFadeAndATracksWeightMixAsTheirFormulaSays, ()) {
  const int fade = *rc::gen::resize(100, rc::gen::inRange(1, 20));
  const float into = static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(0, 101))) / 100;
  const Actor actor;
  const Clip low = actor.turning("head", 0.2F, 0.2F);
  const Clip high = actor.turning("head", 1, 1);
  const Clip back = actor.turning("head", -1, -1);
  const ClipTrack base{{{""}, {.name = "", .start = 10, .fade = fade}}};
  const double faded = 0.2 + 0.8 * (3 * into * into - 2 * into * into * into);
  const double frame = 10 + static_cast<double>(into) * fade;
  RC_ASSERT(std::abs(actor.angle(actor.playing({base}, {{&low, &high}}), frame, "head") - faded) < 1e-4);
  const ClipTrack over{{{.name = "", .loop = true, .fade = 0}}, {}, Keyed(0.25F)};
  RC_ASSERT(std::abs(actor.angle(actor.playing({base, over}, {{&low, &high}, {&back}}), frame, "head") -
                     (0.75 * faded - 0.25)) < 1e-4);
}

RC_GTEST_PROP(Acting, NoJointJumpsWhereClipsCrossFade, ()) {
  const int first = *rc::gen::resize(100, rc::gen::inRange(5, 90));
  const int second = first + *rc::gen::resize(100, rc::gen::inRange(2, 12));
  const Actor actor;
  const Clip wave = actor.turning("upper_arm.L", 1, 0.5F);
  const Playback playback =
      actor.playing({{{{""}, {.name = "", .start = first}, {.name = "", .start = second, .trim = {{20, 61}}}}}},
                    {{&actor.walk, &wave, &actor.walk}});
  for (const int frame : {first, first + 4, first + 8, second, second + 8}) {
    for (const char* name : {"hips", "hand.L", "foot.R"}) {
      // A fiftieth of a frame, in which even a swinging foot goes under 6 mm.
      RC_ASSERT((actor.place(playback, frame + 0.01, name) - actor.place(playback, frame - 0.01, name)).norm() < 0.006);
    }
  }
}

TEST(Acting, ACycleThatTravelsGoesOnAndTheNextClipStartsWhereItGotTo) {
  const Actor actor;
  const Clip rise = actor.turning("upper_arm.L", 0, 0.9F);
  const Playback playback = actor.playing({{{{""}, {.name = "", .start = 151, .fade = 0}}}}, {{&actor.walk, &rise}});
  EXPECT_NEAR(actor.place(playback, 121, "hips").z() - actor.place(playback, 1, "hips").z(), 4 * actor.stride, 1e-3);
  EXPECT_NEAR(actor.place(playback, 300, "hips").z(), 5 * actor.stride, 1e-3);
  EXPECT_EQ(playback.end(), 181);
}

TEST(Acting, ATrackMovesOnlyItsPartsAndGivesThemBack) {
  const Actor actor;
  Clip wave = actor.turning("upper_arm.R", -1, -1);
  wave.tracks.push_back(actor.turning("thigh.L", 1, 1).tracks[0]);
  const Playback plain = actor.playing({{{{""}}}}, {{&actor.walk}});
  const auto waving = [&](const std::string& part) {
    return actor.playing({{{{""}}}, {{{.name = "", .start = 10}}, {part}}}, {{&actor.walk}, {&wave}});
  };
  for (const char* part : {"right arm", "Upper Body", "upper_arm.R"}) {
    const Playback both = waving(part);
    EXPECT_NEAR(actor.angle(both, 25, "upper_arm.R"), -1, 1e-4) << part;
    EXPECT_LT((actor.place(both, 25, "foot.L") - actor.place(plain, 25, "foot.L")).norm(), 1e-5) << part;
    EXPECT_LT((actor.place(both, 50, "hand.R") - actor.place(plain, 50, "hand.R")).norm(), 1e-5) << part;
  }
  EXPECT_THAT(testing::complaint_of([&] { const Playback none = waving("wing"); }),
              HasSubstr("no body part named 'wing'"));
}

RC_GTEST_PROP(Acting, APlantedFootStaysStillOnAnyPath, (bool in_place)) {
  const auto aside = [] { return static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(-150, 150))) / 100; };
  const Actor actor;
  const Clip walk = testing::mannequin_walk({}, {.in_place = in_place});
  const std::vector<Vec3> path{{2, 0, aside()}, {4, 0.1F, aside()}, {6, 0, 0}};
  const Playback playback = actor.playing({{{{.name = "", .path = path}}}}, {{&walk}});
  for (int cycle = 0; cycle < 3; ++cycle) {
    const Vec3 planted = actor.place(playback, 30 * cycle + 2, "foot.L");
    for (const int later : {8, 16})
      RC_ASSERT((actor.place(playback, 30 * cycle + 2 + later, "foot.L") - planted).norm() < 0.004);
  }
  RC_ASSERT((playback.at(playback.end()).place - path.back()).norm() < 1e-3);
}

TEST(Acting, TheSpeedOfAFlatWalkInPlaceIsThatOfItsLowestFoot) {
  Character foot;
  foot.joints = {{"foot", kNone, {}}};
  testing::add_part(foot, testing::ball(Vec3::Zero(), 0.1F), Vec4::Ones()).joint = 0;
  const Clip step{"",
                  {{Channel::kTranslation,
                    0,
                    Interpolation::kLinear,
                    {0, 0.6F, 0.8F, 1},
                    {0.3F, 0, 0, -0.3F, 0, 0, 0, 0.2F, 0, 0.3F, 0, 0}}}};
  EXPECT_LT((Gait(foot, step).tread_speed() - Vec3::UnitX()).norm(), 1e-3);
}

TEST(Acting, APuppetKeepsItsFaceToTheAudienceAndTurnsRoundToGoBack) {
  Actor actor;
  actor.body.puppet.emplace();
  const Clip glide{"", {{Channel::kTranslation, 0, Interpolation::kLinear, {0, 1}, {0, 0, 0, 1, 0, 0}}}};
  const auto facing = [&](const Vec3& to) {
    return (actor.playing({{{{.name = "", .path = {to}}}}}, {{&glide}}).at(15).heading * Vec3::UnitZ()).z();
  };
  EXPECT_NEAR(facing({0, 0, 3}), 1, 1e-5);
  EXPECT_NEAR(facing({-2, 0, 1}), -1, 1e-5);
}

TEST(Acting, AWalkIsRetimedToArriveWhenTheNextClipStarts) {
  const Actor actor;
  const Clip stand = actor.turning("head", 0, 0.5F);
  const ClipCue walk{.name = "", .path = {{-3, 0, 0}}};
  const Playback playback = actor.playing({{{walk, {.name = "", .start = 41, .fade = 0}}}}, {{&actor.walk, &stand}});
  EXPECT_LT((playback.at(21).place - Vec3(-1.5F, 0, 0)).norm(), 1e-3);
  EXPECT_LT((playback.at(60).carrier() * Vec3::UnitZ() - Vec3(-4, 0, 0)).norm(), 1e-3);
  EXPECT_THAT(testing::complaint_of([&] { const Playback none = actor.playing({{{walk}}}, {{&stand}}); }),
              HasSubstr("takes no steps"));
}

}  // namespace
}  // namespace pegbar::motion::acting_tests
