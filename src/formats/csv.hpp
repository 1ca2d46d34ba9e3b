#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace pegbar::formats {

struct CsvColumn {
  std::string name;
  std::vector<std::optional<double>> values;  ///< For each row; none where its cell is empty or NaN.
  std::string complaint = {};                 ///< About its first cell that is no number, if it has one.
};

/// A table under a row of names, with commas, semicolons or tabs between its cells. Throws InputError, naming the line,
/// if it has no rows, too many, or one that is too long.
std::vector<CsvColumn> read_csv(ByteView file);

}  // namespace pegbar::formats
