#include "formats/csv.hpp"

#include <charconv>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/math.hpp"
#include "core/text.hpp"
#include "core/words.hpp"

namespace pegbar::formats {
namespace {

std::vector<std::string> csv_cells(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (std::size_t k = 0; k < line.size(); ++k) {
    if (line[k] == '"') quoted = !quoted;
    if (line[k] == separator && !quoted) {
      cells.emplace_back();
    } else if (line[k] != '"' || (quoted && k > 0 && line[k - 1] == '"')) {
      cells.back() += line[k];
    }
  }
  for (std::string& cell : cells) cell = stripped(cell);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

void add_csv_cell(std::string cell, int line, CsvColumn& column) {
  std::optional<double>& value = column.values.emplace_back();
  if (cell.empty() || among(folded(cell), " nan null none na n/a ")) return;
  const std::string typed = cell;
  // A comma that is left in a cell is a decimal point.
  std::ranges::replace(cell, ',', '.');
  double number = 0;
  const auto [end, error] = std::from_chars(cell.data() + (cell[0] == '+' ? 1 : 0), cell.data() + cell.size(), number);
  if (error == std::errc() && end == cell.data() + cell.size() && std::isfinite(number)) {
    value = number;
  } else if (column.complaint.empty()) {
    column.complaint = fmt::format("line {} has {:?} under {:?}, which is not a number", line, typed, column.name);
  }
}

void add_csv_row(std::vector<std::string> cells, int line, std::vector<CsvColumn>& columns) {
  if (cells.size() > columns.size()) {
    throw InputError("line {} has {} cells, and the first line names {} columns; put all the names first", line,
                     cells.size(), columns.size());
  }
  if (count(columns[0].values) == limits::kFrames)
    throw InputError("has over {} rows, which is the limit", limits::kFrames);
  cells.resize(columns.size());
  for (int column = 0; column < count(columns); ++column) add_csv_cell(std::move(cells[column]), line, columns[column]);
}

}  // namespace

std::vector<CsvColumn> read_csv(ByteView file) {
  std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
  if (text.contains('\0')) throw InputError("is not text in UTF-8; save it as CSV in that");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<CsvColumn> columns;
  char separator = ',';
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(text.size(), line.size() + (text.substr(line.size()).starts_with("\r\n") ? 2 : 1)));
    if (line.starts_with('#') || line.starts_with("sep=")) continue;
    if (columns.empty())
      separator = std::ranges::max({',', ';', '\t'}, {}, [&](char sign) { return std::ranges::count(line, sign); });
    std::vector<std::string> cells = csv_cells(line, separator);
    if (cells.empty()) continue;
    if (columns.empty()) {
      if (count(cells) > limits::kCsvColumns)
        throw InputError("has over {} columns, which is the limit", limits::kCsvColumns);
      for (const std::string& name : cells) columns.push_back({name, {}});
      continue;
    }
    add_csv_row(std::move(cells), number, columns);
  }
  if (columns.empty() || columns[0].values.empty())
    throw InputError("has no rows; give it a row of names, and then one for each frame");
  return columns;
}

}  // namespace pegbar::formats
