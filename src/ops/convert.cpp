#include "ops/convert.hpp"

#include "formats/mouth_cues.hpp"
#include "formats/png.hpp"
#include "formats/sound.hpp"
#include "motion/acting/lip_sync.hpp"
#include "ops/art.hpp"
#include "ops/character_file.hpp"
#include "ops/drawing_file.hpp"
#include "ops/named.hpp"

namespace pegbar::ops {
namespace {

void choose_clips(const ConvertRequest& request, std::vector<Clip>& clips) {
  if (request.clip && is_bvh(request.input) && !clips.empty()) {
    clips[0].name = *request.clip;
  } else if (request.clip) {
    clips = {find_named(clips, *request.clip, "clip")};
  } else if (is_bvh(request.output) && clips.size() > 1) {
    throw InputError("it has {} clips, and a BVH file holds one; choose with --clip from {}", clips.size(),
                     names_of(clips));
  }
}

std::vector<std::string> flatten_file(const ConvertRequest& request, const Progress& progress) {
  check_spared(request.input, request.output);
  PendingFile output(request.output);
  auto [picture, warnings] = read_flattened(request.input);
  progress.report("writing", 0.7);
  output.write(formats::encode_png(picture));
  output.commit();
  return warnings;
}

}  // namespace

std::vector<std::string> convert_file(const ConvertRequest& request, const Progress& progress) {
  progress.report("reading", 0);
  if (extension_of(request.output) == ".png") return flatten_file(request, progress);
  if (extension_of(request.output) == ".tsv") {
    check_spared(request.input, request.output);
    const MouthCues cues = motion::cues_for_voice(formats::read_voice(request.input, progress));
    write_file(request.output, bytes_of(formats::mouth_cues_text(cues)));
    return {};
  }
  if (formats::names_a_drawing(request.output)) {
    const formats::OpenedDrawing opened = open_drawing(request.input, request.medium);
    save_drawing(opened, request.output);
    return opened.warnings;
  }
  auto [character, warnings] = open_character(request.input, request.cutout, Textures::kIfImported, progress);
  concerning(request.input, [&] { choose_clips(request, character.clips); });
  progress.report("writing", 0.7);
  const Clip* const clip = character.clips.empty() ? nullptr : character.clips.data();
  write_file(request.output, encode_character(character, request.input, request.output, clip));
  return warnings;
}

}  // namespace pegbar::ops
