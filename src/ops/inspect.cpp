#include "ops/inspect.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "formats/png.hpp"
#include "motion/body/body.hpp"
#include "motion/puppet/puppet.hpp"
#include "ops/character_file.hpp"
#include "ops/diagram/diagram.hpp"
#include "ops/drawing_file.hpp"
#include "paint/painter.hpp"
#include "paint/tween/animation.hpp"
#include "rig/pose.hpp"

namespace pegbar::ops {
namespace {

using Json = nlohmann::ordered_json;

Json describe(motion::Role role) {
  return role == motion::Role::kOther ? Json() : Json(motion::role_name(role));
}

Json describe(motion::Side side) {
  if (side == motion::Side::kMiddle) return {};
  return side == motion::Side::kLeft ? "left" : "right";
}

double rounded(float value, double steps) {
  return std::round(value * steps) / steps + 0.0;
}

template <class Named>
Json name_at(const std::vector<Named>& items, int index) {
  return index == kNone ? Json() : Json(items[index].name);
}

/// The pixels are as a hints file would give them.
Json describe(const builders::Figure& figure, const builders::Survey& survey, const builders::SurveyedJoint& joint) {
  Json pixels = Json::object();
  for (const builders::FigureView& view : figure.views) {
    const auto mark = joint.at.find(view.source);
    if (mark != joint.at.end()) pixels[view.name] = {std::lround(mark->second.x()), std::lround(mark->second.y())};
  }
  return {{"name", joint.name},
          {"parent", name_at(survey.joints, joint.parent)},
          {"part", figure.parts[joint.part].name},
          {"at", pixels}};
}

Json describe(const StudiedArt& art, const builders::Survey& survey) {
  const builders::Figure& figure = art.figure;
  Json report{{"kind", "art"}, {"name", figure.name}, {"hints", art.hints.empty() ? Json() : Json(art.hints.string())}};
  for (const char* list : {"views", "mirrored", "parts", "swaps", "joints", "ignored"}) report[list] = Json::array();
  for (const builders::FigureView& view : figure.views) {
    report["views"].push_back({{"name", view.name},
                               {"yaw", rounded(view.heading.yaw, 100)},
                               {"size", {view.canvas.width, view.canvas.height}},
                               {"source", view.source}});
    if (const auto other_side = figure.missing_side(view.heading)) {
      report["mirrored"].push_back({{"yaw", rounded(other_side->yaw, 100)}, {"from", view.name}});
    }
  }
  for (const int index : figure.top_down()) {
    const builders::FigurePart& part = figure.parts[index];
    Json views = Json::array();
    for (int view = 0; view < count(figure.views); ++view) {
      const builders::PartDrawing* drawing = part.drawn_in(view);
      if (drawing != nullptr && !drawing->borrowed) views.push_back(figure.views[view].name);
    }
    report["parts"].push_back({{"name", part.name},
                               {"form", kFormNames[static_cast<int>(part.form)]},
                               {"parent", name_at(figure.parts, part.parent)},
                               {"twin", name_at(figure.parts, part.twin)},
                               {"reposed", part.pose.has_value()},
                               {"landmarks", survey.landmarks[index].size()},
                               {"views", views}});
    std::vector<std::string> drawings = mapped(part.swaps, &builders::Swap::name);
    drawings.insert(drawings.begin(), part.shown);
    if (!part.swaps.empty())
      report["swaps"].push_back({{"part", part.name}, {"shown", part.shown}, {"drawings", drawings}});
  }
  for (const builders::SurveyedJoint& joint : survey.joints)
    report["joints"].push_back(describe(figure, survey, joint));
  for (const Ignored& ignored : figure.ignored)
    report["ignored"].push_back({{"name", ignored.name}, {"reason", ignored.reason}});
  report["warnings"] = art.warnings;
  return report;
}

std::size_t most_keys(const Clip& clip) {
  std::size_t keys = 0;
  for (const Track& track : clip.tracks) keys = std::max(keys, track.times.size());
  return keys;
}

/// The pixels are as a clip's keys would give them.
Json describe_pins(const Character& character) {
  const motion::Puppet puppet = motion::puppet_of(character);
  const ArtView view = character.views.empty() ? ArtView() : character.views.front();
  Json pins = Json::array();
  const auto add = [&](const std::string& name, const Json& parts, const Point2& point, const Json& limits) {
    const Vec2 pixel = view.origin + view.pixels_per_metre * Vec2(point.x(), -point.y());
    pins.push_back({{"name", name},
                    {"parts", parts},
                    {"at", {rounded(pixel.x(), 10), rounded(pixel.y(), 10)}},
                    {"limits", limits}});
  };
  for (const motion::Piece& piece : puppet.pieces) {
    const Json limits =
        piece.limits ? Json{std::round(piece.limits->first / kDegree), std::round(piece.limits->second / kDegree)}
                     : Json();
    Json parts = Json::array({piece.name});
    if (piece.parent != kNone) parts.insert(parts.begin(), puppet.pieces[piece.parent].name);
    add(piece.pin_name.empty() ? piece.name : piece.pin_name, parts, piece.pin, limits);
    if (!piece.tip_name.empty()) add(piece.tip_name, Json::array({piece.name}), piece.tip, {});
  }
  return pins;
}

Json describe(const Imported& opened) {
  const Character& character = opened.character;
  Json report{{"kind", "character"}, {"name", character.name}};
  for (const char* list : {"views", "parts", "swaps", "joints", "clips", "textures"}) report[list] = Json::array();
  for (const ArtView& view : character.views) {
    report["views"].push_back(
        {{"name", view.name}, {"yaw", rounded(view.yaw, 100)}, {"size", {view.width, view.height}}});
  }
  for (const Part& part : character.parts) {
    int triangles = 0;
    for (const Mesh& mesh : part.alternates[part.shown].meshes) triangles += count(mesh.surface.triangles);
    report["parts"].push_back({{"name", part.name},
                               {"triangles", triangles},
                               {"skinned", part.skin != kNone},
                               {"morphs", part.morph_weights.size()}});
    if (part.alternates.size() == 1) continue;
    report["swaps"].push_back({{"part", part.name},
                               {"shown", part.alternates[part.shown].name},
                               {"drawings", mapped(part.alternates, &Alternate::name)}});
  }
  const std::vector<Affine> world = rig::world_transforms(character, rig::rest_pose(character));
  const motion::Body body = motion::study_body(character);
  for (int index = 0; index < count(world); ++index) {
    const Vec3 at = world[index].translation();
    report["joints"].push_back({{"name", character.joints[index].name},
                                {"parent", name_at(character.joints, character.joints[index].parent)},
                                {"role", describe(body.bones[index].role)},
                                {"side", describe(body.bones[index].side)},
                                {"at", {rounded(at.x(), 1e4), rounded(at.y(), 1e4), rounded(at.z(), 1e4)}}});
  }
  for (const Clip& clip : character.clips) {
    report["clips"].push_back(
        {{"name", clip.name}, {"seconds", rounded(rig::duration(clip), 1e3)}, {"keys", most_keys(clip)}});
  }
  for (const Texture& texture : character.textures)
    report["textures"].push_back({{"size", {texture.image.cols, texture.image.rows}}});
  if (character.puppet && !character.joints.empty()) {
    report["yaw"] = rounded(character.puppet->yaw, 100);
    report["pins"] = describe_pins(character);
  }
  report["warnings"] = opened.warnings;
  return report;
}

/// A stroke is given by its id, or by its number in its pose if that is all its own.
Json describe_fading(const paint::Pairing& pairing, paint::Side side, const DrawnPose& pose) {
  std::set<int> lone;
  for (const paint::Pairing::Run& run : pairing.runs()) {
    if (run.strands[1 - side].trace < 0) lone.insert(run.strands[side].trace);
  }
  const bool is_own = !pose.from && pose.raised.empty();
  return mapped(lone, [&](int mark) {
    return is_own && !pose.marks[mark].id.empty() ? pose.marks[mark].id : fmt::format("#{}", mark + 1);
  });
}

void describe_layer(const DrawnLayer& layer, const std::string& name, float spacing, Json& report) {
  Json views = Json::array();
  for (const DrawnPose& pose : layer.poses) {
    if (pose.view) views.push_back(fmt::format("{:g}/{:g}", pose.view->x(), pose.view->y()));
  }
  report["layers"].push_back(
      {{"name", name}, {"poses", layer.poses.size()}, {"views", views}, {"keys", layer.keys.size()}});
  const paint::Animation animation(layer, spacing);
  for (int key = 0; key < count(layer.keys); ++key) {
    const DrawnPose& pose = layer.poses[layer.keys[key].pose];
    const auto fading = [&](int span, paint::Side side) {
      const std::optional<paint::Timeline>& timeline = animation.timeline();
      const bool fades = timeline && span >= 0 && span + 1 < count(layer.keys) &&
                         !layer.keys[span + 1].ease.value_or(Easing()).stepped;
      return fades ? describe_fading(timeline->pairing(span), side, pose) : Json::array();
    };
    report["keys"].push_back({{"layer", name},
                              {"frame", layer.keys[key].frame},
                              {"pose", pose.name},
                              {"strokes", animation.poses()[layer.keys[key].pose].size()},
                              {"fading_in", fading(key - 1, paint::kTo)},
                              {"fading_out", fading(key, paint::kFrom)}});
  }
  for (const auto& [children, kind] : {std::pair(&layer.layers, "layer"), {&layer.masks, "mask"}}) {
    for (int k = 0; k < count(*children); ++k) {
      const DrawnLayer& child = (*children)[k];
      describe_layer(
          child,
          (name == "/" ? name : name + "/") + (child.name.empty() ? fmt::format("{} {}", kind, k + 1) : child.name),
          spacing, report);
    }
  }
}

Json describe(const formats::OpenedDrawing& opened) {
  const Drawing& drawing = opened.drawing;
  Json report{{"size", {drawing.size.width, drawing.size.height}},
              {"frames", paint::frames_of(drawing)},
              {"fps", drawing.rate},
              {"layers", Json::array()},
              {"keys", Json::array()},
              {"warnings", opened.warnings}};
  describe_layer(drawing.root, "/", paint::node_spacing(drawing), report);
  return report;
}

std::string dumped(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string as_text(const Json& value) {
  if (value.is_null() || (value.is_structured() && value.empty())) return "-";
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number()) return fmt::format("{:g}", value.get<double>());
  if (value.is_string()) {
    // By way of JSON, so that control characters in a layer's name cannot drive the terminal.
    const std::string quoted = dumped(value);
    return quoted.substr(1, quoted.size() - 2);
  }
  std::vector<std::string> items;
  for (const auto& item : value.items()) {
    items.push_back(value.is_array() ? as_text(item.value())
                                     : fmt::format("{} ({})", as_text(item.key()), as_text(item.value())));
  }
  return fmt::format("{}", fmt::join(items, ", "));
}

/// A list of like objects, in columns under their keys.
std::string as_table(const Json& list) {
  std::vector<std::vector<std::string>> rows(1);
  for (const auto& item : list.front().items()) rows.front().push_back(item.key());
  for (const Json& object : list) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const Json& value : object) row.push_back(as_text(value));
  }
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t k = 0; k + 1 < row.size(); ++k) widths[k] = std::max(widths[k], row[k].size());
  }
  std::string table;
  for (const auto& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) table += fmt::format("  {:<{}}", row[k], widths[k]);
    table += '\n';
  }
  return table;
}

