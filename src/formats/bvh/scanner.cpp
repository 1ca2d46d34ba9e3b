#include "formats/bvh/scanner.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>

#include "core/limits.hpp"
#include "core/text.hpp"

namespace pegbar::formats::bvh {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
// Enough of a word to find it by.
constexpr std::size_t kQuotedBytes = 24;

/// Control characters count, since old programs end a file with one.
bool is_space(unsigned char letter) {
  return letter <= ' ';
}

bool is_mark(char letter) {
  return letter == '{' || letter == '}' || letter == ':';
}

std::optional<double> parse_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (error == std::errc() && end == word.end()) return value;
  if (std::ranges::count(word, ',') != 1) return std::nullopt;
  // Exporters that follow the computer's language write decimal commas.
  std::string pointed(word);
  std::ranges::replace(pointed, ',', '.');
  return parse_number(pointed);
}

std::string quotable(std::string_view word) {
  std::string shown(word.substr(0, kQuotedBytes));
  std::ranges::replace_if(shown, [](unsigned char letter) { return std::isprint(letter) == 0; }, '?');
  return shown;
}

}  // namespace

Scanner::Scanner(ByteView content) : rest_(reinterpret_cast<const char*>(content.data()), content.size()) {
  if (rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF")) refuse("the text is UTF-16; save it as UTF-8");
  advance(rest_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

std::string_view Scanner::peek() const {
  if (at_end() || is_mark(rest_[0])) return rest_.substr(0, 1);
  return {rest_.begin(), std::ranges::find_if(rest_, [](char letter) { return is_space(letter) || is_mark(letter); })};
}

void Scanner::advance(std::size_t bytes) {
  int breaks = 0;
  for (; bytes < rest_.size() && is_space(rest_[bytes]); ++bytes) {
    if (rest_[bytes] == '\n' || (rest_[bytes] == '\r' && !rest_.substr(bytes).starts_with("\r\n"))) ++breaks;
  }
  rest_.remove_prefix(bytes);
  if (!at_end()) line_ += breaks;
}

bool Scanner::accept(std::string_view word) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  if (!std::ranges::equal(peek(), word, {}, lower, lower)) return false;
  advance(word.size());
  return true;
}

void Scanner::expect(std::string_view word) {
  if (!accept(word)) refuse_for_want_of(fmt::format("'{}'", word));
}

double Scanner::number() {
  const std::string_view word = peek();
  const std::optional<double> value = parse_number(word);
  if (!value || std::isnan(*value)) refuse_for_want_of("a number");
  if (std::abs(*value) > limits::kBvhNumber) {
    refuse("{} is past the limit of {:g}; mend that number or export the file again", quotable(word),
           limits::kBvhNumber);
  }
  advance(word.size());
  return *value;
}

std::string Scanner::name() {
  const auto opens_joint = [this](std::size_t place) {
    if (rest_[place] != '{') return false;
    Scanner after = *this;
    after.advance(place + 1);
    return after.accept("OFFSET") || after.accept("CHANNELS");
  };
  std::size_t end = 0;
  while (end < rest_.size() && rest_[end] != '\n' && rest_[end] != '\r' && !opens_joint(end)) ++end;
  const std::string_view text = rest_.substr(0, end);
  advance(end);
  return stripped(text);
}

void Scanner::refuse_for_want_of(std::string_view wanted) const {
  // A word with not even a line break after it is likely to be half of one.
  if (peek().size() == rest_.size()) {
    refuse("the file is cut off where {} should be; copy or export it again", wanted);
  }
  refuse("'{}' stands where {} should be; mend that line or export the file again", quotable(peek()), wanted);
}

}  // namespace pegbar::formats::bvh
