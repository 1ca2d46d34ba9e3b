#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace pegbar::ops {

/// Quoted, with commas between. One with no name is given by its number.
template <class Named>
std::string names_of(const std::vector<Named>& choices) {
  std::string names;
  for (std::size_t k = 0; k < choices.size(); ++k) {
    names += k == 0 ? "" : ", ";
    names += choices[k].name.empty() ? std::to_string(k + 1) : fmt::format("'{}'", choices[k].name);
  }
  return names;
}

/// Warnings, each after the name of the file that it is about.
inline std::vector<std::string> about(const std::filesystem::path& file, std::vector<std::string> warnings) {
  for (std::string& warning : warnings) warning = fmt::format("{}: {}", file.string(), warning);
  return warnings;
}

/// `wanted`, with a number after it if one of `taken` has that name.
template <class Named>
std::string unused_name(const std::string& wanted, const std::vector<Named>& taken) {
  std::string name = wanted;
  for (int number = 2; std::ranges::contains(taken, name, &Named::name); ++number) {
    name = fmt::format("{}_{}", wanted, number);
  }
  return name;
}

/// By its exact name, or else whatever the case, or else by its number from 1. `kind` is also the option that names it.
template <class Named>
const Named& find_named(const std::vector<Named>& choices, const std::string& name, std::string_view kind) {
  auto found = std::ranges::find(choices, name, &Named::name);
  if (found == choices.end()) {
    found = std::ranges::find(choices, folded(name), [](const Named& choice) { return folded(choice.name); });
  }
  if (found != choices.end()) return *found;
  for (std::size_t k = 0; k < choices.size(); ++k) {
    if (name == std::to_string(k + 1)) return choices[k];
  }
  if (choices.empty()) throw InputError("it has no {0}s, so none is named '{1}'; leave out --{0}", kind, name);
  throw InputError("no {} is named '{}'; choose one of {}", kind, name, names_of(choices));
}

}  // namespace pegbar::ops