Json inspect_art(const InspectRequest& request, const Progress& progress) {
  std::optional<PendingFile> picture;
  if (!request.picture.empty()) {
    for (const std::filesystem::path& file : request.files.art) check_spared(file, request.picture);
    picture.emplace(request.picture);
  }
  const StudiedArt art = (request.write_hints ? study_art_into_hints : study_art)(request.files, progress);
  progress.report("shaping", 0.4);
  const builders::Survey survey = concerning(request.files.label(), [&] { return builders::survey(art.figure); });
  if (picture) {
    progress.report("drawing", 0.8);
    picture->write(formats::encode_png(draw_diagram(art.figure, survey)));
    picture->commit();
  }
  return describe(art, survey);
}

}  // namespace

std::string inspect_file(const InspectRequest& request, const Progress& progress) {
  const std::filesystem::path& first = request.files.art.front();
  const Json report = [&] {
    if (formats::names_a_drawing(first)) return describe(open_drawing(first));
    return holds_a_character(first) || extension_of(first) == ".json" ? describe(open_character(first))
                                                                      : inspect_art(request, progress);
  }();
  if (request.style == ReportStyle::kJson) return dumped(report, 2) + '\n';
  std::string text;
  for (const auto& item : report.items()) {
    const Json& value = item.value();
    if (value.empty()) continue;
    text += value.is_array() && value.front().is_object()
                ? fmt::format("\n{} ({})\n{}", item.key(), value.size(), as_table(value))
                : fmt::format("{}: {}\n", item.key(), as_text(value));
  }
  return text;
}

}  // namespace pegbar::ops
