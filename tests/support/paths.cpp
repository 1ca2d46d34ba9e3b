#include "support/paths.hpp"

#include <cstdlib>
#include <stdexcept>

namespace pegbar::testing {

std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(PEGBAR_SOURCE_DIR) / relative;
}

std::filesystem::path corpus_path(const std::string& relative) {
  return source_path("../shared/corpus") / relative;
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "pegbar-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a scratch folder");
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace pegbar::testing
