#include "builders/figure/figure.hpp"

#include <fmt/format.h>

#include "builders/sheet/layer_name.hpp"
#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"

namespace pegbar::builders {
namespace {

template <class Named>
int place_of(const std::vector<Named>& items, const std::string& name, std::string_view kind) {
  std::vector<std::string_view> names;
  int alike = kNone;
  for (const Named& item : items) {
    if (folded(item.name) == folded(name)) return count(names);
    if (name_key(item.name) == name_key(name)) alike = count(names);
    names.emplace_back(item.name);
  }
  if (alike != kNone) return alike;
  throw InputError("the hints name a {0} '{1}', and the art has none; its {0}s are {2}", kind, name,
                   fmt::join(names, ", "));
}

}  // namespace

const PartDrawing* FigurePart::in_view(int view) const {
  const auto found =
      std::find_if(drawings.begin(), drawings.end(), [&](auto& drawing) { return drawing.view == view; });
  return found == drawings.end() ? nullptr : &*found;
}

PartDrawing* FigurePart::in_view(int view) {
  return const_cast<PartDrawing*>(std::as_const(*this).in_view(view));
}

const PartDrawing* FigurePart::drawn_in(int view) const {
  const auto found = std::find_if(asides.begin(), asides.end(), [&](auto& drawing) { return drawing.view == view; });
  return found == asides.end() ? in_view(view) : &*found;
}

Vec3 FigurePart::middle() const {
  const auto sighting = [](const PartDrawing& drawing) { return Sighting{drawing.heading, drawing.bounds().center()}; };
  return triangulated(mapped(drawings, sighting), Vec3::Zero());
}

std::optional<Heading> Figure::missing_side(const Heading& drawn) const {
  const Heading other_side(wrapped_yaw(-drawn.yaw));
  const auto shows_it = [&](const FigureView& view) { return view.heading.toward.dot(other_side.toward) > 0.95F; };
  return std::any_of(views.begin(), views.end(), shows_it) ? std::nullopt : std::optional(other_side);
}

std::optional<PartDrawing> Figure::mirror_image(const PartDrawing& drawing, float mirror_x) const {
  const std::optional<Heading> other_side = missing_side(drawing.heading);
  if (!other_side) return std::nullopt;
  PartDrawing image = drawing.mirrored(other_side->yaw);
  image.placement.move(Eigen::Affine2f(Eigen::Translation2f(2 * mirror_x * other_side->right.x(), 0)));
  return image;
}

std::vector<int> Figure::top_down() const {
  std::vector<int> order{kNone};
  for (int next = 0; next < count(order); ++next) {
    for (int part = 0; part < count(parts); ++part) {
      if (parts[part].parent == order[next] && parts[part].swap_of == kNone) order.push_back(part);
    }
  }
  return {order.begin() + 1, order.end()};
}

std::vector<int> Figure::limbs_of(int part) const {
  std::vector<int> limbs;
  for (int other = 0; other < count(parts); ++other) {
    if (parts[other].parent == part && !parts[other].is_worn() && parts[other].swap_of == kNone) limbs.push_back(other);
  }
  return limbs;
}

int Figure::hinted_part(const std::string& part_name) const {
  return place_of(parts, part_name, "part");
}

int Figure::hinted_view(const std::string& view_name) const {
  const auto view_that = [&](const auto& fits) {
    return static_cast<int>(std::find_if(views.begin(), views.end(), fits) - views.begin());
  };
  int found = view_that([&](const FigureView& view) { return folded(view.source) == folded(view_name); });
  if (found == count(views))
    found = view_that([&](const FigureView& view) { return name_key(view.name) == name_key(view_name); });
  if (found == count(views))
    found = view_that([&](const FigureView& view) { return yaw_named(view_name) == view.heading.yaw; });
  return found < count(views) ? found : place_of(views, view_name, "view");
}

}  // namespace pegbar::builders
