#pragma once

#include <memory>
#include <string>

#include "core/files.hpp"

struct zip;

namespace pegbar::formats {

/// The most that deflating shrinks data by. A file that claims more would only make us allocate.
inline constexpr std::size_t kBestDeflate = 1032;

bool is_zip(ByteView file);

/// A ZIP archive in memory, which must outlive this. An entry's name is only a key: nothing is read from the disk.
class ZipArchive {
 public:
  /// Throws InputError if the bytes are not a whole archive.
  explicit ZipArchive(ByteView file);

  [[nodiscard]] std::vector<std::string> entries() const;
  [[nodiscard]] bool holds(const std::string& entry) const;

  /// Throws InputError if the entry is missing or damaged, or if all that was read passes the limit for a file.
  Bytes read(const std::string& entry);

 private:
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::uint64_t packed_;
  std::uint64_t unpacked_ = 0;
};

}  // namespace pegbar::formats
