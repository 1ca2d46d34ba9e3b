#include "support/validator.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "core/files.hpp"
#include "support/paths.hpp"

namespace pegbar::testing {

std::string validator_complaints(const std::filesystem::path& file) {
  const ScratchFolder folder;
  const std::filesystem::path report = folder / "report.txt";
  std::array<std::string, 3> words = {"node", source_path("tests/support/validate.js"), file};
  const std::array<char*, 4> arguments = {words[0].data(), words[1].data(), words[2].data(), nullptr};
  posix_spawn_file_actions_t redirection;
  posix_spawn_file_actions_init(&redirection);
  posix_spawn_file_actions_addopen(&redirection, STDOUT_FILENO, report.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&redirection, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, arguments[0], &redirection, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&redirection);
  int status = 0;
  if (failure != 0 || waitpid(child, &status, 0) != child) return "node could not be run";
  if (status == 0) return "";
  const Bytes text = read_file(report);
  return {text.begin(), text.end()};
}

}  // namespace pegbar::testing
