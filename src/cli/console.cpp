#include "cli/console.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <new>
#include <string>

#include <fmt/core.h>

#include "core/parallel.hpp"

namespace pegbar::cli {
namespace {

std::atomic<int> interrupting_signal = 0;

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that our parent had us ignore, as nohup does, stays ignored.
    if (std::signal(signal, [](int caught) { interrupting_signal = caught; }) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  // A closed pipe or a file too large then fails its write, which can be reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

/// One line of the terminal, which is blank again when this goes.
class StatusLine {
 public:
  explicit StatusLine(bool shown) : shown_(shown) {}
  ~StatusLine() { show(""); }
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;

  void show(const std::string& text) const {
    if (shown_) std::fprintf(stderr, "\r%s\x1b[K", text.c_str());
  }

 private:
  bool shown_;
};

void run_with_progress(const Work& work, bool quiet) {
  const StatusLine status(!quiet && isatty(STDERR_FILENO) != 0);
  work({[&](std::string_view stage, double done) {
    status.show(fmt::format("{:3.0f}% {}", 100 * done, stage));
    return interrupting_signal == 0;
  }});
}

}  // namespace

void complain(std::string_view message) {
  std::fprintf(stderr, "pegbar: %.*s\n", static_cast<int>(message.size()), message.data());
}

int run(const Work& work, const CommonOptions& options) {
  handle_signals();
  try {
    with_threads(options.threads, [&] { run_with_progress(work, options.quiet); });
    return 0;
  } catch (const Cancelled&) {
    // A shell stops its script only if we die of the signal.
    std::signal(interrupting_signal, SIG_DFL);
    std::raise(interrupting_signal);
  } catch (const std::bad_alloc&) {
    complain("out of memory; close other programs, or ask for a smaller result");
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return kUnusableInput;
}

}  // namespace pegbar::cli
