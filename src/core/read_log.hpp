#pragma once

#include <map>

#include "core/files.hpp"

namespace pegbar {

/// 32 hexadecimal digits that tell contents apart. It is quick, and no defence against a forger.
std::string digest_of(ByteView content);

/// While it lives, notes each file that `read_file` reads on any thread. So no reader need say what it depends on.
class ReadLog {
 public:
  using Files = std::map<std::filesystem::path, std::string>;  ///< With their digests.

  ReadLog();
  ~ReadLog();
  ReadLog(const ReadLog&) = delete;
  ReadLog& operator=(const ReadLog&) = delete;

  [[nodiscard]] Files files() const;

  static void note(const std::filesystem::path& file, ByteView content);

 private:
  Files files_;
};

}  // namespace pegbar
