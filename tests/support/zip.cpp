#include "support/zip.hpp"

#include <stdexcept>

#include <zip.h>

namespace pegbar::testing {

void write_zip(const std::filesystem::path& file, const std::map<std::string, Bytes>& entries) {
  zip_t* archive = zip_open(file.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [name, content] : entries) {
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, content.data(), content.size(), 0),
                 ZIP_FL_ENC_UTF_8);
  }
  if (zip_close(archive) != 0) throw std::runtime_error("cannot write " + file.string());
}

}  // namespace pegbar::testing
