#include "geometry/unwrapping/packing.hpp"

#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

// Largest first, each piece goes to the highest place where any of its four turns fits, on a grid of cells.
namespace pegbar::geometry::unwrapping {
namespace {

/// About how many cells span the sheet. Finer packs tighter, and the time grows as its square.
constexpr float kCellsAcross = 400;
constexpr int kLargestCell = 4;

/// The widths that are tried, over that of a square with no waste. Few pieces can afford more tries, and need them.
constexpr std::array<float, 6> kWidths{1.08F, 1.2F, 0.98F, 1.14F, 1.27F, 1.03F};
constexpr int kPlacementsForTries = 400;

/// Pieces within a quarter of each other's size are taken to fit the same gaps.
constexpr double kClassesPerDoubling = 3;

struct Span {
  int begin = std::numeric_limits<int>::max();
  int end = 0;

  [[nodiscard]] int length() const { return end - begin; }
};

/// The cells that one turn of a piece takes up, with the gutter on its right and below it.
struct Footprint {
  Placement to_corner;
  std::vector<Span> rows;
  int width = 0;
  int widest_row = 0;
  int cells = 0;
};

Footprint footprint_of(const Piece& piece, int quarter_turns, int gutter, int cell) {
  Footprint print{{quarter_turns}, {}};
  Box2 box;
  for (const auto& [from, to] : piece) box.extend(print.to_corner(from)).extend(print.to_corner(to));
  print.to_corner.shift = -box.min().array().floor();
  // Just under a whole number, the sum rounds up to 1, which would leave the first row empty.
  print.to_corner.shift -= Vec2((box.min() + print.to_corner.shift).array().floor());
  const auto cell_of = [&](float coordinate, int margin) { return (static_cast<int>(coordinate) + margin) / cell; };
  print.rows.resize(cell_of(box.max().y() + print.to_corner.shift.y(), gutter) + 1);
  for (const auto& [first, second] : piece) {
    Vec2 top = print.to_corner(first);
    Vec2 bottom = print.to_corner(second);
    if (top.y() > bottom.y()) std::swap(top, bottom);
    const auto x_at = [&](int y, float if_level) {
      const float share = bottom.y() > top.y() ? (static_cast<float>(y) - top.y()) / (bottom.y() - top.y()) : if_level;
      return top.x() + std::clamp(share, 0.0F, 1.0F) * (bottom.x() - top.x());
    };
    for (int row = cell_of(top.y(), 0); row <= cell_of(bottom.y(), gutter); ++row) {
      const auto [left, right] = std::minmax({x_at(row * cell - gutter, 0), x_at((row + 1) * cell, 1)});
      Span& span = print.rows[row];
      span = {std::min(span.begin, cell_of(left, 0)), std::max(span.end, cell_of(right, gutter) + 1)};
    }
  }
  for (int row = 0; row < count(print.rows); ++row) {
    print.width = std::max(print.width, print.rows[row].end);
    print.cells += print.rows[row].length();
    if (print.rows[row].length() > print.rows[print.widest_row].length()) print.widest_row = row;
  }
  return print;
}

/// A sheet of a set width and any height, as the free spans of each row.
class Sheet {
 public:
  explicit Sheet(int width) : width_(width) {}

  /// The leftmost place for the footprint with its top at `y`, or -1.
  int find_place(const Footprint& print, int y) {
    const int height = count(print.rows);
    if (count(rows_) < y + height) rows_.resize(y + height, {{{0, width_}}, width_});
    int x = 0;
    for (int row = print.widest_row, agreeing = 0; agreeing < height; row = row + 1 < height ? row + 1 : 0) {
      const Span& wanted = print.rows[row];
      const Row& sheet_row = rows_[y + row];
      if (sheet_row.longest < wanted.length()) return -1;
      const auto room = std::ranges::find_if(sheet_row.free, [&](const Span& span) {
        return span.end >= x + wanted.end && span.length() >= wanted.length();
      });
      if (room == sheet_row.free.end()) return -1;
      agreeing = room->begin > x + wanted.begin ? 1 : agreeing + 1;
      x = std::max(x, room->begin - wanted.begin);
    }
    return x;
  }

