#include <fmt/core.h>
#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

#include "command_test.hpp"
#include "formats/gltf.hpp"
#include "ops/character_file.hpp"
#include "rig/pose.hpp"
#include "support/mannequin.hpp"
#include "support/validator.hpp"

namespace pegbar {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;

class PoseCommand : public testing::CommandTest {
 protected:
  PoseCommand() : original_(testing::mannequin()) {
    original_.clips = {testing::mannequin_walk()};
    write_file(folder_ / "man.glb", formats::encode_glb(original_));
    std::filesystem::copy(testing::source_path("examples/sketches"), folder_.path(),
                          std::filesystem::copy_options::recursive);
  }

  [[nodiscard]] Character read(const std::string& name) const { return ops::read_character(folder_ / name); }

  /// At rest, or at that time of a clip.
  static Vec3 place(const Character& character, const std::string& joint, int clip = kNone, float seconds = 0) {
    const rig::Pose pose =
        clip == kNone ? rig::rest_pose(character) : rig::sample(character, character.clips[clip], seconds);
    return rig::world_transforms(character, pose)[testing::joint_named(character, joint)].translation();
  }

  Character original_;
};

TEST_F(PoseCommand, MakesThePoseTheRestPoseAndAClipAndKeepsTheOthers) {
  EXPECT_THAT(shell("pegbar pose man.glb wave.svg -o out.glb"),
              AllOf(HasSubstr("stick figure with 4 limbs"), EndsWith("0")));
  EXPECT_EQ(testing::validator_complaints(folder_ / "out.glb"), "");
  const Character posed = read("out.glb");
  ASSERT_EQ(count(posed.clips), 2);
  EXPECT_EQ(posed.clips[0].name, "wave");
  EXPECT_GT(place(posed, "hand.R").y(), place(posed, "head").y());
  EXPECT_LT(place(posed, "hand.L").y(), place(posed, "chest").y());
  for (const Joint& joint : original_.joints) {
    EXPECT_LT((place(posed, joint.name, 0) - place(posed, joint.name)).norm(), 1e-4F);
    EXPECT_LT((place(posed, joint.name, 1, 0.4F) - place(original_, joint.name, 0, 0.4F)).norm(), 1e-4F);
  }
  EXPECT_TRUE(posed.skins[0].inverse_binds.back().isApprox(original_.skins[0].inverse_binds.back()));
}

TEST_F(PoseCommand, PosesAPosedFileAgainByTheOutlineOfAnother) {
  ASSERT_THAT(shell("pegbar pose man.glb outline.svg -o first.glb && pegbar pose man.glb wave.svg -o wave.glb &&"
                    "$render first.glb --ortho --no-shadow --background none --size 400x400 -o shape.png &&"
                    "pegbar pose wave.glb shape.png -o second.glb >said && cat said"),
              EndsWith("0"));
  const Character first = read("first.glb");
  const Character second = read("second.glb");
  EXPECT_GT(place(first, "hand.L").y(), place(first, "neck").y());
  for (const std::string joint : {"hand.L", "hand.R", "foot.L", "foot.R"}) {
    EXPECT_LT((place(second, joint) - place(first, joint)).head<2>().norm(), 0.12F) << joint;
  }
}

TEST_F(PoseCommand, FindsALimbThatIsDrawnOverARender) {
  ASSERT_EQ(shell("$render man.glb --ortho --no-shadow --background none --size 400x300 -o man.png"), "0");
  const cv::Rect box = cv::boundingRect(image::alpha_of(picture("man.png")));
  const float pixels_per_metre = static_cast<float>(box.height) / place(original_, "head_tip").y();
  const Vec3 shoulder = place(original_, "upper_arm.L") * pixels_per_metre;
  const std::string sketch = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='900' height='700'><g transform='translate(300 50)'>"
      "<image href='man.png' width='400' height='300'/><path stroke='red' d='M{} {}l{} -{}'/></g></svg>",
      200 + shoulder.x(), static_cast<float>(box.br().y) - shoulder.y(), 0.4F * pixels_per_metre,
      0.4F * pixels_per_metre);
  write_file(folder_ / "arm.svg", bytes_of(sketch));
  EXPECT_EQ(shell("pegbar pose man.glb arm.svg -o out.glb"), "arm.svg: 1 limb\n0");
  const Character posed = read("out.glb");
  EXPECT_LT(((place(posed, "hand_tip.L") - place(posed, "upper_arm.L")).head<2>() - Vec2(0.4F, 0.4F)).norm(), 0.05F);
  EXPECT_LT((place(posed, "hand.R") - place(original_, "hand.R")).norm(), 1e-5F);
}

TEST_F(PoseCommand, TurnsAFolderIntoAClip) {
  ASSERT_THAT(shell("pegbar pose man.glb leap/ --yaw 90 --stretch -o out.glb"), EndsWith("0"));
  EXPECT_EQ(testing::validator_complaints(folder_ / "out.glb"), "");
  const Character moved = read("out.glb");
  EXPECT_EQ(moved.clips[0].name, "leap");
  EXPECT_FLOAT_EQ(rig::duration(moved.clips[0]), 2);
  EXPECT_GT(place(moved, "hips", 0, 2).z(), 2);
  EXPECT_GT(place(moved, "foot.L", 0, 1).y(), 0.4F);
}

TEST_F(PoseCommand, PosesABareSkeleton) {
  ASSERT_THAT(shell("pegbar convert man.glb -o man.bvh && pegbar pose man.bvh wave.svg -o out.bvh"), EndsWith("0"));
  const Character posed = read("out.bvh");
  EXPECT_GT(place(posed, "hand.R", 0).y(), place(posed, "head", 0).y());
}

TEST_F(PoseCommand, RefusesAnEmptySketchAndWritesNothing) {
  write_file(folder_ / "leap/3.svg", bytes_of("<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>"));
  EXPECT_THAT(shell("pegbar pose man.glb leap -o out.glb"),
              AllOf(HasSubstr("3.svg: it has no strokes"), EndsWith("1")));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "out.glb"));
  EXPECT_THAT(shell("pegbar pose man.glb wave.svg -o out.png"), EndsWith("2"));
}

}  // namespace
}  // namespace pegbar
