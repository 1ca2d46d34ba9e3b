#include "ops/hints_file.hpp"

#include "formats/hints.hpp"

namespace pegbar::ops {

namespace fs = std::filesystem;

fs::path hints_beside(const fs::path& subject, const std::string& name) {
  return (fs::is_directory(subject) ? fs::canonical(subject) : subject).parent_path() / (name + ".hints.json");
}

Hints find_hints(const fs::path& given, const fs::path& subject, const std::string& name) {
  const fs::path file = given.empty() ? hints_beside(subject, name) : given;
  return given.empty() && !fs::exists(file) ? Hints() : formats::read_hints(file).hints;
}

}  // namespace pegbar::ops
