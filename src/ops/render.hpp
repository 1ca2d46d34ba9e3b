#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "core/progress.hpp"
#include "model/brush.hpp"
#include "ops/cutout_file.hpp"
#include "render/film.hpp"

namespace pegbar::ops {

/// Counted from 1; the last is included.
struct FrameRange {
  int first = 1;
  int last = 1;
};

struct RenderRequest {
  std::filesystem::path input;
  std::filesystem::path output;
  std::optional<FrameRange> frames;  ///< If not given, the whole film. A single picture shows the first.
  /// If not given, the first clip, unless this is a turntable or a picture of glTF at no stated frame.
  std::optional<std::string> clip;
  std::optional<std::string> view;
  std::map<std::string, std::string> shown;  ///< By part, the drawing that it shows where no clip says otherwise.
  std::optional<cv::Size> size;              ///< If not given, that of the shot or of `film`.
  std::optional<Medium> medium;              ///< In which to redraw a drawing.
  std::string language;                      ///< Of a shot or a sequence; if empty, its first.
  CutoutOptions cutout;
  render::FilmOptions film;  ///< Its clip and view are found from the names above.
};

enum class RenderFormat : std::uint8_t { kPicture, kFrameSequence, kVideo };

/// What an output's name asks for, if we can write it.
std::optional<RenderFormat> render_format(const std::filesystem::path& output);

struct RenderReport {
  std::vector<std::string> warnings;
  std::string summary = {};  ///< Of a sequence that keeps its shots, which were rendered.
};

/// Renders a sequence, a shot, a drawing, SVG keys or a character, and a bare skeleton as a mannequin. A turntable to a
/// single picture is a contact sheet.  Throws InputError, naming the file at fault, and then leaves any earlier output
/// as it was.
RenderReport render_file(const RenderRequest& request, const Progress& progress = {});

}  // namespace pegbar::ops
