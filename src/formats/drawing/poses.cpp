#include "core/limits.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "formats/drawing/readers.hpp"
#include "model/medium.hpp"

namespace pegbar::formats::drawn {
namespace {

/// How many marks a pose has, and the ids among them.
struct Inventory {
  std::int64_t marks = 0;
  std::set<std::string> ids;
};

Inventory inventory_of(const DrawnLayer& layer, const DrawnPose& last) {
  std::vector<const DrawnPose*> line{&last};
  while (const std::optional<int> from = line.back()->from) line.push_back(&layer.poses[*from]);
  std::ranges::reverse(line);
  Inventory inventory;
  for (const DrawnPose* pose : line) {
    for (const std::string& id : pose->removed) inventory.marks -= static_cast<std::int64_t>(inventory.ids.erase(id));
    for (const DrawnMark& mark : pose->marks)
      inventory.marks += mark.id.empty() || inventory.ids.insert(mark.id).second ? 1 : 0;
  }
  return inventory;
}

std::vector<std::string> read_ids(const std::vector<Entry>& entries, const std::set<std::string>& known) {
  return mapped(entries, [&](const Entry& entry) {
    std::string id = entry.value.is_number() ? entry.value.dump() : entry.text();
    if (!known.contains(id))
      throw InputError(R"({} names '{}', and no stroke of the pose has that "id")", entry.path, id);
    return id;
  });
}

void read_level(const Fields& fields, cv::Size cells, LatticePlan& plan) {
  plan.levels.emplace_back();
  for (const Entry& move : fields.several("moves")) {
    const Fields members(move, {"point", "by"});
    const Vec2 place = read_pair(members.needed("point"));
    const cv::Point point(cvRound(place.x()), cvRound(place.y()));
    members.needed("point").expect(
        cv::Rect({}, cells + cv::Size(1, 1)).contains(point) && place == Vec2(point.x, point.y),
        fmt::format("a column from 0 to {} and a row from 0 to {}", cells.width, cells.height));
    plan.levels.back().push_back({point, read_pair(members.needed("by"))});
  }
  if (const Entry* finer = fields["finer"]) {
    finer->expect(2 * std::max(cells.width, cells.height) <= limits::kLatticeCells,
                  fmt::format("within {} cells a side", limits::kLatticeCells));
    read_level(Fields(*finer, {"moves", "finer"}), cells * 2, plan);
  }
}

LatticePlan read_lattice(const Entry& entry) {
  const Fields fields(entry, {"box", "cells", "moves", "finer"});
  LatticePlan plan;
  if (const Entry* box = fields["box"]) {
    const std::vector<Vec2> corners = read_points(*box);
    box->expect(count(corners) == 2, "two opposite corners, such as [[0, 0], [200, 100]]");
    for (const Vec2& corner : corners) plan.box.extend(corner);
  }
  if (const Entry* cells = fields["cells"]) {
    plan.cells = read_size(*cells);
    cells->expect(std::max(plan.cells.width, plan.cells.height) <= limits::kLatticeCells,
                  fmt::format("at most {} a side", limits::kLatticeCells));
  }
  read_level(fields, plan.cells, plan);
  return plan;
}

PoseEdit read_edit(const Entry& entry, const std::set<std::string>& ids) {
  const Fields fields(entry, {"select", "lasso", "feather", "lattice", "pivot", "scale", "turn", "move"});
  PoseEdit edit;
  edit.ids = read_ids(fields.several("select"), ids);
  if (const Entry* lasso = fields["lasso"]) {
    edit.lasso = read_points(*lasso);
    lasso->expect(count(edit.lasso) >= 3, "three points or more");
  }
  if (const Entry* feather = fields["feather"]) edit.feather = read_quantity(*feather, Quantity::kAmount).x();
  if (const Entry* lattice = fields["lattice"]) edit.lattice = read_lattice(*lattice);
  if (const Entry* pivot = fields["pivot"]) edit.pivot = read_pair(*pivot);
  if (const Entry* scale = fields["scale"]) edit.scale = read_quantity(*scale, Quantity::kScales).head<2>();
  if (const Entry* turn = fields["turn"]) edit.turn = turn->number();
  if (const Entry* move = fields["move"]) edit.move = read_pair(*move);
  return edit;
}

/// In the brush's medium and settings, with the file's own colours and widths.
std::vector<DrawnMark> read_svg_marks(const Entry& entry, const Brush& brush, Context& context) {
  const std::filesystem::path file = context.file_at(entry);
  const Bytes content = read_file(file);
  const SvgPaths page = concerning(file, [&] { return read_exact_svg_paths(content); });
  note_pictures(page, file, context.opened.warnings);
  Vec3 backdrop;
  std::vector<DrawnMark> marks = marks_of(page, 1, backdrop);
  for (DrawnMark& mark : marks) {
    redraw_in(brush.medium, context.opened.drawing.size, mark);
    const Brush own = std::exchange(mark.brush, brush);
    mark.brush.colour = own.colour;
    mark.brush.radius = own.radius;
    mark.brush.opacity *= own.opacity / brush_of(own.medium).opacity;
    mark.brush.backing = brush.backing || own.backing;
  }
  return marks;
}

void read_view(const Entry& entry, const Fields& fields, const DrawnLayer& layer, DrawnPose& pose) {
  const Entry* const yaw = fields["yaw"];
  const Entry* const pitch = fields["pitch"];
  if (yaw == nullptr && pitch == nullptr) return;
  const Vec2 view(yaw != nullptr ? yaw->number() : 0, pitch != nullptr ? pitch->number() : 0);
  entry.expect(std::ranges::none_of(layer.poses,
                                    [&](const DrawnPose& other) {
                                      return other.view && std::remainder(other.view->x() - view.x(), 360.0F) == 0 &&
                                             other.view->y() == view.y();
                                    }),
               "at a yaw and pitch that no other pose has");
  pose.view = view;
}

}  // namespace

int find_pose(const Entry& name, const DrawnLayer& layer) {
  const std::string typed = name.value.is_number() ? name.value.dump() : folded(name.text());
  const std::vector<std::string> names = mapped(layer.poses, [](const DrawnPose& pose) { return folded(pose.name); });
  const auto named = std::ranges::find(names, typed);
  if (named != names.end() && name.value.is_string()) return static_cast<int>(named - names.begin());
  for (int pose = 0; pose < count(names); ++pose) {
    if (typed == std::to_string(pose + 1)) return pose;
  }
  throw InputError("{} names '{}', which is not a pose of the layer, or comes later; its poses are '{}'", name.path,
                   typed, fmt::join(names, "', '"));
}

void add_key(const Entry& frame, const Entry* ease, const Entry* pins, int pose, DrawnLayer& layer) {
  PoseKey key{read_frames(frame), pose};
  if (ease != nullptr) key.ease = read_easing(*ease);
  for (const Entry& pin : pins != nullptr ? pins->list() : std::vector<Entry>()) {
    const Fields fields(pin, {"from", "to"});
    key.pins.push_back({read_pair(fields.needed("from")), read_pair(fields.needed("to"))});
  }
  const auto later = std::ranges::lower_bound(layer.keys, key.frame, {}, &PoseKey::frame);
  if (later != layer.keys.end() && later->frame == key.frame)
    throw InputError("{} gives frame {} a second pose; remove one", frame.path, key.frame);
  layer.keys.insert(later, std::move(key));
}

void read_marks(const std::vector<Entry>& entries, const Brush& inherited, Context& context, DrawnPose& pose) {
  std::set<std::string> ids;
  for (const Entry& entry : entries) {
    const std::string& id = pose.marks.emplace_back(read_mark(entry, inherited, context)).id;
    entry.expect(id.empty() || ids.insert(id).second, R"(of an "id" that no other stroke of the pose has)");
  }
}

void read_pose(const Entry& entry, const Brush& inherited, Context& context, DrawnLayer& layer) {
  const Fields fields(entry, {"name", "frame", "ease", "pins", "yaw", "pitch", "order", "brush", "from", "remove",
                              "svg", "strokes", "raise", "edits"});
  DrawnPose pose;
  if (const Entry* name = fields["name"]) {
    pose.name = name->text();
    name->expect(!std::ranges::contains(layer.poses, folded(pose.name),
                                        [](const DrawnPose& other) { return folded(other.name); }),
                 "a name that no other pose of the layer has");
  }
  if (const Entry* from = fields["from"]) pose.from = find_pose(*from, layer);
  if (const Entry* order = fields["order"]) pose.order = order->number();
  read_view(entry, fields, layer, pose);
  if (fields["remove"] != nullptr) pose.removed = read_ids(fields.several("remove"), inventory_of(layer, pose).ids);
  const Brush brush = fields["brush"] != nullptr ? read_brush(fields.needed("brush"), inherited, context) : inherited;
  if (const Entry* svg = fields["svg"]) pose.marks = read_svg_marks(*svg, brush, context);
  read_marks(fields.several("strokes"), brush, context, pose);
  const Inventory inventory = inventory_of(layer, pose);
  context.count_marks(inventory.marks + 1);
  pose.raised = read_ids(fields.several("raise"), inventory.ids);
  for (const Entry& edit : fields.several("edits")) pose.edits.push_back(read_edit(edit, inventory.ids));
  layer.poses.push_back(std::move(pose));
  entry.expect(fields["frame"] != nullptr || (fields["ease"] == nullptr && fields["pins"] == nullptr),
               R"(given a "frame", to have "ease" or "pins")");
  if (const Entry* frame = fields["frame"])
    add_key(*frame, fields["ease"], fields["pins"], count(layer.poses) - 1, layer);
}

}  // namespace pegbar::formats::drawn
