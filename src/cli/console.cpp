#include "cli/console.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <new>
#include <string>

#include <fmt/core.h>

#include "core/error.hpp"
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

bool status_is_showing = false;

/// Rewrites the terminal's line of progress; empty text blanks it.
void show_status(std::string_view text) {
  if (status_is_showing || !text.empty()) std::fputs(fmt::format("\r{}\x1b[K", text).c_str(), stderr);
  status_is_showing = !text.empty();
}

void run_with_progress(const Work& work, bool quiet) {
  const bool shown = !quiet && isatty(STDERR_FILENO) != 0;
  work({[&](std::string_view stage, double done) {
    if (shown) show_status(fmt::format("{:3.0f}% {}", 100 * done, stage));
    return interrupting_signal == 0;
  }});
  show_status("");
}

}  // namespace

void print(std::string_view text) {
  show_status("");
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    // A reader such as `head` may leave early.
    if (errno != EPIPE) throw InputError("standard output cannot be written; check that its disk has room");
  }
}

void complain(std::string_view message) {
  show_status("");
  std::fputs(fmt::format("pegbar: {}\n", message).c_str(), stderr);
}

int run(const Work& work, const CommonOptions& options) {
  handle_signals();
  try {
    with_threads(options.threads, [&] { run_with_progress(work, options.quiet); });
    return 0;
  } catch (const Cancelled&) {
    show_status("");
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
