#pragma once

#include <string>
#include <string_view>

namespace pegbar {

/// Without the spaces at either end.
std::string stripped(std::string_view text);

/// Stripped and with Latin letters in lower case: the form in which typed names are compared.
std::string folded(std::string_view text);

}  // namespace pegbar
