#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace pegbar::cli;
  try {
    return parse_and_run(
        {build_command(), animate_command(), convert_command(), inspect_command(), pose_command(), render_command()},
        argc, argv);
  } catch (const std::exception& error) {
    complain(error.what());
    return kUnusableInput;
  }
}
