#include "core/lists.hpp"
#include "formats/drawing/readers.hpp"
#include "formats/json_text.hpp"

namespace pegbar::formats {
namespace drawn {
namespace {

std::string pair_text(const Vec2& pair) {
  return fmt::format("[{}, {}]", as_json(pair.x()), as_json(pair.y()));
}

std::string colour_text(const Vec3& colour, float alpha = 1) {
  return fmt::format(R"("#{:02x}{:02x}{:02x}{}")", cvRound(255 * colour.x()), cvRound(255 * colour.y()),
                     cvRound(255 * colour.z()), alpha < 1 ? fmt::format("{:02x}", cvRound(255 * alpha)) : "");
}

std::string ease_text(const Easing& ease) {
  if (count(ease.handles) != 2) return ease.stepped ? R"("step")" : R"("linear")";
  return fmt::format("[{}, {}, {}, {}]", ease.handles[0].x(), ease.handles[0].y(), ease.handles[1].x(),
                     ease.handles[1].y());
}

/// The members of an object.
struct Members {
  Members& put(const std::string& key, const std::string& text, bool wanted = true) {
    if (wanted) lines.push_back(member(key, text));
    return *this;
  }

  /// Left out if it is empty.
  template <class Items, class Write>
  Members& list(const std::string& key, const Items& items, const Write& write, int depth = -1) {
    return put(key, enclosed("[]", mapped(items, write), depth), !items.empty());
  }

  template <class Item>
  Members& list(const std::string& key, const std::vector<Item>& items) {
    return list(key, items, [](const Item& item) { return as_json(item); });
  }

  [[nodiscard]] std::string text(int depth = -1) const { return enclosed("{}", lines, depth); }

