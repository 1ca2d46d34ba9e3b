#include "core/subprocess.hpp"

#include <gmock/gmock.h>

#include "core/error.hpp"
#include "core/progress.hpp"

namespace pegbar {
namespace {

TEST(Subprocess, ArgumentsStayText) {
  EXPECT_EQ(Subprocess({"echo", "$HOME; *"}).finish().output, "$HOME; *\n");
}

TEST(Subprocess, AProgramThatTalksWhileItReadsDoesNotJam) {
  Subprocess cat({"cat"});
  EXPECT_TRUE(cat.write(Bytes(4'000'000, 'x')));
  EXPECT_TRUE(cat.finish().succeeded);
}

TEST(Subprocess, AProgramThatQuitsEarlyFailsTheWriteAndSparesUs) {
  Subprocess quitter({"false"});
  EXPECT_FALSE(quitter.write(Bytes(4'000'000)));
  EXPECT_FALSE(quitter.finish().succeeded);
}

TEST(Subprocess, WaitingCanBeCancelled) {
  EXPECT_THROW(Subprocess({"sleep", "1000"}, [] { throw Cancelled(); }).finish(), Cancelled);
}

TEST(Subprocess, AMissingProgramIsNamed) {
  EXPECT_THAT([] { Subprocess({"no-such-program"}).finish(); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("no-such-program cannot be run")));
}

}  // namespace
}  // namespace pegbar
