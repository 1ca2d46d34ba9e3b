#include "ops/hints_file.hpp"

#include "formats/hints.hpp"

namespace pegbar::ops {

FoundHints find_hints(const std::filesystem::path& given, const std::filesystem::path& subject,
                      const std::string& name) {
  namespace fs = std::filesystem;
  if (!given.empty()) return {given, formats::read_hints(given)};
  const fs::path folder = fs::is_directory(subject) ? fs::canonical(subject).parent_path() : subject.parent_path();
  const fs::path file = folder / (name + ".hints.json");
  return fs::exists(file) ? FoundHints{file, formats::read_hints(file)} : FoundHints();
}

}  // namespace pegbar::ops
