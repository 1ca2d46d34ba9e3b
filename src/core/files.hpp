#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pegbar {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

inline ByteView bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// Throws InputError, naming the file, if it is missing, empty, unreadable or past the limit.
Bytes read_file(const std::filesystem::path& file);

/// The extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

/// Throws InputError if `output` is the same file as `source`.
void check_spared(const std::filesystem::path& source, const std::filesystem::path& output);

/// A file that takes its target's place only when it is whole. Unless committed, it leaves no trace.
class PendingFile {
 public:
  /// Throws InputError, naming the target, if its folder cannot be written to.
  explicit PendingFile(std::filesystem::path target);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  /// Where the content goes meanwhile: beside the target, and absolute.
  [[nodiscard]] const std::filesystem::path& path() const { return temporary_; }
  void write(ByteView content) const;
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path destination_;  ///< The target, with links followed.
  std::filesystem::path temporary_;
};

/// Writes all of the content or leaves the earlier file as it was.
void write_file(const std::filesystem::path& file, ByteView content);

}  // namespace pegbar
