#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "core/rotation.hpp"
#include "motion/acting/lip_sync.hpp"
#include "motion/acting/mouth.hpp"
#include "support/balls.hpp"
#include "support/errors.hpp"

namespace pegbar::motion::speech_tests {
namespace {

/// Adds a buzz through the resonances of a vowel.
void add_vowel(std::vector<float>& samples, double from, double to, const std::array<double, 3>& formants,
               double gain = 1) {
  std::vector<double> wave(static_cast<std::size_t>((to - from) * kVoiceRate));
  for (std::size_t at = 0; at < wave.size(); ++at) wave[at] = std::pow(0.95, at % 120) - 1.0 / 6;
  for (const double hertz : formants) {
    const double turn = 2 * 0.98 * std::cos(2 * kPi * hertz / kVoiceRate);
    for (std::size_t at = 2; at < wave.size(); ++at)
      wave[at] = (1 - turn + 0.9604) * wave[at] + turn * wave[at - 1] - 0.9604 * wave[at - 2];
  }
  const auto first = static_cast<std::size_t>(from * kVoiceRate);
  for (std::size_t at = 3; at < wave.size(); ++at)
    samples[first + at] += static_cast<float>(gain * (wave[at] - wave[at - 1]));
}

Viseme shape_at(const MouthCues& cues, double seconds) {
  return std::prev(std::ranges::upper_bound(cues, seconds, {}, &MouthCue::seconds))->shape;
}

/// A ball on a joint, with other drawings and morph targets.
Character head(const std::string& joint, const std::vector<std::string>& drawings,
               const std::vector<std::string>& morphs) {
  Character character;
  character.joints = {{joint, kNone, {}}};
  Mesh mesh = testing::ball(Vec3::Zero(), 1);
  for (const std::string& name : morphs) mesh.morphs.push_back({name, {}, {}});
  Part& part = testing::add_part(character, mesh, Vec4::Ones());
  part.name = "Mouth";
  part.morph_weights.resize(morphs.size());
  for (const std::string& name : drawings) part.alternates.push_back({name, {mesh}});
  return character;
}

rig::Pose saying(const Character& character, Viseme shape, const MouthPlan& plan = {}) {
  rig::Pose pose = rig::rest_pose(character);
  Mouth(character, plan).speak({{0, shape}, {1}}, 0.5, pose);
  return pose;
}

RC_GTEST_PROP(Speech, TheMouthIsShutInSilenceAndOpensWithinAFrameOfSpeech, (bool is_noisy)) {
  const double start = *rc::gen::resize(100, rc::gen::inRange(200, 500)) / 1000.0;
  const double rate = *rc::gen::element(24.0, 25.0, 29.97);
  const double gain = *rc::gen::element(0.1, 1.0);
  std::vector<float> samples(kVoiceRate);
  cv::RNG(1).fill(cv::Mat(samples), cv::RNG::NORMAL, 0, is_noisy ? gain * 0.002 : 0);
  add_vowel(samples, start, start + 0.3,
            *rc::gen::element(std::array{780.0, 1200.0, 2500.0}, std::array{300.0, 800.0, 2300.0}), gain);
  const MouthCues cues = cues_for_voice(samples);
  const Character speaker = head("jaw", {}, {});
  const Mouth mouth(speaker, {});
  for (int frame = 0; frame < 24; ++frame) {
    rig::Pose pose = rig::rest_pose(speaker);
    const double shown = (frame + 0.5) / rate;
    mouth.speak(cues, shown, pose);
    const bool is_open = rotation_vector(pose.joints[0].rotation).x() > 0;
    if (shown < start - 1.5 / rate || shown > start + 0.3 + 1.5 / rate) RC_ASSERT(!is_open);
    if (shown > start + 0.5 / rate && shown < start + 0.3) RC_ASSERT(is_open);
  }
}

TEST(Speech, EachVowelHasItsShape) {
  // Peterson and Barney's means for men's "hod", "heed", "who'd", "head" and "hawed".
  const std::array<std::pair<std::array<double, 3>, Viseme>, 5> vowels{{{{730, 1090, 2440}, Viseme::kWide},
                                                                        {{270, 2290, 3010}, Viseme::kTeeth},
                                                                        {{300, 870, 2240}, Viseme::kPuckered},
                                                                        {{530, 1840, 2480}, Viseme::kOpen},
                                                                        {{570, 840, 2410}, Viseme::kRound}}};
  for (const auto& [formants, shape] : vowels) {
    std::vector<float> samples(kVoiceRate / 2);
    add_vowel(samples, 0.1, 0.4, formants);
    EXPECT_EQ(shape_at(cues_for_voice(samples), 0.25), shape) << formants[0];
  }
}

TEST(Speech, NoSoundOrOnlyARoomsMovesNothing) {
  std::vector<float> room(kVoiceRate);
  cv::RNG(1).fill(cv::Mat(room), cv::RNG::NORMAL, 0, 0.003);
  for (const std::vector<float>& samples : {std::vector<float>(), std::vector<float>(kVoiceRate), room})
    EXPECT_THAT(cues_for_voice(samples), ::testing::Each(::testing::Field(&MouthCue::shape, Viseme::kRest)));
}

TEST(Speech, AChartIsReadByItsLettersOrItsSoundsAndGapsTakeTheLikest) {
  const Character lettered = head("head", {"mouth_A", "mouth_B", "mouth_C", "mouth_D", "mouth_E"}, {});
  EXPECT_EQ(saying(lettered, Viseme::kPressed).parts[0].shown, 1);
  EXPECT_EQ(saying(lettered, Viseme::kPuckered).parts[0].shown, 5);
  EXPECT_EQ(saying(lettered, Viseme::kRest).parts[0].shown, 0);
  const Character sounded = head("head", {"A", "E", "O", "closed"}, {});
  EXPECT_EQ(saying(sounded, Viseme::kWide).parts[0].shown, 1);
  EXPECT_EQ(saying(sounded, Viseme::kRound).parts[0].shown, 3);
  EXPECT_EQ(saying(sounded, Viseme::kPressed).parts[0].shown, 4);
  MouthPlan plan;
  plan.drawings[Viseme::kWide] = "gape";
  EXPECT_THAT(testing::complaint_of([&] { saying(sounded, Viseme::kWide, plan); }),
              ::testing::HasSubstr("the drawing 'gape'"));
}

TEST(Speech, MorphTargetsOrAJawAreFoundByTheirNames) {
  const Character face = head("jaw", {}, {"eyeBlinkLeft", "jawOpen", "mouthPucker"});
  EXPECT_THAT(saying(face, Viseme::kWide).parts[0].morph_weights, ::testing::ElementsAre(0, ::testing::Gt(0.5), 0));
  EXPECT_GT(saying(face, Viseme::kPuckered).parts[0].morph_weights[2], 0.5);
  EXPECT_THAT(saying(face, Viseme::kRest).parts[0].morph_weights, ::testing::Each(0));
  EXPECT_NEAR(saying(head("head", {}, {"viseme_aa", "viseme_O"}), Viseme::kRound).parts[0].morph_weights[1], 1, 1e-5);
  EXPECT_NEAR(rotation_vector(saying(head("Jaw", {}, {}), Viseme::kWide).joints[0].rotation).x(), radians(16), 1e-4);
  EXPECT_FALSE(Mouth(head("head", {}, {}), {}).can_move());
}

}  // namespace
}  // namespace pegbar::motion::speech_tests
