#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace pegbar::ops {

/// Quoted, with commas between.
template <class Named>
std::string names_of(const std::vector<Named>& choices) {
  std::string names;
  for (const Named& choice : choices) names += fmt::format("{}'{}'", names.empty() ? "" : ", ", choice.name);
  return names;
}

/// By its exact name, or else whatever the case. `kind` is also the option that names it.
template <class Named>
const Named& find_named(const std::vector<Named>& choices, const std::string& name, std::string_view kind) {
  auto found = std::ranges::find(choices, name, &Named::name);
  if (found == choices.end()) {
    found = std::ranges::find(choices, folded(name), [](const Named& choice) { return folded(choice.name); });
  }
  if (found != choices.end()) return *found;
  if (choices.empty()) throw InputError("it has no {0}s, so none is named '{1}'; leave out --{0}", kind, name);
  throw InputError("no {} is named '{}'; choose one of {}", kind, name, names_of(choices));
}

}  // namespace pegbar::ops
