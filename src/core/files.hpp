#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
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

/// Unless it is there. Throws InputError, naming it.
void create_folder(const std::filesystem::path& folder);

/// An empty file among the temporary ones, which only this user can read. It goes when this does.
class ScratchFile {
 public:
  ScratchFile();
  ~ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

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

/// Many files that take their targets' places only when all are whole, with no memory kept for each.
class PendingFiles {
 public:
  /// `target` names the file for each number from 0. Throws InputError if the first cannot be written.
  explicit PendingFiles(std::function<std::filesystem::path(int)> target);
  ~PendingFiles();
  PendingFiles(const PendingFiles&) = delete;
  PendingFiles& operator=(const PendingFiles&) = delete;

  /// May be called from several threads at once.
  void write(int number, ByteView content) const;
  /// Of those numbered below `files`.
  void commit(int files) const;

 private:
  std::function<std::filesystem::path(int)> target_;
  std::filesystem::path folder_;
};

/// Writes all of the content or leaves the earlier file as it was.
void write_file(const std::filesystem::path& file, ByteView content);

}  // namespace pegbar
