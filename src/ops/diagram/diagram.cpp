#include "ops/diagram/diagram.hpp"

#include "ops/diagram/view_panel.hpp"

namespace pegbar::ops {
namespace {

using builders::Figure;
using render::Easel;

constexpr int kCardWidth = 230;
constexpr int kCardHeight = 140;
constexpr int kCaptionHeight = 42;
constexpr int kHeadingHeight = 44;
constexpr int kGap = 14;
constexpr int kMostCards = 96;  // On one shelf; the printed report lists every one.

struct Card {
  Cel cel;
  std::string name;
  std::string note = {};
};

struct Shelf {
  std::string heading;
  std::vector<Card> cards = {};

  [[nodiscard]] int card_height() const {
    return std::ranges::all_of(cards, &Cel::empty, &Card::cel) ? kCaptionHeight : kCardHeight;
  }
};

std::vector<Shelf> shelves_of(const Figure& figure) {
  std::vector<Shelf> shelves;
  for (const builders::FigurePart& part : figure.parts) {
    if (part.swaps.empty()) continue;
    const int view = part.swaps.front().cels.begin()->first;
    const builders::PartDrawing* own = part.in_view(view);
    Shelf& shelf = shelves.emplace_back(Shelf{"Drawings of " + part.name});
    shelf.cards.push_back({(own != nullptr ? *own : part.drawings.front()).cel, part.shown, "shown"});
    for (const builders::Swap& swap : part.swaps) {
      shelf.cards.push_back({swap.cels.contains(view) ? swap.cels.at(view) : swap.cels.begin()->second, swap.name});
    }
  }
  if (!figure.ignored.empty()) shelves.push_back({"Left out"});
  for (const Ignored& ignored : figure.ignored) {
    shelves.back().cards.push_back({ignored.cel, ignored.name, ignored.reason});
  }
  for (Shelf& shelf : shelves) {
    if (count(shelf.cards) <= kMostCards) continue;
    shelf.heading += fmt::format(" (the first {} of {})", kMostCards, shelf.cards.size());
    shelf.cards.resize(kMostCards);
  }
  return shelves;
}

void draw_card(Easel& easel, const Card& card, const Box2& box) {
  constexpr float kPadding = 8;
  easel.panel(box, {238, 238, 241, 255});
  const Vec2 caption(box.min().x() + kPadding, box.max().y() - kCaptionHeight);
  if (!card.cel.empty()) {
    const Box2 room(box.min() + Vec2::Constant(kPadding), Vec2(box.max().x() - kPadding, caption.y()));
    easel.picture(card.cel.pixels, fitted(card.cel.pixels.size(), room));
  }
  const float room = box.sizes().x() - 2 * kPadding;
  easel.text(card.name, caption + Vec2(0, 13), {.bold = true, .room = room});
  easel.text(card.note, caption + Vec2(0, 30), {.size = 10, .room = room});
}

int rows_for(int items, int columns) {
  return (items + columns - 1) / columns;
}

Box2 cell(int index, int columns, const Vec2& corner, const Vec2& size, float gap) {
  const auto [row, column] = std::div(index, columns);
  const Vec2 start = corner + Vec2(column, row).cwiseProduct(size + Vec2::Constant(gap));
  return {start, start + size};
}

}  // namespace

Image draw_diagram(const Figure& figure, const builders::Survey& survey) {
  const int views = count(figure.views);
  const int columns = views <= 3 ? views : cvCeil(std::sqrt(views));
  const Vec2 panel = panel_size(figure, survey);
  const int width = columns * cvRound(panel.x());
  const int cards_across = std::max((width - kGap) / (kCardWidth + kGap), 1);
  const std::vector<Shelf> shelves = shelves_of(figure);
  std::vector<int> tops{rows_for(views, columns) * cvRound(panel.y())};
  tops.reserve(shelves.size() + 1);
  for (const Shelf& shelf : shelves) {
    tops.push_back(tops.back() + kHeadingHeight +
                   rows_for(count(shelf.cards), cards_across) * (shelf.card_height() + kGap));
  }

  Easel easel({width, tops.back()});
  for (int view = 0; view < views; ++view) {
    draw_view(easel, cell(view, columns, Vec2::Zero(), panel, 0), figure, survey, view);
  }
  for (int index = 0; index < count(shelves); ++index) {
    const Shelf& shelf = shelves[index];
    const Vec2 corner(kGap, tops[index] + kHeadingHeight);
    easel.text(shelf.heading, corner - Vec2(0, 18), {.size = 16, .bold = true});
    for (int card = 0; card < count(shelf.cards); ++card) {
      draw_card(easel, shelf.cards[card],
                cell(card, cards_across, corner, Vec2(kCardWidth, shelf.card_height()), kGap));
    }
  }
  return easel.image();
}

}  // namespace pegbar::ops
