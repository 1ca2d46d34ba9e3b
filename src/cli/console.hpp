#pragma once

#include <functional>
#include <string_view>

#include "core/progress.hpp"

namespace pegbar::cli {

inline constexpr int kUnusableInput = 1;
inline constexpr int kWrongCall = 2;

/// What every command takes.
struct CommonOptions {
  int threads = 0;  ///< 0 for one on each core.
  bool quiet = false;
};

using Work = std::function<void(const Progress&)>;

/// Prints a result to standard output. Throws InputError if it cannot be written.
void print(std::string_view text);

/// Prints a warning, or the one message of a failure.
void complain(std::string_view message);

/// Runs a command's work, with progress on a terminal, and gives the exit code. An interrupt cancels the work at its
/// next report, so that it cleans up, and then ends the program by that signal.
int run(const Work& work, const CommonOptions& options);

}  // namespace pegbar::cli
