#include "ops/render.hpp"

#include <memory>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/values.hpp"
#include "core/limits.hpp"
#include "core/words.hpp"
#include "formats/shot.hpp"
#include "image/srgb.hpp"
#include "ops/drawing_file.hpp"

namespace pegbar::cli {
namespace {

void add_camera_options(Command& command, ops::RenderRequest& request) {
  render::FilmOptions& film = request.film;
  command.text("--view", "NAME", request.view, "Frame it exactly as this view of its art");
  const std::size_t first_free = command.arguments.size();
  command.value(
      "--size", "WxH", request.size, parse_size,
      fmt::format("a size such as 1920x1080, at most {} a side", limits::kImageSide),
      fmt::format("In pixels (default: the file's own, or for a character {}x{})", film.size.width, film.size.height));
  command.flag("--turntable", film.turntable, true, "Circle it once; to a single .png, a sheet of eight angles");
  command.value("--yaw", "DEG", film.yaw, parse_degrees, "an angle in degrees", "0 looks at its front, 90 at its left");
  command.value("--pitch", "DEG", film.pitch, parse_degrees, "an angle in degrees", "Positive looks down on it");
  command.value("--camera", "follow|still", film.tracking, parse_tracking, "follow or still",
                "Default: follow a character that travels far");
  for (std::size_t k = first_free; k < command.arguments.size(); ++k) command.arguments[k].excludes = "--view";
  command.flag("--ortho", film.lens, render::Lens::kOrthographic, "No perspective, and level unless pitched");
}

void add_look_options(Command& command, render::FilmOptions& film) {
  command.value("--shading", "flat|toon", film.style.shading, parse_shading, "flat or toon",
                "Default: flat for drawn colours, toon for lit materials");
  command.value("--outline", "WIDTH|none", film.style.outline, parse_outline,
                fmt::format("none, or a width of up to {} pixels", limits::kOutlinePixels),
                "In pixels (default: as the art was inked)");
  command.flag("--no-shadow", film.shadow, false, "Leave out the shadow on the ground");
  command.value("--background", "COLOUR|none", film.background, image::parse_colour,
                "none, or a colour such as '#ffeecc' or white", "Such as '#ffeecc'; none is transparent");
}

void check_option(const std::string& option, const std::filesystem::path& input) {
  const bool is_drawing = ops::holds_a_drawing(input);
  std::error_code missing;
  if (option == "--brush" && !is_drawing && std::filesystem::exists(input, missing))
    throw WrongCall("--brush is for a .drawing.json, or for SVG keys");
  const bool is_staged = formats::names_a_shot(input) || formats::names_a_sequence(input);
  if (option == "--language" && !is_staged) throw WrongCall("--language is for a .shot.json or a .sequence.json");
  if (option != "--language" && is_staged)
    throw WrongCall("{} is for one character; in a shot, set that in the file", option);
  if (is_drawing && !among(option, " --brush --yaw --pitch "))
    throw WrongCall("{} is for a character, and not for a drawing", option);
}

void check_output(const ops::RenderRequest& request) {
  const std::optional<ops::RenderFormat> format = ops::render_format(request.output);
  if (!format) throw WrongCall("{}: the name must end in .png, .gif, .mp4, .webm or .mov", request.output.string());
  if (format == ops::RenderFormat::kPicture && request.frames && request.frames->last > request.frames->first) {
    throw WrongCall("{}: one picture holds one frame; name it like walk_####.png", request.output.string());
  }
}

}  // namespace

void add_brush_option(Command& command, std::optional<Medium>& medium) {
  const auto parse = [](std::string_view name) {
    const std::optional<Medium> named = medium_named(name);
    return named < Medium::kEraser ? named : std::nullopt;
  };
  const std::string media =
      fmt::format("{}", fmt::join(std::span(kMediumNames).first(static_cast<int>(Medium::kEraser)), ", "));
  command.value("--brush", "NAME", medium, +parse, "one of " + media, "Redraw a drawing or SVG keys in " + media);
}

Command render_command() {
  const auto request = std::make_shared<ops::RenderRequest>();
  Command command("render", "Draw a character, a drawing, a shot or a film to a picture, frames or a video");
  command.file(
      "file", "FILE", request->input,
      "A .shot.json or .sequence.json; a .drawing.json, or SVG keys; or a .glb, .gltf, .bvh, cutout or .puppet.json");
  command.file("-o,--output", "OUT", request->output, "A .png, name_####.png, .gif, .mp4, .webm or .mov");
  command.text("--clip", "NAME", request->clip, "The animation to play");
  command.value("--frames", "A-B", request->frames, parse_frames,
                fmt::format("a range such as 1-24, within 1-{}", limits::kFrames), "Only these, counted from 1");
  command.text("--language", "CODE", request->language, "Of a shot or a sequence (default: the first that it lists)");
  const auto show = [request](const std::string& typed) {
    const std::size_t sign = typed.find('=');
    if (sign == std::string::npos) throw WrongCall("--show: '{}' is not like mouth=smile", typed);
    request->shown[typed.substr(0, sign)] = typed.substr(sign + 1);
  };
  command.add({"--show", "PART=DRAWING", "Swap in another drawing of a part", show}).repeats = true;
  add_skin_option(command, request->cutout.choice.skins);
  add_camera_options(command, *request);
  add_look_options(command, request->film);
  add_brush_option(command, request->medium);
  const auto given = std::make_shared<std::vector<std::string>>();  // Options that not every file takes.
  for (Argument& argument : command.arguments) {
    if (argument.required || among(argument.name, " --frames --size --background ")) continue;
    argument.store = [given, name = argument.name, store = argument.store](const std::string& typed) {
      given->push_back(name);
      store(typed);
    };
  }
  command.check = [request, given] {
    check_output(*request);
    for (const std::string& option : *given) check_option(option, request->input);
  };
  command.work = [request](const Progress& progress) {
    const ops::RenderReport report = ops::render_file(*request, progress);
    for (const std::string& warning : report.warnings) complain("warning: " + warning);
    if (!report.summary.empty()) print(report.summary);
  };
  return command;
}

}  // namespace pegbar::cli