  void take(const Footprint& print, int x, int y) {
    for (const Span& wanted : print.rows) {
      Row& row = rows_[y++];
      const auto room = std::ranges::find_if(row.free, [&](const Span& span) { return span.end >= x + wanted.end; });
      const Span before{std::exchange(room->begin, x + wanted.end), x + wanted.begin};
      row.free.insert(room, before);
      std::erase_if(row.free, [](const Span& span) { return span.length() == 0; });
      row.longest = row.free.empty() ? 0 : std::ranges::max(row.free, {}, &Span::length).length();
    }
  }

 private:
  struct Row {
    std::vector<Span> free;
    int longest;
  };

  int width_;
  std::vector<Row> rows_;
};

using Turns = std::array<Footprint, 4>;

struct Spot {
  const Footprint* print = nullptr;
  int x = 0;
  int y = 0;
};

/// The highest place, with its bottom at `bottom` or lower, which is moved there. Some turn fits the sheet's width.
Spot find_spot(Sheet& sheet, const Turns& turns, int& bottom) {
  for (;; ++bottom) {
    Spot best;
    for (const Footprint& print : turns) {
      const int y = bottom - count(print.rows);
      const int x = y < 0 ? -1 : sheet.find_place(print, y);
      if (x >= 0 && (best.print == nullptr || x + print.width < best.x + best.print->width)) best = {&print, x, y};
    }
    if (best.print != nullptr) return best;
  }
}

Packing pack_in_width(const std::vector<Turns>& prints, int width, int gutter, int cell) {
  std::vector<int> order(prints.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](int piece) { return prints[piece][0].width * count(prints[piece][0].rows); });
  // A piece is not tried above where the last of about its size went, or many small ones would take quadratic time.
  std::map<std::pair<int, int>, int> resume_at;
  const auto size_class = [](int cells) { return std::lround(kClassesPerDoubling * std::log2(cells)); };
  Sheet sheet(width);
  Packing packing{{0, 0}, std::vector<Placement>(prints.size())};
  for (const int piece : order) {
    const auto [narrow, wide] = std::minmax({prints[piece][0].width, prints[piece][1].width});
    const auto [print, x, y] = find_spot(sheet, prints[piece], resume_at[{size_class(narrow), size_class(wide)}]);
    sheet.take(*print, x, y);
    const Eigen::Vector2i corner(x * cell + gutter, y * cell + gutter);
    packing.placements[piece] = {print->to_corner.quarter_turns, print->to_corner.shift + corner.cast<float>()};
    packing.size = packing.size.cwiseMax(corner + cell * Eigen::Vector2i(print->width, count(print->rows)));
  }
  return packing;
}

int cell_for(const std::vector<Piece>& pieces) {
  float boxes = 0;
  for (const Piece& piece : pieces) {
    Box2 box;
    for (const auto& [from, to] : piece) box.extend(from).extend(to);
    boxes += box.volume();
  }
  return std::clamp(static_cast<int>(std::sqrt(boxes) / kCellsAcross), 1, kLargestCell);
}

}  // namespace

Packing pack(const std::vector<Piece>& pieces, int gutter, int widest) {
  if (pieces.empty()) return {};
  const int cell = cell_for(pieces);
  std::vector<Turns> prints(pieces.size());
  float cells = 0;
  int least_width = 0;
  for (int piece = 0; piece < count(pieces); ++piece) {
    for (int turn = 0; turn < 4; ++turn) prints[piece][turn] = footprint_of(pieces[piece], turn, gutter, cell);
    cells += static_cast<float>(prints[piece][0].cells);
    least_width = std::max(least_width, std::min(prints[piece][0].width, prints[piece][1].width));
  }
  const auto cost = [&](const Packing& packing) {
    return std::pair(std::max(packing.size.y(), widest), packing.size.cast<float>().prod());
  };
  Packing best;
  const int tries = std::clamp(kPlacementsForTries / count(pieces), 1, count(kWidths));
  for (int attempt = 0; attempt < tries; ++attempt) {
    const auto wanted = static_cast<int>(kWidths[attempt] * std::sqrt(cells));
    const int width = std::max(least_width, std::min(wanted, (widest - gutter) / cell));
    Packing packing = pack_in_width(prints, width, gutter, cell);
    if (attempt == 0 || cost(packing) < cost(best)) best = std::move(packing);
  }
  return best;
}

}  // namespace pegbar::geometry::unwrapping
