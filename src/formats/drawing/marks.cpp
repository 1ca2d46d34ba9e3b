#include <opencv2/imgproc.hpp>

#include "core/limits.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "formats/drawing/readers.hpp"
#include "formats/picture.hpp"
#include "image/srgb.hpp"

namespace pegbar::formats::drawn {
namespace {

std::vector<std::string_view> with_settings(std::vector<std::string_view> keys) {
  keys.insert(keys.end(),
              {"medium", "colour", "color", "radius", "backing", "profile", "tips", "spacing", "turns", "hatch"});
  keys.append_range(mapped(kShares, &Setting::name));
  return keys;
}

/// One number counts as a list of one.
std::vector<float> read_range(const Entry& entry, float least, float most) {
  const std::vector<float> values = entry.value.is_array() ? entry.numbers() : std::vector{entry.number()};
  entry.expect(std::ranges::all_of(values, [&](float value) { return value >= least && value <= most; }),
               fmt::format("from {} to {}", least, most));
  return values;
}

float read_within(const Entry& entry, float least, float most) {
  entry.expect(entry.number() >= least && entry.number() <= most, fmt::format("from {} to {}", least, most));
  return entry.number();
}

/// It cuts where the picture is opaque or, if it all is, where it differs from its corner.
Tip read_tip(const std::filesystem::path& file) {
  const Bytes content = read_file(file);
  const Image picture = concerning(file, [&] { return whole_image(decode_picture(content)); });
  Mask cut = image::alpha_of(picture);
  if (image::is_opaque(picture)) {
    cv::cvtColor(picture, cut, cv::COLOR_RGBA2GRAY);
    if (cut(0, 0) > 127) cv::bitwise_not(cut, cut);
  }
  return Tip(cut, file);
}

Brush named_brush(const Entry& name, const Context& context) {
  if (const auto found = context.brushes.find(folded(name.text())); found != context.brushes.end())
    return found->second;
  if (const std::optional<Medium> medium = medium_named(name.text())) return brush_of(*medium);
  std::vector<std::string_view> names =
      mapped(context.brushes, [](const auto& item) { return std::string_view(item.first); });
  names.append_range(kMediumNames);
  throw InputError("{} names '{}', which is no brush or medium; choose one of {}", name.path, name.text(),
                   fmt::join(names, ", "));
}

void read_scraper(const Fields& fields, Context& context, Brush& brush) {
  constexpr int kMostTips = 64;
  constexpr int kMostHatches = 8;
  if (const Entry* spacing = fields["spacing"]) brush.spacing = read_within(*spacing, 0.02F, 10);
  if (const Entry* turns = fields["turns"]) brush.turns = turns->flag();
  if (const Entry* hatch = fields["hatch"]) {
    brush.hatch = read_range(*hatch, -360, 360);
    hatch->expect(count(brush.hatch) <= kMostHatches, fmt::format("at most {} angles", kMostHatches));
  }
  const std::vector<Entry> tips = fields.several("tips");
  if (tips.empty()) return;
  fields.needed("tips").expect(count(tips) <= kMostTips, fmt::format("at most {} pictures", kMostTips));
  brush.tips = std::make_shared<std::vector<Tip>>(
      mapped(tips, [&](const Entry& tip) { return read_tip(context.file_at(tip)); }));
}

Brush changed_brush(Brush brush, const Fields& fields, Context& context) {
  if (const Entry* medium = fields["medium"]) brush = named_brush(*medium, context);
  for (const char* spelling : {"colour", "color"}) {
    if (const Entry* colour = fields[spelling]) {
      brush.colour = colour->colour().head<3>();
      brush.opacity *= colour->colour().w();
    }
  }
  if (const Entry* radius = fields["radius"]) brush.radius = read_within(*radius, 0, limits::kImageSide);
  for (const auto& [name, value] : kShares) {
    if (const Entry* share = fields[std::string(name)]) brush.*value = read_within(*share, 0, 1);
  }
  if (const Entry* backing = fields["backing"]) brush.backing = backing->flag();
  if (const Entry* profile = fields["profile"]) brush.profile = read_range(*profile, 0, 1);
  read_scraper(fields, context, brush);
  return brush;
}

PenPath fitted_path(const Entry& entry) {
  PenFitter fitter;
  PenSample sample;
  for (const Entry& item : entry.list()) {
    std::vector<float> values = item.numbers();
    item.expect(count(values) >= 2 && count(values) <= 5, "[x, y], and then perhaps pressure, tilt and time");
    const std::array before{0.0F, 0.0F, sample.pressure, sample.tilt, sample.time};
    values.append_range(std::span(before).subspan(values.size()));
    item.expect(values[2] >= 0 && values[2] <= 1, "of a pressure from 0 to 1");
    item.expect(std::abs(values[3]) <= 90, "of a tilt up to 90 degrees");
    item.expect(values[4] >= sample.time || fitter.path().points.empty(), "no earlier than the sample before");
    sample = {{values[0], values[1]}, values[2], std::abs(values[3]), values[4]};
    fitter.add(sample);
  }
  entry.expect(!fitter.path().points.empty(), "a list of at least one sample");
  return fitter.path();
}

constexpr std::array<std::string_view, 8> kPathKeys{"points", "line",     "curve", "samples",
                                                    "closed", "pressure", "tilt",  "time"};

PenPath read_pen_path(const Entry& entry, const Fields& fields, bool closed) {
  const auto is_given = [&](std::string_view key) { return fields[std::string(key)] != nullptr; };
  entry.expect(std::ranges::count_if(std::span(kPathKeys).first(4), is_given) == 1,
               R"(given one of "points", "line", "curve" and "samples")");
  if (const Entry* flag = fields["closed"]) closed = closed || flag->flag();
  PenPath path;
  if (const Entry* points = fields["points"]) path = path_through(read_points(*points), closed);
  if (const Entry* line = fields["line"]) path = path_joining(read_points(*line), closed);
  if (const Entry* samples = fields["samples"]) path = fitted_path(*samples);
  if (const Entry* curve = fields["curve"]) {
    path.points = read_points(*curve);
    curve->expect(count(path.points) % 3 == 1, "a first point, and then two handles and an end for each curve");
  }
  if (closed && path.points.back() != path.points.front()) path.line_to(path.points.front());
  path.closed = closed;
  if (const Entry* pressure = fields["pressure"]) path.pressure = read_range(*pressure, 0, 1);
  if (const Entry* tilt = fields["tilt"]) path.tilt = read_range(*tilt, 0, 90);
  if (const Entry* time = fields["time"]) {
    path.time = time->numbers();
    time->expect(std::ranges::is_sorted(path.time), "seconds that never fall");
  }
  return path;
}

}  // namespace

void Context::count_marks(std::int64_t more) {
  marks += more;
  if (marks > limits::kDrawnMarks) {
    throw InputError("its poses have over {} strokes in all, which is the limit; split it into several drawings",
                     limits::kDrawnMarks);
  }
}

std::vector<Vec2> read_points(const Entry& entry) {
  const std::vector<Entry> items = entry.list();
  entry.expect(!items.empty(), "a list of at least one point, such as [[120, 80]]");
  return mapped(items, read_pair);
}

Brush read_brush(const Entry& entry, const Brush& inherited, Context& context) {
  if (entry.value.is_string()) return named_brush(entry, context);
  return changed_brush(inherited, Fields(entry, with_settings({})), context);
}

DrawnMark read_mark(const Entry& entry, const Brush& inherited, Context& context) {
  static const std::vector<std::string_view> kKeys = [] {
    std::vector<std::string_view> keys(std::from_range, kPathKeys);
    keys.insert(keys.end(), {"id", "fill", "holes", "wet", "brush"});
    return with_settings(keys);
  }();
  const Fields fields(entry, kKeys);
  const Entry* const brush = fields["brush"];
  DrawnMark mark{changed_brush(brush != nullptr ? read_brush(*brush, inherited, context) : inherited, fields, context),
                 {}};
  if (const Entry* id = fields["id"]) mark.id = id->value.is_number() ? id->value.dump() : id->text();
  if (const Entry* wet = fields["wet"]) mark.wet = wet->flag();
  if (const Entry* fill = fields["fill"]) {
    const bool is_nonzero = fill->value == "nonzero";
    fill->expect(fill->value.is_boolean() || is_nonzero, R"(true, false or "nonzero"; give its colour as "colour")");
    if (is_nonzero || fill->flag()) mark.shape = is_nonzero ? MarkShape::kFill : MarkShape::kEvenOddFill;
  }
  mark.paths = {read_pen_path(entry, fields, mark.shape != MarkShape::kLine)};
  for (const Entry& hole : fields.several("holes")) {
    entry.expect(mark.shape != MarkShape::kLine, R"(a fill to have holes; add "fill": true)");
    mark.paths.push_back(read_pen_path(hole, Fields(hole, {std::from_range, kPathKeys}), true));
  }
  return mark;
}

}  // namespace pegbar::formats::drawn
