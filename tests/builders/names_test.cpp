#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "builders/sheet/layer_name.hpp"

namespace pegbar::builders {
namespace {

TEST(Names, StateAnAngleInWordsOrNumbers) {
  const std::vector<std::pair<const char*, float>> stated{
      {"Front", 0},    {"left side", 90},       {"backRight", 225},     {"Left_Front view", 45}, {"rear", 180},
      {"30", 30},      {"yaw -60", 300},        {"view-22.5", 22.5},    {"135°", 135},           {"-45", 315},
      {"45-left", 45}, {"3/4 back right", 225}, {"Right Quarter", 315}, {"frontview", 0},        {"正面", 0},
      {"Сзади", 180},  {"profil gauche", 90}};
  for (const auto& [name, yaw] : stated) EXPECT_EQ(yaw_named(name), yaw) << name;
  for (const char* name : {"3/4", "side", "left arm", "2024", "Layer 30", "2"}) EXPECT_FALSE(yaw_named(name)) << name;
  EXPECT_EQ(LayerName("hero_3-4").angle(), NamedAngle{45});
}

TEST(Names, MeanTheSameInAnyStyleOrLanguage) {
  for (const char* name : {"Arm_L", "leftArm", "LArm", "leftarm", "ARM.L copy 2", "+Left Arm", "arm_l.001", "arm L #1",
                           "arm-l [slot]", "bras gauche", "Brazo Izq", "Левая рука", "左腕 のコピー"}) {
    EXPECT_EQ(LayerName(name).key(), "arm left") << name;
  }
  EXPECT_EQ(LayerName("Oberarm rechts").key(), LayerName("armUpperR").key());
  for (const char* name : {"pearl", "charm", "older", "handle", "spear", "beard", "heart"}) {
    EXPECT_EQ(LayerName(name).key(), name);
  }
}

TEST(Names, PairOnlyByTheirSide) {
  EXPECT_TRUE(names_twins("armUpperL", "upper_arm.r"));
  EXPECT_TRUE(names_twins("left-leg", "Right Leg"));
  EXPECT_TRUE(names_twins("arm1", "arm2"));
  EXPECT_FALSE(names_twins("tail1", "tail2"));
  EXPECT_FALSE(names_twins("arm1.L", "arm2.L"));
  EXPECT_FALSE(names_twins("arm.L", "leg.R"));
}

RC_GTEST_PROP(Names, AnyBytesAreReadAndCutWithoutFault, ()) {
  const auto piece =
      rc::gen::oneOf(rc::gen::resize(3, rc::gen::arbitrary<std::string>()),
                     rc::gen::element<std::string>("arm", "L", "Oberarm", "左", "Лев", "3/4", "-45", "copy", "[bone]",
                                                   "(", ")", ".001", " ", "_", "side"));
  const LayerName name(
      fmt::format("{}", fmt::join(*rc::gen::resize(8, rc::gen::container<std::vector<std::string>>(piece)), "")));
  for (const NameWord& word : name.words()) RC_ASSERT(word.end <= name.text().size());
  RC_ASSERT(name.angle().value_or(NamedAngle()).turn <= 180);
  RC_ASSERT(name.without_angle().text().size() <= name.text().size());
  RC_ASSERT(name.on_side(1).has(Sense::kSide));
}

}  // namespace
}  // namespace pegbar::builders
