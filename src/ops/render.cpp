#include "ops/render.hpp"

#include "core/error.hpp"
#include "formats/frame_sequence.hpp"
#include "formats/png.hpp"
#include "formats/shot.hpp"
#include "formats/video.hpp"
#include "image/sampling.hpp"
#include "ops/character_file.hpp"
#include "ops/drawing_file.hpp"
#include "ops/mannequin.hpp"
#include "ops/named.hpp"
#include "ops/reels.hpp"
#include "ops/swaps.hpp"
#include "render/stage/stage.hpp"

namespace pegbar::ops {
namespace {

render::FilmOptions film_options(const Character& character, const RenderRequest& request, RenderFormat format) {
  render::FilmOptions options = request.film;
  options.size = request.size.value_or(options.size);
  if (request.view) options.view = find_named(character.views, *request.view, "view");
  // A capture's rest pose is often no pose that a body could take.
  const bool wants_motion =
      !options.turntable && (format != RenderFormat::kPicture || request.frames || is_bvh(request.input));
  if (request.clip) {
    options.clip = &find_named(character.clips, *request.clip, "clip");
  } else if (wants_motion && !character.clips.empty()) {
    options.clip = &character.clips.front();
  }
  return options;
}

void write_footage(const formats::Footage& footage, const std::filesystem::path& output, RenderFormat format,
                   const Progress& progress) {
  if (format == RenderFormat::kVideo) return formats::write_video(output, footage, progress);
  if (format == RenderFormat::kFrameSequence) return formats::write_frame_sequence(output, footage, progress);
  PendingFile pending(output);
  progress.report("rendering", 0);
  pending.write(formats::encode_png(concerning(output, [&] { return footage.frame(footage.first); })));
  progress.report("rendering", 1);
  pending.commit();
}

ShotOptions shot_options(const RenderRequest& request) {
  return {request.language, request.size, request.film.background};
}

RenderReport render_shot(const RenderRequest& request, RenderFormat format, const Progress& progress) {
  Stock cast;
  const LoadedShot loaded(request.input, shot_options(request), cast, progress);
  if (!request.language.empty() && loaded.languages().empty()) {
    throw InputError(R"({}: it has no language '{}', since it lists no "languages")", request.input.string(),
                     request.language);
  }
  loaded.check_spared_by(request.output);
  const Shot& shot = loaded.shot();
  const FrameRange frames = request.frames.value_or(FrameRange{1, loaded.blocking().frames});
  RenderReport report{loaded.warnings()};
  report.warnings.append_range(
      loaded.collisions(frames.first, format == RenderFormat::kPicture ? frames.first : frames.last, progress));
  const render::Stage stage(loaded.blocking());
  write_footage(
      {shot.size, frames.first, frames.last, shot.rate, render::is_opaque(shot),
       [&](int number) { return stage.frame(number); }, loaded.sounds(), loaded.blocking().most_frames_at_once()},
      request.output, format, progress);
  return report;
}

RenderReport render_sequence(const RenderRequest& request, RenderFormat format, const Progress& progress) {
  LoadedSequence sequence(request.input, shot_options(request), request.output, progress);
  formats::Footage footage = sequence.footage();
  const FrameRange frames = request.frames.value_or(FrameRange{1, footage.last});
  if (frames.last > footage.last)
    throw InputError("{}: has {} frames; ask for none past those", request.input.string(), footage.last);
  footage.first = frames.first;
  footage.last = frames.last;
  if (formats::joins_reels(request.output))
    return {sequence.warnings(), write_from_reels(sequence.cuts(), footage, request.output, progress)};
  write_footage(footage, request.output, format, progress);
  return {sequence.warnings()};
}

std::vector<std::string> render_drawing(const RenderRequest& request, RenderFormat format, const Progress& progress) {
  auto [drawing, warnings, sources] = open_drawing(request.input, request.medium);
  for (const std::filesystem::path& source : sources) check_spared(source, request.output);
  paint::PaintOptions options{.size = request.size, .view = {request.film.yaw, request.film.pitch.value_or(0)}};
  if (const std::optional<Pixel>& background = request.film.background) {
    options.paper_alpha = image::value_of(*background).w() / 255;
    if (options.paper_alpha > 0) drawing.paper = image::value_of(*background).head<3>() / 255;
  }
  progress.report("matching", 0);
  const paint::Painter painter(drawing, options);
  const FrameRange frames = request.frames.value_or(FrameRange{1, paint::frames_of(drawing)});
  write_footage({painter.size(), frames.first, frames.last, drawing.rate, options.paper_alpha == 1,
                 [&](int number) { return painter.frame(number); }},
                request.output, format, progress);
  return warnings;
}

}  // namespace

std::optional<RenderFormat> render_format(const std::filesystem::path& output) {
  if (formats::is_video(output)) return RenderFormat::kVideo;
  if (formats::is_frame_sequence(output)) return RenderFormat::kFrameSequence;
  if (extension_of(output) == ".png") return RenderFormat::kPicture;
  return std::nullopt;
}

RenderReport render_file(const RenderRequest& request, const Progress& progress) {
  const std::optional<RenderFormat> format = render_format(request.output);
  if (!format) throw InputError("{}: is of no format that frames can be written in; try .png", request.output.string());
  progress.report("reading", 0);
  if (formats::names_a_shot(request.input)) return render_shot(request, *format, progress);
  if (formats::names_a_sequence(request.input)) return render_sequence(request, *format, progress);
  if (holds_a_drawing(request.input)) return {render_drawing(request, *format, progress)};
  auto [character, warnings] = open_character(request.input, request.cutout);
  if (character.parts.empty()) character = as_mannequin(std::move(character));
  concerning(request.input, [&] {
    for (const auto& [part, drawing] : request.shown) {
      const DrawingPlace place = find_drawing(character, part, drawing);
      character.parts[place.part].shown = place.alternate;
    }
  });
  const render::Film film =
      concerning(request.input, [&] { return render::Film(character, film_options(character, request, *format)); });
  const FrameRange frames = request.frames.value_or(FrameRange{1, film.frames()});
  const bool is_sheet = format == RenderFormat::kPicture && request.film.turntable;
  write_footage({film.size(), frames.first, frames.last, render::kFramesPerSecond, film.is_opaque(),
                 [&](int number) { return is_sheet ? film.contact_sheet(number) : film.frame(number); }},
                request.output, *format, progress);
  return {about(request.input, warnings)};
}

}  // namespace pegbar::ops
