#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pegbar {

/// A name's words and numbers in lower case: `armUpper_L2` is arm, upper, l, 2.
std::vector<std::string> words_of(std::string_view name);

/// The same for names that differ only in case or punctuation.
std::string name_key(std::string_view name);

/// Whether `word` is in a list whose words each have a space on both sides.
bool among(std::string_view word, std::string_view list);

/// 1 for a word for the left, -1 for the right, and otherwise 0.
int side_of(const std::string& word);

}  // namespace pegbar
