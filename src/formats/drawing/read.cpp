#include "core/limits.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "formats/drawing/readers.hpp"
#include "model/medium.hpp"

namespace pegbar::formats {
namespace drawn {
namespace {

ReferencePoint read_reference(const Entry& entry, const DrawnLayer& layer) {
  const Fields fields(entry, {"frame", "point", "through", "reach"});
  entry.expect(count(layer.keys) >= 2, "on a layer with two keys or more");
  ReferencePoint reference;
  reference.point = read_pair(fields.needed("point"));
  if (const Entry* frame = fields["frame"]) {
    const auto key = std::ranges::find(layer.keys, read_frames(*frame), &PoseKey::frame);
    frame->expect(key != layer.keys.end(), "the frame of one of the layer's keys");
    reference.key = static_cast<int>(key - layer.keys.begin());
  }
  if (const Entry* reach = fields["reach"]) reference.reach = read_positive(*reach);
  for (const Entry& place : fields.several("through")) {
    const Fields members(place, {"frame", "at"});
    const int frame = read_frames(members.needed("frame"));
    members.needed("frame").expect(frame > layer.keys.front().frame && frame < layer.keys.back().frame &&
                                       !std::ranges::contains(layer.keys, frame, &PoseKey::frame) &&
                                       reference.through.emplace(frame, read_pair(members.needed("at"))).second,
                                   "between two keys, and given once");
  }
  return reference;
}

void read_timing(const Entry& object, const Fields& fields, Context& context, DrawnLayer& layer) {
  for (const Entry& key : fields.several("keys")) {
    std::map<std::string, Entry> members;
    for (const auto& [name, member] : key.members()) members.emplace(folded(name), member);
    const auto given = [&](const char* name) { return members.contains(name) ? &members.at(name) : nullptr; };
    key.expect(members.contains("pose") || !members.contains("pins"), R"(given a "pose", to have "pins")");
    if (members.contains("pose"))
      add_key(members.at("frame"), given("ease"), given("pins"), find_pose(members.at("pose"), layer), layer);
  }
  const bool has_views = std::ranges::any_of(layer.poses, [](const DrawnPose& pose) { return pose.view.has_value(); });
  object.expect(!has_views || layer.keys.empty(),
                R"(either keyed by pose or turned by "yaw" and "pitch", and not both)");
  if (const Entry* take = fields["performance"]) layer.take = read_take(*take, layer, context);
  const bool is_weighted = layer.take && !layer.take->weights.empty();
  object.expect(!is_weighted || (layer.keys.empty() && !has_views),
                "without keyed poses or views, for a performance to blend its poses");
  if (layer.keys.empty() && !has_views && !is_weighted && count(layer.poses) > 1) {
    object.expect(count(layer.poses) <= limits::kFrames / kFramesBetweenUntimedKeys, "given frames for so many poses");
    for (int pose = 0; pose < count(layer.poses); ++pose)
      layer.keys.push_back({1 + pose * kFramesBetweenUntimedKeys, pose});
  }
  for (const Entry& path : fields.several("paths")) layer.references.push_back(read_reference(path, layer));
}

class LayerReader {
 public:
  explicit LayerReader(Context& context) : context_(context) {}

  Fields read_properties(const Entry& object, std::vector<std::string_view> others, DrawnLayer& layer) {
    using enum Quantity;
    object.expect(++layers_ <= limits::kLayers,
                  fmt::format("among the first {} layers, which is the limit", limits::kLayers));
    others.insert(others.end(), {"name", "brush", "strokes", "poses", "paths", "performance", "layers", "masks",
                                 "pivot", "step", "travels", "backing"});
    return context_.keys.read(object,
                              {{"move", kPair, &layer.move},
                               {"turn", kNumber, &layer.turn},
                               {"scale", kScales, &layer.scale},
                               {"opacity", kShare, &layer.opacity},
                               {"order", kNumber, &layer.order},
                               {"yaw", kNumber, &layer.yaw},
                               {"pitch", kNumber, &layer.pitch}},
                              std::move(others), {"pose", "pins"});
  }

  void read_contents(const Entry& object, const Fields& fields, Brush brush, DrawnLayer& layer) {
    if (const Entry* name = fields["name"]) layer.name = name->text();
    if (const Entry* pivot = fields["pivot"]) layer.pivot = read_pair(*pivot);
    if (const Entry* step = fields["step"]) layer.step = read_frames(*step);
    if (const Entry* travels = fields["travels"]) layer.paper_travels = travels->flag();
    if (const Entry* backing = fields["backing"]) layer.backing = backing->flag();
    if (const Entry* own = fields["brush"]) brush = read_brush(*own, brush, context_);
    object.expect(fields["strokes"] == nullptr || fields["poses"] == nullptr,
                  R"(given "strokes" or "poses", and not both)");
    if (fields["strokes"] != nullptr) {
      read_marks(fields.several("strokes"), brush, context_, layer.poses.emplace_back());
      context_.count_marks(count(layer.poses[0].marks));
    }
    for (const Entry& pose : fields.several("poses")) read_pose(pose, brush, context_, layer);
    read_timing(object, fields, context_, layer);
    for (const Entry& child : fields.several("layers")) layer.layers.push_back(read_layer(child, brush));
    for (const Entry& mask : fields.several("masks")) layer.masks.push_back(read_mask(mask));
  }

