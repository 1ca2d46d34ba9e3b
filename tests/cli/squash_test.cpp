#include <gmock/gmock.h>

#include <sstream>

#include "command_test.hpp"
#include "formats/gltf.hpp"
#include "support/mannequin.hpp"
#include "support/springs.hpp"
#include "support/validator.hpp"

namespace pegbar::testing {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

class SquashCommand : public CommandTest {
 protected:
  void SetUp() override {
    Character walker = mannequin();
    walker.clips = {mannequin_walk()};
    write_file(folder_ / "walker.glb", formats::encode_glb(walker));
    write_file(folder_ / "cartoon.glb", formats::encode_glb(springy_mannequin(400, 8, 24)));
  }
};

TEST_F(SquashCommand, ReportsTheKnownSpringOfACartoon) {
  ASSERT_EQ(shell("pegbar convert cartoon.glb -o cartoon.bvh"), "0");
  for (const std::string cartoon : {"cartoon.glb", "cartoon.bvh"}) {
    const std::string report = shell("pegbar animate walker.glb walker.glb -o out.glb --squash-like " + cartoon);
    ASSERT_THAT(report, HasSubstr("  spine "));
    std::istringstream row(report.substr(report.find("  spine ")));
    std::string name;
    double m = 0;
    double k = 0;
    double b = 0;
    row >> name >> m >> k >> b;
    EXPECT_NEAR(k / m, 400, 20);
    EXPECT_NEAR(b / m, 8, 0.4);
  }
  EXPECT_THAT(shell("pegbar inspect out.glb"), HasSubstr("spine.squash"));
  EXPECT_EQ(validator_complaints(folder_ / "out.glb"), "");
}

TEST_F(SquashCommand, TakesItsOwnOutputAsACartoon) {
  ASSERT_EQ(shell("pegbar animate walker.glb walker.glb -o own.glb --squash 2"), "0");
  const std::string report = shell("pegbar animate walker.glb walker.glb -o out.glb --squash-like own.glb");
  EXPECT_THAT(report, ::testing::AllOf(HasSubstr("  shin.L "), ::testing::Not(HasSubstr("poor")), EndsWith("\n0")));
}

TEST_F(SquashCommand, NamesACartoonThatHasNoStretch) {
  EXPECT_THAT(shell("pegbar animate cartoon.glb walker.glb -o out.glb --squash-like walker.glb"),
              ::testing::AllOf(HasSubstr("walker.glb: no bone in it stretches"), EndsWith("1")));
}

}  // namespace
}  // namespace pegbar::testing
