#include <gmock/gmock.h>

#include "cli/command_test.hpp"
#include "core/lists.hpp"
#include "formats/bvh.hpp"
#include "formats/gltf.hpp"
#include "rig/pose.hpp"
#include "support/mannequin.hpp"
#include "support/validator.hpp"

namespace pegbar::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

class Animate : public CommandTest {
 protected:
  Animate() {
    const Clip walk = mannequin_walk({}, {.cycles = 2.4F});
    write_file(folder_ / "walk.bvh", formats::encode_bvh(mannequin({.fleshed = false}), &walk));
    write_file(folder_ / "imp.glb", formats::encode_glb(mannequin({.leg = 0.4F, .head = 0.5F, .tail = true})));
  }

  [[nodiscard]] Character read(const std::string& name) const { return formats::read_gltf(folder_ / name); }

  [[nodiscard]] std::vector<std::string> clip_names(const std::string& name) const {
    const Character character = read(name);
    return mapped(character.clips, &Clip::name);
  }

  /// How far a joint is at the end of the first clip from where it starts.
  [[nodiscard]] Vec3 journey(const std::string& file, const std::string& joint) const {
    const Character character = read(file);
    const auto at = [&](float seconds) -> Vec3 {
      const rig::Pose pose = rig::sample(character, character.clips.front(), seconds);
      return rig::world_transforms(character, pose)[joint_named(character, joint)].translation();
    };
    return at(100) - at(0);
  }
};

TEST_F(Animate, GivesAValidFileThatIsTheSameOnAnyNumberOfThreads) {
  ASSERT_EQ(shell("pegbar animate imp.glb walk.bvh -o a.glb --squash 1 && "
                  "pegbar animate imp.glb walk.bvh -o b.glb --squash 1 --threads 1 && cmp a.glb b.glb"),
            "0");
  EXPECT_EQ(validator_complaints(folder_ / "a.glb"), "");
  EXPECT_NEAR(journey("a.glb", "root").z(), 2.4 * stride_of({.leg = 0.4F}), 0.05);
}

TEST_F(Animate, ClipsGatherInOneFileAndNoneIsReplacedUnasked) {
  ASSERT_EQ(shell("cp walk.bvh stroll.bvh; pegbar animate imp.glb walk.bvh stroll.bvh -o imp.glb"), "0");
  EXPECT_THAT(clip_names("imp.glb"), ElementsAre("walk", "stroll"));
  EXPECT_THAT(shell("pegbar animate imp.glb walk.bvh -o imp.glb"), HasSubstr("so this one is 'walk_2'"));
  ASSERT_EQ(shell("pegbar animate imp.glb walk.bvh --clip stroll -o imp.glb"), "0");
  EXPECT_THAT(clip_names("imp.glb"), ElementsAre("stroll", "walk_2", "walk"));
}

TEST_F(Animate, AnotherCharactersClipsAreTakenAllOrByName) {
  write_file(folder_ / "giant.glb", formats::encode_glb(mannequin({.leg = 1.3F})));
  ASSERT_EQ(
      shell("cp walk.bvh stroll.bvh; pegbar animate imp.glb walk.bvh stroll.bvh -o imp.glb && "
            "pegbar animate giant.glb imp.glb -o all.glb && pegbar animate giant.glb imp.glb --clip stroll -o one.glb"),
      "0");
  EXPECT_THAT(clip_names("all.glb"), ElementsAre("walk", "stroll"));
  EXPECT_THAT(clip_names("one.glb"), ElementsAre("stroll"));
  EXPECT_NEAR(journey("one.glb", "hips").z(), 2.4 * stride_of({.leg = 1.3F}), 0.15);
  EXPECT_THAT(shell("pegbar animate giant.glb imp.glb --clip run -o x.glb"),
              EndsWith("choose one of 'walk', 'stroll'\n1"));
  EXPECT_THAT(shell("pegbar animate giant.glb imp.glb -o x.bvh"), HasSubstr("BVH holds one clip"));
}

TEST_F(Animate, ALoopInPlaceEndsWhereItStarts) {
  ASSERT_EQ(shell("pegbar animate imp.glb walk.bvh --loop --in-place --squash 1 -o loop.glb"), "0");
  EXPECT_NEAR(rig::duration(read("loop.glb").clips.front()), 2, 1e-3);
  for (const char* joint : {"root", "hand.L", "toe.R", "tail_tip"})
    EXPECT_LT(journey("loop.glb", joint).norm(), 1e-3) << joint;
}

TEST_F(Animate, SquashIsNotAddedToSquash) {
  ASSERT_EQ(shell("pegbar animate imp.glb walk.bvh --squash 2 -o once.glb"), "0");
  EXPECT_THAT(shell("pegbar animate once.glb once.glb --squash 2 -o twice.glb"), HasSubstr("has squash already"));
  EXPECT_LT((journey("twice.glb", "head") - journey("once.glb", "head")).norm(), 1e-3);
}

TEST_F(Animate, HintsBesideTheCharacterAreRead) {
  write_file(folder_ / "imp.hints.json", bytes_of(R"({"joints": {"hed": "head"}})"));
  EXPECT_THAT(shell("pegbar animate imp.glb walk.bvh -o x.glb"), HasSubstr("'hed', which the character does not have"));
}

TEST_F(Animate, WrongCallsAndUnusableFilesLeaveTheOutputAlone) {
  ASSERT_EQ(shell("echo kept > x.glb; head -c 9000 walk.bvh > cut.bvh"), "0");
  for (const char* call :
       {"imp.glb walk.bvh -o x.fbx", "imp.glb -o x.glb", "imp.glb walk.bvh -o x.glb --squash -1",
        "imp.glb walk.bvh -o x.glb --in-place --root-motion", "imp.glb walk.bvh cut.bvh --clip a -o x.glb"}) {
    EXPECT_THAT(shell(std::string("pegbar animate ") + call), EndsWith("--help'\n2")) << call;
  }
  EXPECT_THAT(shell("pegbar animate walk.bvh imp.glb -o x.glb"), HasSubstr("imp.glb: it holds no motion"));
  EXPECT_THAT(shell("pegbar animate imp.glb walk.bvh cut.bvh -o x.glb"), HasSubstr("pegbar: cut.bvh: "));
  EXPECT_THAT(shell("pegbar animate imp.glb walk.bvh -o ./walk.bvh"), HasSubstr("would be overwritten"));
  EXPECT_EQ(shell("cat x.glb"), "kept\n0");
}

TEST_F(Animate, EveryCaptureInTheCorpusMovesAnotherProgramsFigure) {
  PEGBAR_NEEDS_CORPUS();
  std::filesystem::create_directory_symlink(corpus_path("motion").parent_path(), folder_ / "corpus");
  ASSERT_EQ(shell("pegbar animate corpus/gltf/RiggedFigure.glb corpus/motion/*.bvh -o all.glb"), "0");
  const Character figure = read("all.glb");
  EXPECT_GT(figure.clips.size(), 2);
  for (const Clip& clip : figure.clips) {
    for (const Affine& joint : rig::world_transforms(figure, rig::sample(figure, clip, 1))) {
      EXPECT_THAT(joint.translation().y(), ::testing::AllOf(::testing::Gt(-0.01), ::testing::Lt(2.5))) << clip.name;
    }
  }
}

}  // namespace
}  // namespace pegbar::testing
