#pragma once

#include <filesystem>
#include <string>

#include <gtest/gtest.h>

namespace pegbar::testing {

/// A path in the checkout.
std::filesystem::path source_path(const std::string& relative);

/// A path in the corpus of third-party files, which lies beside the checkout if it is there at all.
std::filesystem::path corpus_path(const std::string& relative = "");

/// A new, empty folder that goes when this does.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace pegbar::testing

#define PEGBAR_NEEDS_CORPUS()                                     \
  if (!std::filesystem::exists(::pegbar::testing::corpus_path())) \
  GTEST_SKIP() << "there is no corpus at " << ::pegbar::testing::corpus_path()
