#include "ops/render.hpp"

#include "core/error.hpp"
#include "formats/frame_sequence.hpp"
#include "formats/png.hpp"
#include "formats/video.hpp"
#include "ops/character_file.hpp"
#include "ops/mannequin.hpp"
#include "ops/named.hpp"
#include "ops/swaps.hpp"

namespace pegbar::ops {
namespace {

render::FilmOptions film_options(const Character& character, const RenderRequest& request, RenderFormat format) {
  render::FilmOptions options = request.film;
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

void write_picture(const render::Film& film, int frame, const RenderRequest& request, const Progress& progress) {
  PendingFile pending(request.output);
  progress.report("rendering", 0);
  pending.write(formats::encode_png(concerning(
      request.output, [&] { return request.film.turntable ? film.contact_sheet(frame) : film.frame(frame); })));
  progress.report("rendering", 1);
  pending.commit();
}

}  // namespace

std::optional<RenderFormat> render_format(const std::filesystem::path& output) {
  if (formats::is_video(output)) return RenderFormat::kVideo;
  if (formats::is_frame_sequence(output)) return RenderFormat::kFrameSequence;
  if (extension_of(output) == ".png") return RenderFormat::kPicture;
  return std::nullopt;
}

void render_file(const RenderRequest& request, const Progress& progress) {
  const std::optional<RenderFormat> format = render_format(request.output);
  if (!format) throw InputError("{}: is of no format that frames can be written in; try .png", request.output.string());
  progress.report("reading", 0);
  Character character = read_textured_character(request.input);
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
  const formats::Footage footage{film.size(),      frames.first,
                                 frames.last,      render::kFramesPerSecond,
                                 film.is_opaque(), [&](int number) { return film.frame(number); }};
  switch (*format) {
    case RenderFormat::kPicture:
      return write_picture(film, frames.first, request, progress);
    case RenderFormat::kFrameSequence:
      return formats::write_frame_sequence(request.output, footage, progress);
    case RenderFormat::kVideo:
      return formats::write_video(request.output, footage, progress);
  }
}

}  // namespace pegbar::ops
