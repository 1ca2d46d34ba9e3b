#include "ops/puppet_file.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/cutout/bends.hpp"
#include "builders/cutout/pinning.hpp"
#include "builders/sheet/layer_name.hpp"
#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/plane.hpp"
#include "formats/puppet_plan.hpp"
#include "motion/puppet/cast.hpp"
#include "ops/named.hpp"

namespace pegbar::ops {
namespace {

Cel placed_picture(const std::filesystem::path& file, const LoosePart& part) {
  Image pixels = read_flattened(file).picture;
  const Point2 centre(pixels.cols / 2, pixels.rows / 2);
  const Linear2 axes = turn_by(-part.turn * kDegree) * Point2(part.flip ? -1 : 1, 1).asDiagonal();
  const int reach = cvCeil(centre.norm()) + 2;
  const cv::Point corner(cvRound(part.at.x()) - reach, cvRound(part.at.y()) - reach);
  // OpenCV counts from the centre of the first pixel.
  const Point2 shift = Point2::Constant(reach - 0.5) - axes * (centre - Point2::Constant(0.5));
  cv::cvtColor(pixels, pixels, cv::COLOR_RGBA2mRGBA);
  Image turned;
  cv::warpAffine(pixels, turned, cv::Matx23d(axes(0, 0), axes(0, 1), shift.x(), axes(1, 0), axes(1, 1), shift.y()),
                 {2 * reach, 2 * reach});
  cv::cvtColor(turned, turned, cv::COLOR_mRGBA2RGBA);
  Cel cel = image::trimmed({turned, corner});
  if (cel.empty()) throw InputError("{}: has no paint on it; draw the part", file.string());
  return cel;
}

StudiedArt study_loose_parts(const PuppetPlan& plan, const std::filesystem::path& file) {
  StudiedArt art;
  art.sheet.name = file.stem().stem();
  SheetView& view = art.sheet.views.emplace_back();
  view.name = "front";
  cv::Rect canvas(0, 0, 1, 1);
  for (const LoosePart& part : plan.parts) {
    view.drawings.push_back({count(art.sheet.parts), placed_picture(part.image, part)});
    for (const auto& [name, image] : part.swaps)
      view.drawings.back().alternates.push_back({name, placed_picture(image, part)});
    art.sheet.parts.push_back(part.name);
    canvas |= view.drawings.back().cel.rect();
  }
  view.canvas = {std::min(canvas.br().x, limits::kImageSide), std::min(canvas.br().y, limits::kImageSide)};
  art.figure = concerning(file, [&] { return builders::study(art.sheet, {}); });
  return art;
}

/// By its own name, or by the standard name for its angle.
int view_named(const std::vector<SheetView>& views, const std::string& name) {
  const auto facing = std::ranges::find(views, builders::yaw_named(name), &SheetView::yaw);
  const bool is_by_angle = facing != views.end() && !std::ranges::contains(views, name, &SheetView::name);
  return static_cast<int>((is_by_angle ? &*facing : &find_named(views, name, "view")) - views.data());
}

void add_unplanned(const std::vector<PlannedPin>& further, std::vector<PlannedPin>& pins) {
  for (const PlannedPin& other : further) {
    const auto is_alike = [&](const PlannedPin& pin) { return std::ranges::is_permutation(pin.parts, other.parts); };
    if (std::ranges::none_of(pins, is_alike)) pins.push_back(other);
  }
}

std::vector<PlannedPin> pins_of(const Character& character, const std::vector<builders::Fastening>& fastenings) {
  std::vector<PlannedPin> pins;
  for (int drawing = 0; drawing < count(fastenings); ++drawing) {
    const auto& [parent, pin, name, limits] = fastenings[drawing];
    const std::string& part = character.parts[drawing].name;
    if (pin) pins.push_back({name.empty() ? part : name, {character.parts[parent].name, part}, pin, limits});
  }
  return pins;
}

}  // namespace

PinnedPuppet pin_puppet(const ArtFiles& files, const PuppetOptions& options, const Progress& progress) {
  const std::filesystem::path& first = files.art.front();
  const bool is_planned = formats::names_a_puppet(first);
  PuppetPlan plan = is_planned ? formats::read_puppet_plan(first) : PuppetPlan();
  StudiedArt art = plan.parts.empty() ? study_art(is_planned ? ArtFiles{{plan.art}, files.hints} : files, progress)
                                      : study_loose_parts(plan, first);
  progress.report("pinning", 0.6);
  return concerning(files.label(), [&] {
    const std::vector<SheetView>& views = art.sheet.views;
    const std::optional<std::string> wanted = options.view ? options.view : plan.view;
    const int view = wanted ? view_named(views, *wanted) : art.figure.reference;
    add_unplanned(builders::cut_at_bends(art.sheet, view, art.figure), plan.pins);
    const std::vector<builders::Fastening> fastenings =
        builders::fasten(art.sheet, view, art.figure, plan.pins, art.markers, art.warnings);
    const float height = options.height.value_or(plan.height.value_or(art.height.value_or(1)));
    Character character = builders::build_puppet(art.sheet, view, fastenings, height);
    const float drawn_yaw =
        views.size() > 1 || views[view].yaw != 0 ? views[view].yaw : motion::guess_yaw(motion::puppet_of(character));
    const float yaw = options.yaw.value_or(plan.yaw.value_or(drawn_yaw));
    if (character.puppet) character.puppet->yaw = yaw;

    const PuppetPlan found{
        is_planned ? plan.art : first, {}, pins_of(character, fastenings), views[view].name, yaw, height};
    art.warnings.append_range(left_out(art.sheet.ignored));
    return PinnedPuppet{{std::move(character), art.warnings}, found};
  });
}

}  // namespace pegbar::ops
