#include "core/words.hpp"

#include <cctype>

#include <fmt/format.h>

#include "core/text.hpp"

namespace pegbar {
namespace {

enum class Letter { kBreak, kLower, kUpper, kDigit };

Letter kind_of(unsigned char letter) {
  if (std::isdigit(letter) != 0) return Letter::kDigit;
  if (std::isupper(letter) != 0) return Letter::kUpper;
  return std::islower(letter) != 0 || letter >= 0x80 ? Letter::kLower : Letter::kBreak;
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  Letter before = Letter::kBreak;
  for (const char letter : name) {
    const Letter kind = kind_of(letter);
    if (kind != Letter::kBreak) {
      if (kind != before && (before != Letter::kUpper || kind != Letter::kLower)) words.emplace_back();
      words.back() += letter;
    }
    before = kind;
  }
  for (std::string& word : words) word = folded(word);
  return words;
}

std::string name_key(std::string_view name) {
  const std::string key = fmt::format("{}", fmt::join(words_of(name), ""));
  return key.empty() ? stripped(name) : key;
}

bool among(std::string_view word, std::string_view list) {
  return list.contains(fmt::format(" {} ", word));
}

int side_of(const std::string& word) {
  return static_cast<int>(among(word, " l left ")) - static_cast<int>(among(word, " r right "));
}

}  // namespace pegbar
