#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"

namespace pegbar::formats::bvh {

/// The words of a BVH file, in order. A brace or a colon is a word by itself.
class Scanner {
 public:
  /// The content must outlive it.
  explicit Scanner(ByteView content);

  /// The line of the next word, or of the last one at the end of the file.
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  /// Takes the next word if it is this one, in any letter case.
  bool accept(std::string_view word);
  void expect(std::string_view word);
  double number();
  /// What stands before a joint's opening brace. It may be empty, and may hold anything but a line break.
  std::string name();

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
    throw InputError("line {}: {}", line_, fmt::format(format, std::forward<Args>(args)...));
  }
  /// Refuses the next word, or the end of the file.
  [[noreturn]] void refuse_for_want_of(std::string_view wanted) const;

 private:
  [[nodiscard]] std::string_view peek() const;
  /// Passes that many bytes, and the space after them.
  void advance(std::size_t bytes);

  std::string_view rest_;
  int line_ = 1;
};

}  // namespace pegbar::formats::bvh
