#pragma once

#include <gtest/gtest.h>

#include "core/subprocess.hpp"
#include "formats/png.hpp"
#include "support/paths.hpp"

namespace pegbar::testing {

/// Runs the program as a user would, in a folder of its own.
class CommandTest : public ::testing::TestWithParam<std::string> {
 protected:
  /// What a shell script prints, and then its exit code. `$render` starts that command.
  [[nodiscard]] std::string shell(const std::string& script) const {
    const std::string whole = R"(cd "$1"; PATH="$2:$PATH"; render='pegbar render'; ()" + script + "); printf %s $?";
    const std::filesystem::path program = PEGBAR_PROGRAM;
    return Subprocess({"sh", "-c", whole, "sh", folder_.path(), program.parent_path()}).finish().output;
  }

  [[nodiscard]] Image picture(const std::string& name) const { return formats::decode_png(read_file(folder_ / name)); }

  [[nodiscard]] std::vector<std::string> files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder_.path()))
      names.push_back(entry.path().filename());
    return names;
  }

  ScratchFolder folder_;
};

}  // namespace pegbar::testing