 private:
  DrawnLayer read_layer(const Entry& object, const Brush& brush) {
    DrawnLayer layer;
    const Fields fields = read_properties(object, {"kind", "colour", "color"}, layer);
    if (const Entry* kind = fields["kind"])
      layer.kind = static_cast<LayerKind>(kind->choice({"paint", "haze", "light", "shade"}));
    for (const char* spelling : {"colour", "color"}) {
      if (const Entry* veil = fields[spelling]) layer.veil = veil->colour();
    }
    read_contents(object, fields, brush, layer);
    return layer;
  }

  DrawnLayer read_mask(const Entry& object) {
    DrawnLayer mask;
    const Fields fields = read_properties(object, {"invert"}, mask);
    if (const Entry* invert = fields["invert"]) mask.inverted = invert->flag();
    read_contents(object, fields, brush_of(Medium::kBacking), mask);
    return mask;
  }

  Context& context_;
  int layers_ = 0;
};

Vec3 read_paper_colour(const Entry& entry) {
  entry.expect(entry.colour().w() == 1, "an opaque colour; to leave the paper out, render with --background none");
  return entry.colour().head<3>();
}

/// Returns whether it has a colour.
bool read_paper(const Entry& entry, Drawing& drawing) {
  if (entry.value.is_string()) {
    drawing.paper = read_paper_colour(entry);
    return true;
  }
  const Fields fields(entry, {"colour", "color", "grain", "seed"});
  if (const Entry* grain = fields["grain"]) {
    drawing.grain = grain->number();
    grain->expect(drawing.grain >= 0.5F && drawing.grain <= 16, "from 0.5 to 16");
  }
  if (const Entry* seed = fields["seed"]) drawing.seed = read_frames(*seed, 0);
  const Entry* const colour = fields["colour"] != nullptr ? fields["colour"] : fields["color"];
  if (colour != nullptr) drawing.paper = read_paper_colour(*colour);
  return colour != nullptr;
}

bool is_scraped(const Drawing& drawing) {
  bool found = false;
  for_each_layer(drawing.root, [&](const DrawnLayer& layer) {
    for (const DrawnPose& pose : layer.poses) {
      found = found || std::ranges::contains(pose.marks, Medium::kScraperboard,
                                             [](const DrawnMark& mark) { return mark.brush.medium; });
    }
  });
  return found;
}

OpenedDrawing read_root(const Entry& root, const std::filesystem::path& file) {
  Context context{file.parent_path(), {{}, {}, {file}}, {}, {}};
  Drawing& drawing = context.opened.drawing;
  LayerReader reader(context);
  const Fields fields =
      reader.read_properties(root, {"version", "size", "fps", "frames", "paper", "brushes"}, drawing.root);
  if (const Entry* size = fields["size"]) drawing.size = read_size(*size);
  if (const Entry* rate = fields["fps"]) drawing.rate = read_rate(*rate);
  if (const Entry* frames = fields["frames"]) drawing.frames = read_frames(*frames);
  const bool has_colour = fields["paper"] != nullptr && read_paper(fields.needed("paper"), drawing);
  if (const Entry* brushes = fields["brushes"]) {
    // Each is made from a medium and not from another, so their order is of no account.
    std::map<std::string, Brush> named;
    for (const auto& [name, brush] : brushes->members()) {
      named[folded(name)] = read_brush(brush, brush_of(medium_named(name).value_or(Medium::kPaintbrush)), context);
    }
    context.brushes = std::move(named);
  }
  reader.read_contents(root, fields, brush_of(Medium::kPaintbrush), drawing.root);
  if (!has_colour && is_scraped(drawing)) drawing.paper = scraperboard_black();
  return std::move(context.opened);
}

}  // namespace
}  // namespace drawn

bool names_a_drawing(const std::filesystem::path& file) {
  return is_json_of_kind(file, "drawing");
}

OpenedDrawing read_drawing(const std::filesystem::path& file) {
  return read_typed(file, "drawing", kDrawingVersion, [&](const Entry& root) { return drawn::read_root(root, file); });
}

}  // namespace pegbar::formats
