#include "core/files.hpp"

#include <sys/resource.h>

#include <csignal>

#include <gmock/gmock.h>

#include "core/error.hpp"
#include "support/paths.hpp"

namespace pegbar {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Files, AnEmptyOrMissingFileIsNamed) {
  const testing::ScratchFolder folder;
  write_file(folder / "empty.ora", bytes_of(""));
  EXPECT_THAT([&] { read_file(folder / "empty.ora"); },
              ThrowsMessage<InputError>(HasSubstr("empty.ora: the file is empty")));
  EXPECT_THAT([&] { read_file(folder / "gone.ora"); }, ThrowsMessage<InputError>(HasSubstr("gone.ora")));
}

TEST(Files, AWriteThatRunsOutOfRoomKeepsTheEarlierFileAndLeavesNothingElse) {
  const testing::ScratchFolder folder;
  write_file(folder / "out.glb", bytes_of("earlier"));
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{1000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  EXPECT_THAT([&] { write_file(folder / "out.glb", Bytes(100'000)); },
              ThrowsMessage<InputError>(HasSubstr("free some space")));
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_EQ(read_file(folder / "out.glb").size(), 7);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, WritingThroughALinkKeepsTheLink) {
  const testing::ScratchFolder folder;
  write_file(folder / "real.glb", bytes_of("old"));
  std::filesystem::create_symlink(folder / "real.glb", folder / "link.glb");
  write_file(folder / "link.glb", bytes_of("newer"));
  EXPECT_TRUE(std::filesystem::is_symlink(folder / "link.glb"));
  EXPECT_EQ(read_file(folder / "real.glb").size(), 5);
}

}  // namespace
}  // namespace pegbar
