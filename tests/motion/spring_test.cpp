#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "core/error.hpp"
#include "motion/spring/example.hpp"
#include "motion/spring/soundings.hpp"

#include "support/mannequin.hpp"
#include "support/springs.hpp"

namespace pegbar::motion {
namespace {

using namespace pegbar::testing;

TEST(Spring, AnswersASineAsTheTextbookSaysOnceItLoops) {
  constexpr double kDriven = 2 * std::numbers::pi;
  Curves rest(241, 1);
  for (int frame = 0; frame < rest.rows(); ++frame) rest(frame) = std::sin(kDriven * frame / 240);
  for (const double damping : {0.05, 1.0, 3.0}) {
    const Curves places = respond({9, damping}, rest, {240, true});
    const std::complex<double> gain = 81.0 / std::complex(81 - kDriven * kDriven, 2 * damping * 9 * kDriven);
    for (const int frame : {0, 50, 170, 240}) {
      EXPECT_NEAR(places(frame), std::abs(gain) * std::sin(kDriven * frame / 240 + std::arg(gain)), 1e-3);
    }
  }
}

RC_GTEST_PROP(Spring, IsStableAtAnyRate, ()) {
  const Spring spring{std::pow(10, *rc::gen::inRange(-10, 40) / 10.0), *rc::gen::inRange(5, 40) / 10.0};
  const Beat beat{std::pow(10, *rc::gen::inRange(-20, 40) / 10.0), *rc::gen::arbitrary<bool>()};
  Curves rest(50, 1);
  for (int frame = 0; frame < rest.rows(); ++frame) rest(frame) = frame % 7 < 3 ? 1 : -1;
  // At half of critical damping or more, no force can drive a spring past 1.4 times its static answer.
  RC_ASSERT(respond(spring, rest, beat).cwiseAbs().maxCoeff() < 1.4);
}

OwnedSurface box(const Vec3& least, const Vec3& most, int owner) {
  OwnedSurface owned{{}, std::vector<int>(8, owner)};
  for (int corner = 0; corner < 8; ++corner) {
    owned.surface.points.push_back(Box3(least, most).corner(static_cast<Box3::CornerType>(corner)));
  }
  owned.surface.triangles = {{0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6}, {0, 1, 4}, {1, 5, 4},
                             {2, 6, 3}, {3, 6, 7}, {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}};
  return owned;
}

TEST(Masses, CountSharedSpaceOnce) {
  const auto found = sound({box({0, 0, 0}, {2, 1, 1}, 0), box({1, 0, 0}, {3, 1, 1}, 0)}, 1, 0.001F);
  EXPECT_NEAR(found[0].volume, 3, 0.1);
}

TEST(Masses, SeeThroughHolesAndReversedFaces) {
  OwnedSurface tube = box({0, 0, 0}, {1, 1, 2}, 0);
  tube.surface.triangles.erase(tube.surface.triangles.begin(), tube.surface.triangles.begin() + 4);
  OwnedSurface reversed = box({2, 2, 3}, {3, 3, 4}, 1);
  for (Triangle& corners : reversed.surface.triangles) std::swap(corners[0], corners[1]);
  const auto found = sound({tube, reversed}, 2, 0.001F);
  EXPECT_NEAR(found[0].volume, 2, 0.2);
  EXPECT_NEAR(found[1].volume, 1, 0.1);
}

TEST(Masses, MakeALoadedBoneSofterWithOrWithoutAMesh) {
  for (const bool fleshed : {true, false}) {
    const Character character = mannequin({.fleshed = fleshed});
    const Body body = study_body(character);
    const std::vector<BoneSpring> springs = bone_springs(body, weigh_flesh(character, body));
    const BoneSpring& spine = springs[joint_named(character, "spine")];
    const BoneSpring& forearm = springs[joint_named(character, "forearm.L")];
    EXPECT_GT(spine.mass, 4 * forearm.mass);
    EXPECT_GT(spine.give, forearm.give);
    EXPECT_LT(spine.spring.frequency, forearm.spring.frequency);
  }
}

void expect_recovered(const Character& cartoon, double k, double b) {
  const std::vector<ExampleSpring> example = fit_example(cartoon);
  ASSERT_EQ(example.size(), 1);
  const auto [frequency, damping] = example[0].found.spring;
  EXPECT_EQ(example[0].name, "spine");
  EXPECT_NEAR(frequency * frequency, k, 0.05 * k);
  EXPECT_NEAR(2 * damping * frequency, b, 0.05 * b);
  EXPECT_GT(example[0].explained, 0.98);
}

TEST(SpringFit, RecoversKnownSpringsAtAnyRateAndThroughNoise) {
  for (const int rate : {24, 30, 60, 120}) {
    for (const auto& [k, b] : {std::pair(150.0, 5.0), std::pair(700.0, 25.0)}) {
      SCOPED_TRACE(::testing::Message() << rate << " frames a second, k " << k);
      Character cartoon = springy_mannequin(k, b, rate);
      expect_recovered(cartoon, k, b);
      std::mt19937 random(rate);
      for (Track& track : cartoon.clips[0].tracks) {
        for (float& value : track.values) value += 3e-4F * (static_cast<float>(random() % 2001) / 1000 - 1);
      }
      expect_recovered(cartoon, k, b);
    }
  }
}

TEST(SpringFit, KeepsItsNumbersPositiveWhereNoSpringFits) {
  Character cartoon = springy_mannequin(300, 10, 30);
  std::vector<float>& offsets = cartoon.clips[0].tracks[1].values;
  std::mt19937 random(count(offsets));
  for (int i = 1; i < count(offsets); i += 3) offsets[i] = 0.15F + 0.01F * static_cast<float>(random() % 11);
  const ExampleSpring fit = fit_example(cartoon).at(0);
  EXPECT_GT(fit.found.spring.frequency, 0);
  EXPECT_GT(fit.found.spring.damping, 0);
  EXPECT_LT(fit.explained, 0.5);
}

TEST(SpringFit, GivesALikeBodyTheCartoonsOwnSpring) {
  const Character character = mannequin();
  const Body body = study_body(character);
  std::vector<BoneSpring> springs = bone_springs(body, weigh_flesh(character, body));
  imitate(fit_example(springy_mannequin(400, 8, 60)), body, springs);
  EXPECT_NEAR(springs[joint_named(character, "spine")].spring.frequency, 20, 0.2);
  EXPECT_NEAR(springs[joint_named(character, "shin.L")].spring.damping, 0.2, 0.01);
}

TEST(SpringFit, SaysWhenNothingStretches) {
  Character walker = mannequin();
  walker.clips = {mannequin_walk()};
  EXPECT_THAT([&] { fit_example(walker); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("no bone in it stretches")));
}

}  // namespace
}  // namespace pegbar::motion
