#include <memory>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "cli/console.hpp"
#include "cli/values.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "ops/build.hpp"
#include "ops/inspect.hpp"
#include "ops/render.hpp"

namespace pegbar::cli {
namespace {

/// A subcommand, and what to do once its options have been read.
struct Command {
  CLI::App* parser;
  Work work;
};

/// Adds an option whose text `parse` reads into `target`. `form` is what a wrong value is told to be.
template <class Target, class Value>
CLI::Option* add_value(CLI::App& command, const std::string& name, Target& target,
                       std::optional<Value> (*parse)(std::string_view), const std::string& form,
                       const std::string& help) {
  const auto store = [=, &target](const CLI::results_t& texts) {
    const std::string text = texts.empty() ? "" : texts.back();
    if (const std::optional<Value> parsed = parse(text)) {
      const Value& value = *parsed;
      target = value;
      return true;
    }
    throw CLI::ValidationError(name, fmt::format("'{}' is not {}", text, form));
  };
  return command.add_option(name, CLI::callback_t(store), help);
}

void add_hints_option(CLI::App& command, ops::ArtFiles& files) {
  command.add_option("--hints", files.hints, "Corrections (default: NAME.hints.json beside the art)")
      ->type_name("FILE");
}

Command add_build(CLI::App& app) {
  const auto request = std::make_shared<ops::BuildRequest>();
  CLI::App* command = app.add_subcommand("build", "Make a rigged, textured character from layered art");
  command->add_option("art", request->files.art, "An .ora, a folder of PNGs, or one .png")
      ->required()
      ->type_name("ART");
  command->add_option("-o,--output", request->output, "A .glb")->required()->type_name("OUT");
  add_value(*command, "--method", request->method, parse_method, "sculpt or inflate",
            "Fit every view (default), or blow each part up from one")
      ->type_name("sculpt|inflate");
  add_hints_option(*command, request->files);
  add_value(*command, "--triangles", request->triangles, parse_triangles,
            fmt::format("a whole number up to {}", limits::kBuildTriangles),
            fmt::format("At most this many (default {})", request->triangles))
      ->type_name("N");
  add_value(*command, "--height", request->height, parse_height,
            fmt::format("a height from {} to {} metres", limits::kLeastHeight, limits::kMostHeight),
            fmt::format("In metres (default {})", builders::BuildOptions().height))
      ->type_name("M");
  command->callback([request] {
    if (extension_of(request->output) != ".glb") {
      throw CLI::ValidationError(request->output.string(), "the name must end in .glb");
    }
  });
  return {command, [request](const Progress& progress) {
            for (const std::string& warning : ops::build_file(*request, progress)) {
              complain(fmt::format("warning: {}: {}", request->files.art.string(), warning));
            }
          }};
}

Command add_inspect(CLI::App& app) {
  const auto files = std::make_shared<ops::ArtFiles>();
  CLI::App* command = app.add_subcommand("inspect", "Show what is understood of art or of a character");
  command->add_option("file", files->art, "Art, a .glb or a .gltf")->required()->type_name("FILE");
  const CLI::Option* json = command->add_flag("--json")->description("Print it as JSON");
  add_hints_option(*command, *files);
  return {
      command, [files, json](const Progress& progress) {
        print(ops::inspect_file(*files, json->empty() ? ops::ReportStyle::kText : ops::ReportStyle::kJson, progress));
      }};
}

void add_camera_options(CLI::App& command, ops::RenderRequest& request) {
  render::FilmOptions& film = request.film;
  CLI::Option* view = command.add_option("--view", request.view, "Frame it exactly as this view of its art");
  view->type_name("NAME");
  add_value(command, "--size", film.size, parse_size,
            fmt::format("a size such as 1920x1080, at most {} a side", limits::kImageSide),
            fmt::format("In pixels (default {}x{})", film.size.width, film.size.height))
      ->type_name("WxH")
      ->excludes(view);
  command.add_flag("--turntable", film.turntable, "Circle it once; to a single .png, a sheet of eight angles")
      ->excludes(view);
  add_value(command, "--yaw", film.yaw, parse_degrees, "an angle in degrees", "0 looks at its front, 90 at its left")
      ->type_name("DEG")
      ->excludes(view);
  add_value(command, "--pitch", film.pitch, parse_degrees, "an angle in degrees", "Positive looks down on it")
      ->type_name("DEG")
      ->excludes(view);
  command.add_flag_callback(
      "--ortho", [&film] { film.lens = render::Lens::kOrthographic; }, "No perspective, and level unless pitched");
}

void add_look_options(CLI::App& command, render::FilmOptions& film) {
  add_value(command, "--shading", film.style.shading, parse_shading, "flat or toon",
            "Default: flat for drawn colours, toon for lit materials")
      ->type_name("flat|toon");
  add_value(command, "--outline", film.style.outline, parse_outline,
            fmt::format("none, or a width of up to {} pixels", limits::kOutlinePixels),
            "In pixels (default: as the art was inked)")
      ->type_name("WIDTH|none");
  command.add_flag_callback(
      "--no-shadow", [&film] { film.shadow = false; }, "Leave out the shadow on the ground");
  add_value(command, "--background", film.background, parse_colour, "none, or a colour such as '#ffeecc' or white",
            "Such as '#ffeecc'; none is transparent")
      ->type_name("COLOUR|none");
}

void check_render_output(const ops::RenderRequest& request) {
  const std::optional<ops::RenderFormat> format = ops::render_format(request.output);
  if (!format) {
    throw CLI::ValidationError(request.output.string(), "the name must end in .png, .gif, .mp4, .webm or .mov");
  }
  if (format == ops::RenderFormat::kPicture && request.frames && request.frames->last > request.frames->first) {
    throw CLI::ValidationError(request.output.string(), "one picture holds one frame; name it like walk_####.png");
  }
}

Command add_render(CLI::App& app) {
  const auto request = std::make_shared<ops::RenderRequest>();
  CLI::App* command = app.add_subcommand("render", "Draw a character to a picture, frames or a video");
  command->add_option("file", request->input, "A .glb or .gltf")->required()->type_name("FILE");
  command->add_option("-o,--output", request->output, "A .png, name_####.png, .gif, .mp4, .webm or .mov")
      ->required()
      ->type_name("OUT");
  command->add_option("--clip", request->clip, "The animation to play")->type_name("NAME");
  add_value(*command, "--frames", request->frames, parse_frames,
            fmt::format("a range such as 1-24, within 1-{}", limits::kFrames), "Only these, counted from 1")
      ->type_name("A-B");
  add_camera_options(*command, *request);
  add_look_options(*command, request->film);
  command->callback([request] { check_render_output(*request); });
  return {command, [request](const Progress& progress) { ops::render_file(*request, progress); }};
}

void add_common_options(CLI::App& command, CommonOptions& options) {
  command.add_option("--threads", options.threads, "How many to work on (default: one for each core)")
      ->check(CLI::Range(1, limits::kThreads).description(""))
      ->type_name("N");
  command.add_flag("-q,--quiet", options.quiet, "Show no progress");
}

int parse_and_run(int argc, char** argv) {
  CLI::App app("Draw a character once; use it in 2D, 2.5D and 3D.", "pegbar");
  app.set_version_flag("--version", "pegbar " PEGBAR_VERSION);
  app.require_subcommand(0, 1);
  const std::vector<Command> commands{add_build(app), add_inspect(app), add_render(app)};
  CommonOptions options;
  for (const Command& command : commands) add_common_options(*command.parser, options);
  try {
    app.parse(argc, argv);
    for (const Command& command : commands) {
      if (command.parser->parsed()) return run(command.work, options);
    }
    throw CLI::RequiredError("A command");
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + " ";
    complain(fmt::format("{}; see 'pegbar {}--help'", error.what(), command));
    return kWrongCall;
  }
}

}  // namespace
}  // namespace pegbar::cli

int main(int argc, char** argv) {
  try {
    return pegbar::cli::parse_and_run(argc, argv);
  } catch (const std::exception& error) {
    pegbar::cli::complain(error.what());
    return pegbar::cli::kUnusableInput;
  }
}
