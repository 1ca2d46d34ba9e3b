#pragma once

#include <string>

#include "core/error.hpp"

namespace pegbar::testing {

/// The message of the InputError that `work` throws; empty if it throws none.
template <class Work>
std::string complaint_of(const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return {};
}

}  // namespace pegbar::testing
