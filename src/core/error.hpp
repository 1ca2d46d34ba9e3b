#pragma once

#include <filesystem>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace pegbar {

/// Input that cannot be used, or output that cannot be written. The message gives the cause and the mend.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Runs `work`, and puts the file's name before the message of any InputError from it.
template <class Work>
decltype(auto) concerning(const std::filesystem::path& file, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const InputError& error) {
    throw InputError("{}: {}", file.string(), error.what());
  }
}

}  // namespace pegbar
