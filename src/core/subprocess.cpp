#include "core/subprocess.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "core/error.hpp"

namespace pegbar {
namespace {

/// Enough for any message, and a bound on a program that never stops talking.
constexpr std::size_t kMostOutput = 1 << 16;

/// Short enough that cancelling feels immediate.
constexpr int kWaitMilliseconds = 100;

pid_t spawn(std::vector<std::string> arguments, const std::filesystem::path& folder, int input, int output) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, output, STDERR_FILENO);
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&streams, folder.c_str());
  // In a group of its own, Ctrl-C reaches only us, and is not mistaken for its failure.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t id = 0;
  const int error = posix_spawnp(&id, pointers[0], &streams, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) {
    throw InputError("{} cannot be run ({}); install it, or put it on the PATH", arguments[0],
                     std::generic_category().message(error));
  }
  return id;
}

bool exits_cleanly(pid_t id) {
  int status = 0;
  while (waitpid(id, &status, 0) < 0) {
    if (errno != EINTR) return false;
  }
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace

Subprocess::Link::Link() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot connect to another program");
  }
  ours = ends[0];
  theirs = ends[1];
}

Subprocess::Link::~Link() {
  close(ours);
  close_theirs();
}

void Subprocess::Link::close_theirs() {
  if (theirs >= 0) close(std::exchange(theirs, -1));
}

Subprocess::Subprocess(const std::vector<std::string>& arguments, std::function<void()> while_waiting,
                       const std::filesystem::path& working_folder)
    : while_waiting_(std::move(while_waiting)), id_(spawn(arguments, working_folder, input_.theirs, output_.theirs)) {
  input_.close_theirs();
  output_.close_theirs();
}

Subprocess::~Subprocess() {
  if (id_ == 0) return;
  kill(-id_, SIGKILL);
  exits_cleanly(id_);
}

bool Subprocess::write(ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(input_.ours, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent >= 0) {
      bytes = bytes.subspan(sent);
    } else if (errno == EAGAIN) {
      wait_for(POLLOUT);
    } else {
      return false;
    }
  }
  return true;
}

Subprocess::Outcome Subprocess::finish() {
  shutdown(input_.ours, SHUT_WR);
  while (!output_ended_) wait_for(0);
  return {exits_cleanly(std::exchange(id_, 0)), printed_};
}

void Subprocess::wait_for(short input_events) {
  // poll passes over a negative descriptor.
  std::array<pollfd, 2> watched{
      {{output_ended_ ? -1 : output_.ours, POLLIN, 0}, {input_events == 0 ? -1 : input_.ours, input_events, 0}}};
  if (poll(watched.data(), watched.size(), kWaitMilliseconds) <= 0) while_waiting_();
  if (watched[0].revents == 0) return;
  std::array<char, 4096> chunk{};
  const ssize_t size = read(output_.ours, chunk.data(), chunk.size());
  output_ended_ = size <= 0;
  if (size > 0 && printed_.size() < kMostOutput) printed_.append(chunk.data(), size);
}

}  // namespace pegbar
