#include <malloc.h>

#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace pegbar::cli;
  // Large pictures come and go by the hundred. Memory that is handed back must be cleared and mapped again each time.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  try {
    return parse_and_run(
        {build_command(), animate_command(), convert_command(), inspect_command(), pose_command(), render_command()},
        argc, argv);
  } catch (const std::exception& error) {
    complain(error.what());
    return kUnusableInput;
  }
}
