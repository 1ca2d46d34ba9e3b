#include "core/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/read_log.hpp"

namespace pegbar {
namespace {

namespace fs = std::filesystem;
using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

Stream open_stream(const fs::path& file, const char* mode) {
  return {std::fopen(file.c_str(), mode), &std::fclose};  // NOLINT(clang-analyzer-unix.Stream): the pointer closes it.
}

std::error_code last_error() {
  return {errno, std::generic_category()};
}

[[noreturn]] void fail_to_write(const fs::path& target, std::error_code cause) {
  const bool no_room =
      cause == std::errc::no_space_on_device || cause == std::errc::file_too_large || cause.value() == EDQUOT;
  throw InputError("{}: cannot be written ({}); {}", target.string(), cause.message(),
                   no_room ? "free some space or write to another disk" : "choose a folder that you can write to");
}

}  // namespace

Bytes read_file(const fs::path& file) {
  std::error_code cause;
  const std::uintmax_t size = fs::file_size(file, cause);
  if (cause) throw InputError("{}: cannot be read ({}); check the name", file.string(), cause.message());
  if (size == 0) throw InputError("{}: the file is empty; save or copy it again", file.string());
  if (size > limits::kFileBytes) {
    throw InputError("{}: the file is over the limit of {} GiB; save a smaller one", file.string(),
                     limits::kFileBytes >> 30);
  }
  Bytes content(size);
  const Stream stream = open_stream(file, "rbe");
  if (!stream || std::fread(content.data(), 1, size, stream.get()) != size) {
    throw InputError("{}: cannot be read ({}); check its permissions", file.string(), last_error().message());
  }
  ReadLog::note(file, content);
  return content;
}

std::string extension_of(const fs::path& file) {
  std::string extension = file.extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension;
}

void check_spared(const std::filesystem::path& source, const std::filesystem::path& output) {
  std::error_code missing;
  if (std::filesystem::equivalent(source, output, missing)) {
    throw InputError("{}: would be overwritten by the output; give that another name", source.string());
  }
}

void create_folder(const fs::path& folder) {
  std::error_code cause;
  fs::create_directory(folder, cause);
  if (cause) fail_to_write(folder, cause);
}

ScratchFile::ScratchFile() : path_(fs::temp_directory_path() / "pegbar-XXXXXX") {
  std::string name = path_;
  const int descriptor = mkstemp(name.data());
  if (descriptor < 0) fail_to_write(path_, last_error());
  close(descriptor);
  path_ = fs::absolute(name);
}

ScratchFile::~ScratchFile() {
  std::error_code ignored;
  fs::remove(path_, ignored);
}

PendingFile::PendingFile(fs::path target) : target_(std::move(target)) {
  std::error_code cause;
  destination_ = fs::weakly_canonical(fs::absolute(target_), cause);
  if (cause) fail_to_write(target_, cause);
  if (fs::exists(destination_) && !fs::is_regular_file(destination_)) {
    throw InputError("{}: is not an ordinary file; give a file name to write to", target_.string());
  }
  static std::atomic<int> serial;
  temporary_ = destination_.parent_path() / fmt::format(".pegbar-{}-{}.part", getpid(), serial++);
  if (!open_stream(temporary_, "wbxe")) fail_to_write(target_, last_error());
}

PendingFile::~PendingFile() {
  std::error_code already_gone;
  fs::remove(temporary_, already_gone);
}

void PendingFile::write(ByteView content) const {
  Stream stream = open_stream(temporary_, "wbe");
  // A full disk may show only when the stream is closed.
  if (!stream || std::fwrite(content.data(), 1, content.size(), stream.get()) != content.size() ||
      std::fclose(stream.release()) != 0) {
    fail_to_write(target_, last_error());
  }
}

void PendingFile::commit() {
  std::error_code cause;
  if (fs::exists(destination_)) fs::permissions(temporary_, fs::status(destination_).permissions(), cause);
  fs::rename(temporary_, destination_, cause);
  if (cause) fail_to_write(target_, cause);
}

PendingFiles::PendingFiles(std::function<fs::path(int)> target) : target_(std::move(target)) {
  folder_ = PendingFile(target_(0)).path();
  std::error_code cause;
  if (!fs::create_directory(folder_, cause)) fail_to_write(target_(0), cause);
}

PendingFiles::~PendingFiles() {
  std::error_code already_gone;
  fs::remove_all(folder_, already_gone);
}

void PendingFiles::write(int number, ByteView content) const {
  const PendingFile file(target_(number));
  file.write(content);
  std::error_code cause;
  fs::rename(file.path(), folder_ / std::to_string(number), cause);
  if (cause) fail_to_write(target_(number), cause);
}

void PendingFiles::commit(int files) const {
  for (int number = 0; number < files; ++number) {
    PendingFile file(target_(number));
    std::error_code cause;
    fs::rename(folder_ / std::to_string(number), file.path(), cause);
    if (cause) fail_to_write(target_(number), cause);
    file.commit();
  }
}

void write_file(const fs::path& file, ByteView content) {
  PendingFile pending(file);
  pending.write(content);
  pending.commit();
}

}  // namespace pegbar
