#include "formats/zip.hpp"

#include <zip.h>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "formats/signature.hpp"

namespace pegbar::formats {

bool is_zip(ByteView file) {
  return holds_at(file, 0, "PK\3\4");
}

ZipArchive::ZipArchive(ByteView file) : archive_(nullptr, &zip_discard), packed_(file.size()) {
  zip_source_t* source = zip_source_buffer_create(file.data(), file.size(), 0, nullptr);
  archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (!archive_) {
    zip_source_free(source);
    throw InputError("the file is cut off or damaged; save or copy it again");
  }
}

std::vector<std::string> ZipArchive::entries() const {
  std::vector<std::string> names(zip_get_num_entries(archive_.get(), 0));
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const char* name = zip_get_name(archive_.get(), i, 0)) names[i] = name;
  }
  return names;
}

bool ZipArchive::holds(const std::string& entry) const {
  return zip_name_locate(archive_.get(), entry.c_str(), 0) >= 0;
}

Bytes ZipArchive::read(const std::string& entry) {
  zip_stat_t facts{};
  if (zip_stat(archive_.get(), entry.c_str(), 0, &facts) != 0) {
    throw InputError("'{}' is missing from inside the file; save it again from your paint program", entry);
  }
  if (facts.size > limits::kFileBytes - unpacked_) {
    throw InputError("the file unpacks to over the limit of {} GiB; save a smaller one", limits::kFileBytes >> 30);
  }
  if (facts.size > packed_ * kBestDeflate) {
    throw InputError("'{}' is damaged inside the file; save or copy it again", entry);
  }
  unpacked_ += facts.size;
  // Asking for one byte more reaches the end, which is where the checksum is tested.
  Bytes content(facts.size + 1);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(zip_fopen_index(archive_.get(), facts.index, 0),
                                                                 &zip_fclose);
  if (!stream || zip_fread(stream.get(), content.data(), content.size()) != static_cast<zip_int64_t>(facts.size) ||
      zip_fread(stream.get(), &content.back(), 1) != 0) {
    throw InputError("'{}' is damaged inside the file; save or copy it again", entry);
  }
  content.pop_back();
  return content;
}

}  // namespace pegbar::formats
