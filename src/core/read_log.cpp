#include "core/read_log.hpp"

#include <mutex>

#include <fmt/core.h>
#include <xxhash.h>

namespace pegbar {
namespace {

std::mutex logs_lock;
std::vector<ReadLog*> open_logs;

}  // namespace

std::string digest_of(ByteView content) {
  const XXH128_hash_t hash = XXH3_128bits(content.data(), content.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

ReadLog::ReadLog() {
  const std::scoped_lock lock(logs_lock);
  open_logs.push_back(this);
}

ReadLog::~ReadLog() {
  const std::scoped_lock lock(logs_lock);
  std::erase(open_logs, this);
}

ReadLog::Files ReadLog::files() const {
  const std::scoped_lock lock(logs_lock);
  return files_;
}

void ReadLog::note(const std::filesystem::path& file, ByteView content) {
  const std::scoped_lock lock(logs_lock);
  if (open_logs.empty()) return;
  const std::string digest = digest_of(content);
  for (ReadLog* log : open_logs) log->files_[file] = digest;
}

}  // namespace pegbar
