#include "builders/flat/dissect/key_parts.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/figure/plane.hpp"
#include "builders/flat/complete.hpp"
#include "builders/flat/find_parts.hpp"
#include "builders/sheet/layer_name.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace pegbar::builders {
namespace {

constexpr float kTwinGlimpse = 0.5F;  // Of the near twin's area: less of the far one does not show its shape.
constexpr float kSameMark = 1.5F;     // Pixels: a mark so near was written down from what was found.

std::optional<Vec2> mark_in(const Marks& marks, const SheetView& view) {
  for (const auto& [name, pixel] : marks) {
    if (folded(name) == folded(view.source) || name_key(name) == name_key(view.name) || yaw_named(name) == view.yaw)
      return pixel;
  }
  return std::nullopt;
}

int place_of(const std::vector<FlatPart>& parts, const std::string& name) {
  const auto found =
      std::find_if(parts.begin(), parts.end(), [&](auto& part) { return name_key(part.name) == name_key(name); });
  return found == parts.end() ? kNone : static_cast<int>(found - parts.begin());
}

/// `arm.R` for `arm.L`; empty for a part with no side.
std::string twin_name(const std::string& name) {
  if (!name.ends_with(".L") && !name.ends_with(".R")) return {};
  return name.substr(0, name.size() - 1) + (name.back() == 'L' ? 'R' : 'L');
}

/// The line that was `found`, if any, with the user's marks in place of its points. Empty if it lacks an end.
std::vector<Vec2> marked_line(const PartHints& hints, const SheetView& view, const std::vector<Vec2>& found) {
  const std::optional<Vec2> joint = mark_in(hints.joint, view);
  const std::optional<Vec2> tip = mark_in(hints.tip, view);
  if (found.size() < 2 && (!joint || !tip)) return {};
  std::vector<Vec2> line{joint ? *joint : found.front()};
  for (const Marks& marks : hints.bends) {
    if (const std::optional<Vec2> bend = mark_in(marks, view)) line.push_back(*bend);
  }
  if (line.size() == 1 && found.size() > 2) line.insert(line.end(), found.begin() + 1, found.end() - 1);
  line.push_back(tip ? *tip : found.back());
  return line;
}

/// The parts that the hints add or move.
std::vector<FlatPart> marked_parts(const Cel& figure, const std::vector<FlatPart>& found, const SheetView& view,
                                   const std::vector<std::string>& layers, const Hints& hints) {
  const cv::Rect rect = figure.rect();
  const Box2 box(Vec2(rect.x, rect.y), Vec2(rect.br().x, rect.br().y));
  std::vector<FlatPart> marked;
  for (const auto& [name, part_hints] : hints.parts) {
    const auto has_name = [key = name_key(name)](const std::string& layer) { return name_key(layer) == key; };
    if (std::any_of(layers.begin(), layers.end(), has_name)) continue;
    const int place = place_of(found, name);
    if (place != kNone && anatomy_named(name) == Anatomy::kCloth) continue;
    const std::vector<Vec2> before = place == kNone ? std::vector<Vec2>() : found[place].line;
    FlatPart part;
    part.name = place == kNone ? name : found[place].name;
    part.line = marked_line(part_hints, view, before);
    if (part.line.empty() && place == kNone && !part_hints.joint.empty() && place_of(found, twin_name(name)) == kNone) {
      throw InputError(
          R"(the hints name a part '{}' that was not found; to add it, mark its "joint" and "tip" in '{}')", name,
          view.name);
    }
    for (const Vec2& point : part.line) {
      if (box.exteriorDistance(point) < 0.1F * box.sizes().maxCoeff()) continue;
      throw InputError(
          "the hints mark '{}' at ({}, {}) in '{}', outside the figure, which spans ({}, {}) to ({}, {}); give a "
          "pixel on it, counted from the canvas's top-left corner",
          name, point.x(), point.y(), view.name, rect.x, rect.y, rect.br().x, rect.br().y);
    }
    const auto same = [](const Vec2& a, const Vec2& b) { return (a - b).norm() < kSameMark; };
    if (!part.line.empty() && !std::equal(before.begin(), before.end(), part.line.begin(), part.line.end(), same))
      marked.push_back(std::move(part));
  }
  return marked;
}

/// A far limb that is hidden, or nearly, is its near twin again, under everything.
void add_far_twins(KeyParts& key, const Heading& heading) {
  const std::string near_side = heading.toward.x() > 0 ? ".L" : ".R";
  for (int near = 0, found = count(key.parts); near < found; ++near) {
    const std::string name = twin_name(key.parts[near].name);
    if (name.empty() || key.cels[near].empty()) continue;
    int far = place_of(key.parts, name);
    const auto area = [&](int part) { return static_cast<float>(cv::countNonZero(key.parts[part].visible)); };
    if (far != kNone && area(far) >= kTwinGlimpse * area(near)) continue;
    FlatPart twin = key.parts[near];
    twin.name = name;
    twin.order = key.parts[near].name.ends_with(near_side) ? -1000 : twin.order + 1;
    twin.visible = Mask(twin.visible.size(), 0);
    if (const int parent = place_of(key.parts, twin_name(key.parts[twin.parent].name)); parent != kNone)
      twin.parent = parent;
    if (far == kNone) {
      far = count(key.parts);
      key.parts.emplace_back();
      key.cels.emplace_back();
    }
    key.parts[far] = std::move(twin);
    key.cels[far] = key.cels[near];
  }
}

/// What hung from such a part hangs from its parent.
void drop_unseen(KeyParts& key) {
  for (int gone = count(key.parts) - 1; gone > 0; --gone) {
    if (!key.cels[gone].empty() && cv::countNonZero(image::alpha_of(key.cels[gone].pixels) >= 128) > 0) continue;
    for (FlatPart& part : key.parts) {
      if (part.parent == gone) part.parent = key.parts[gone].parent;
      if (part.parent > gone) --part.parent;
    }
    key.parts.erase(key.parts.begin() + gone);
    key.cels.erase(key.cels.begin() + gone);
  }
}

}  // namespace

KeyParts key_parts(const Cel& figure, const SheetView& view, const std::vector<std::string>& layers,
                   const Hints& hints) {
  KeyParts key{find_parts(figure, view.yaw, {}), {}};
  const std::vector<FlatPart> marked = marked_parts(figure, key.parts, view, layers, hints);
  if (!marked.empty()) key.parts = find_parts(figure, view.yaw, marked);
  if (key.parts.size() < 2) return {};

  key.cels = complete_parts(figure, key.parts);
  if (key.cels.front().empty()) return {};
  if (const Heading heading(view.yaw); std::abs(heading.toward.x()) > 0.9F) add_far_twins(key, heading);
  drop_unseen(key);
  return key;
}

}  // namespace pegbar::builders
