#pragma once

#include <fmt/format.h>

#include "formats/drawing.hpp"
#include "formats/keyed_fields.hpp"
#include "formats/svg_paths.hpp"

/// The parts of the reader of drawings. Each throws InputError, naming the key at fault.
namespace pegbar::formats::drawn {

/// What a part of a file needs of the rest.
struct Context {
  std::filesystem::path folder;
  OpenedDrawing opened;
  std::map<std::string, Brush> brushes;  ///< By folded name.
  KeyReader keys;
  std::int64_t marks = 0;

  /// Notes it among the sources.
  std::filesystem::path file_at(const Entry& entry) { return opened.sources.emplace_back(read_path(entry, folder)); }
  void count_marks(std::int64_t more);
};

struct Setting {
  std::string_view name;
  float Brush::* value;
};

/// Those of a brush that run from 0 to 1.
inline constexpr std::array kShares{Setting{"opacity", &Brush::opacity}, Setting{"softness", &Brush::softness},
                                    Setting{"grain", &Brush::grain},     Setting{"taper", &Brush::taper},
                                    Setting{"water", &Brush::water},     Setting{"bleed", &Brush::bleed}};

/// The name of a brush or of a medium, or an object that changes `inherited` or what it names.
Brush read_brush(const Entry& entry, const Brush& inherited, Context& context);
DrawnMark read_mark(const Entry& entry, const Brush& inherited, Context& context);
std::vector<Vec2> read_points(const Entry& entry);

/// Adds a pose to the layer, and a key if it has a frame.
void read_pose(const Entry& entry, const Brush& inherited, Context& context, DrawnLayer& layer);
void read_marks(const std::vector<Entry>& entries, const Brush& inherited, Context& context, DrawnPose& pose);

/// Adds a key from an object with a "frame", and perhaps an "ease" and "pins".
void add_key(const Entry& frame, const Entry* ease, const Entry* pins, int pose, DrawnLayer& layer);

/// Its number in the layer, by its name or by its place from 1.
int find_pose(const Entry& name, const DrawnLayer& layer);

DrivingTake read_take(const Entry& entry, const DrawnLayer& layer, Context& context);

/// A page's shapes in paintbrush, enlarged by `zoom`. Its backdrop is left out, and gives `paper` its colour.
std::vector<DrawnMark> marks_of(const SvgPaths& page, float zoom, Vec3& paper);

/// A warning if the page shows anything that is not strokes or fills.
void note_pictures(const SvgPaths& page, const std::filesystem::path& file, std::vector<std::string>& warnings);

}  // namespace pegbar::formats::drawn