  Lines lines;
};

Members& put_path(const PenPath& path, bool is_outline, Members& members) {
  members.put("closed", "true", path.closed && !is_outline).list("curve", path.points, pair_text);
  return members.list("pressure", path.pressure).list("tilt", path.tilt).list("time", path.time);
}

Members level_members(const LatticePlan& plan, int level) {
  Members members;
  members.list("moves", plan.levels[level], [](const LatticePlan::Move& move) {
    return Members().put("point", pair_text(Vec2(move.point.x, move.point.y))).put("by", pair_text(move.by)).text();
  });
  return level + 1 < count(plan.levels) ? members.put("finer", level_members(plan, level + 1).text()) : members;
}

std::string edit_text(const PoseEdit& edit) {
  Members members;
  members.list("select", edit.ids).list("lasso", edit.lasso, pair_text);
  if (edit.feather) members.put("feather", as_json(*edit.feather));
  if (const std::optional<LatticePlan>& plan = edit.lattice) {
    Members lattice = plan->levels.empty() ? Members() : level_members(*plan, 0);
    lattice.put("box", enclosed("[]", {pair_text(plan->box.min()), pair_text(plan->box.max())}), !plan->box.isEmpty());
    members.put("lattice", lattice.put("cells", pair_text(Vec2(plan->cells.width, plan->cells.height))).text());
  }
  if (edit.pivot) members.put("pivot", pair_text(*edit.pivot));
  members.put("scale", pair_text(edit.scale), edit.scale != Vec2::Ones())
      .put("turn", as_json(edit.turn), edit.turn != 0);
  return members.put("move", pair_text(edit.move), edit.move != Vec2::Zero()).text();
}

/// Sets outright the properties that never change, and gives the keys of the rest and of the poses.
Lines put_keyed(const DrawnLayer& layer, Members& members) {
  std::multimap<int, std::string> keys;
  for (const PoseKey& key : layer.keys) {
    Members entry;
    entry.put("frame", std::to_string(key.frame)).put("pose", std::to_string(key.pose + 1));
    if (key.ease) entry.put("ease", ease_text(*key.ease));
    entry.list("pins", key.pins, [](const MatchPin& pin) {
      return Members().put("from", pair_text(pin.from)).put("to", pair_text(pin.to)).text();
    });
    keys.emplace(key.frame, entry.text());
  }
  const DrawnLayer plain;
  for (const auto& [name, property] : {std::pair("move", &DrawnLayer::move),
                                       {"scale", &DrawnLayer::scale},
                                       {"turn", &DrawnLayer::turn},
                                       {"opacity", &DrawnLayer::opacity},
                                       {"order", &DrawnLayer::order},
                                       {"yaw", &DrawnLayer::yaw},
                                       {"pitch", &DrawnLayer::pitch}}) {
    const bool is_pair = property == &DrawnLayer::move || property == &DrawnLayer::scale;
    for (const auto& [frame, value, ease] : (layer.*property).keys) {
      const std::string text = is_pair ? pair_text(value.head<2>()) : as_json(value.x());
      if (count((layer.*property).keys) == 1 && frame == 1) {
        members.put(name, text, value != (plain.*property).value(1));
      } else {
        keys.emplace(frame, Members()
                                .put("frame", std::to_string(frame))
                                .put(name, text)
                                .put("ease", ease_text(ease), ease.stepped || !ease.handles.empty())
                                .text());
      }
    }
  }
  return mapped(keys, [](const auto& key) { return key.second; });
}

std::string reference_text(const ReferencePoint& reference, const DrawnLayer& layer) {
  Members members;
  members.put("frame", std::to_string(layer.keys[reference.key].frame)).put("point", pair_text(reference.point));
  if (reference.reach) members.put("reach", as_json(*reference.reach));
  const auto place_text = [](const auto& place) {
    return Members().put("frame", std::to_string(place.first)).put("at", pair_text(place.second)).text();
  };
  return members.list("through", reference.through, place_text).text();
}

class DrawingWriter {
 public:
  explicit DrawingWriter(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::string text_of(const Drawing& drawing) {
    const Members root = layer_members(drawing.root, 0);
    Members paper;
    paper.put("colour", colour_text(drawing.paper))
        .put("grain", as_json(drawing.grain))
        .put("seed", std::to_string(drawing.seed));
    Members members;
    members.put("version", std::to_string(kDrawingVersion))
        .put("size", pair_text(Vec2(drawing.size.width, drawing.size.height)));
    members.put("fps", fmt::to_string(drawing.rate))
        .put("frames", std::to_string(drawing.frames.value_or(0)), drawing.frames.has_value());
    members.put("paper", paper.text()).put("brushes", brushes_.text(1));
    members.lines.append_range(root.lines);
    return members.text(0) + '\n';
  }

 private:
  [[nodiscard]] std::string path_text(const std::filesystem::path& file) const {
    return as_json(std::filesystem::proximate(file, folder_.empty() ? "." : folder_).generic_string());
  }

  /// All but its colour and radius, which each stroke has for itself.
  std::string brush_name(const Brush& brush) {
    const Brush usual = brush_of(brush.medium);
    const std::string medium(kMediumNames[static_cast<int>(brush.medium)]);
    Members members;
    members.put("medium", as_json(medium));
    for (const auto& [name, value] : kShares)
      members.put(std::string(name), as_json(brush.*value), brush.*value != usual.*value);
    members.put("backing", "true", brush.backing).list("profile", brush.profile).list("hatch", brush.hatch);
    members.put("spacing", as_json(brush.spacing), brush.spacing != usual.spacing).put("turns", "false", !brush.turns);
    if (brush.tips) members.list("tips", *brush.tips, [&](const Tip& tip) { return path_text(tip.file); });
    const auto [named, is_new] = names_.try_emplace(members.text(), fmt::format("{} {}", medium, names_.size() + 1));
    brushes_.put(named->second, named->first, is_new);
    return named->second;
  }

  std::string mark_text(const DrawnMark& mark) {
    Members members;
    members.put("id", as_json(mark.id), !mark.id.empty()).put("brush", as_json(brush_name(mark.brush)));
    members.put("colour", colour_text(mark.brush.colour))
        .put("radius", as_json(mark.brush.radius))
        .put("wet", "true", mark.wet);
    members.put("fill", mark.shape == MarkShape::kFill ? R"("nonzero")" : "true", mark.shape != MarkShape::kLine);
    const std::span<const PenPath> holes = std::span(mark.paths).subspan(1);
    return put_path(mark.paths[0], mark.shape != MarkShape::kLine, members)
        .list("holes", holes,
              [](const PenPath& hole) {
                Members of_hole;
                return put_path(hole, true, of_hole).text();
              })
        .text();
  }

  std::string pose_text(const DrawnPose& pose, int depth) {
    Members members;
    members.put("name", as_json(pose.name), !pose.name.empty()).put("order", as_json(pose.order), pose.order != 0);
    if (pose.view) members.put("yaw", as_json(pose.view->x())).put("pitch", as_json(pose.view->y()));
    if (pose.from) members.put("from", std::to_string(*pose.from + 1));
    members.list("remove", pose.removed)
        .list("strokes", pose.marks, [&](const DrawnMark& mark) { return mark_text(mark); }, depth + 1);
    return members.list("raise", pose.raised).list("edits", pose.edits, edit_text, depth + 1).text(depth);
  }

  [[nodiscard]] std::string take_text(const DrivingTake& take) const {
    Members homes;
    for (const DrivingTake::Tracker& tracker : take.trackers) {
      if (tracker.home) homes.put(tracker.name.empty() ? " " : tracker.name, pair_text(*tracker.home));
    }
    return Members()
        .put("file", path_text(take.file))
        .put("start", std::to_string(take.start))
        .put("points", homes.text(), homes.lines.size() == take.trackers.size())
        .text();
  }

  Members layer_members(const DrawnLayer& layer, int depth) {
    constexpr std::array kKinds{R"("paint")", R"("haze")", R"("light")", R"("shade")"};
    Members members;
    members.put("name", as_json(layer.name), !layer.name.empty())
        .put("kind", kKinds[static_cast<int>(layer.kind)], layer.kind != LayerKind::kPaint);
    if (layer.veil) members.put("colour", colour_text(layer.veil->head<3>(), layer.veil->w()));
    if (layer.paper_travels) members.put("travels", as_json(*layer.paper_travels));
    if (layer.step) members.put("step", std::to_string(*layer.step));
    if (layer.take) members.put("performance", take_text(*layer.take));
    members.put("backing", "true", layer.backing)
        .put("invert", "true", layer.inverted)
        .put("pivot", pair_text(layer.pivot), layer.pivot != Vec2::Zero());
    const Lines keys = put_keyed(layer, members);
    const auto child_text = [&](const DrawnLayer& child) { return layer_members(child, depth + 2).text(depth + 2); };
    members.list("keys", keys, std::identity(), depth + 1);
    members.list(
        "paths", layer.references, [&](const ReferencePoint& reference) { return reference_text(reference, layer); },
        depth + 1);
    members.list("poses", layer.poses, [&](const DrawnPose& pose) { return pose_text(pose, depth + 2); }, depth + 1);
    return members.list("layers", layer.layers, child_text, depth + 1)
        .list("masks", layer.masks, child_text, depth + 1);
  }

  std::filesystem::path folder_;
  std::map<std::string, std::string> names_;  ///< By the text of the brush.
  Members brushes_;
};

}  // namespace
}  // namespace drawn

std::string drawing_text(const Drawing& drawing, const std::filesystem::path& folder) {
  return drawn::DrawingWriter(folder).text_of(drawing);
}

}  // namespace pegbar::formats
