#include "formats/puppet_plan.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "core/words.hpp"
#include "formats/typed_fields.hpp"

namespace pegbar::formats {
namespace {

constexpr int kPuppetVersion = 1;

LoosePart read_loose_part(const Entry& item, const std::filesystem::path& folder) {
  const Fields fields(item, {"name", "image", "at", "turn", "flip", "swaps"});
  LoosePart part{"", read_path(fields.needed("image"), folder)};
  part.name = fields["name"] != nullptr ? fields.needed("name").text() : part.image.stem().string();
  part.at = read_pair(fields.needed("at"));
  fields.needed("at").expect(part.at.cwiseAbs().maxCoeff() <= limits::kImageSide,
                             fmt::format("within {} pixels of the corner", limits::kImageSide));
  if (const Entry* turn = fields["turn"]) part.turn = turn->number();
  if (const Entry* flip = fields["flip"]) part.flip = flip->flag();
  if (const Entry* swaps = fields["swaps"]) {
    for (const auto& [name, image] : swaps->members()) part.swaps[name] = read_path(image, folder);
  }
  return part;
}

PlannedPin read_planned_pin(const Entry& item) {
  const Fields fields(item, {"name", "parts", "at", "limits"});
  const std::vector<std::string> parts = fields.needed("parts").names();
  fields.needed("parts").expect(parts.size() == 2, "the names of two parts");
  PlannedPin pin{fields["name"] != nullptr ? fields.needed("name").text() : "", {parts[0], parts[1]}};
  if (const Entry* at = fields["at"]) pin.at = read_pair(*at);
  if (const Entry* limits = fields["limits"]) {
    const Vec2 range = read_pair(*limits);
    pin.limits = AngleLimits{range.minCoeff(), range.maxCoeff()};
  }
  return pin;
}

PuppetPlan read_plan(const Entry& root, const std::filesystem::path& folder) {
  const Fields fields(root, {"version", "art", "view", "yaw", "height", "parts", "pins"});
  PuppetPlan plan;
  if (const Entry* art = fields["art"]) plan.art = read_path(*art, folder);
  if (const Entry* view = fields["view"]) plan.view = view->text();
  if (const Entry* yaw = fields["yaw"]) plan.yaw = yaw->number();
  if (const Entry* height = fields["height"]) {
    plan.height = height->number();
    height->expect(plan.height >= limits::kLeastHeight && plan.height <= limits::kMostHeight,
                   fmt::format("from {} to {} metres", limits::kLeastHeight, limits::kMostHeight));
  }
  for (const Entry& item : fields.several("parts")) {
    const LoosePart part = read_loose_part(item, folder);
    if (std::ranges::contains(plan.parts, name_key(part.name),
                              [](const LoosePart& other) { return name_key(other.name); })) {
      throw InputError(R"(two parts are named '{}'; give {} a "name" of its own)", part.name, item.path);
    }
    plan.parts.push_back(part);
  }
  if (count(plan.parts) > limits::kParts) throw InputError("has over {} parts, the limit; merge some", limits::kParts);
  if (plan.art.empty() == plan.parts.empty())
    throw InputError(R"(must have either "art" or "parts"; give one of them)");
  for (const Entry& item : fields.several("pins")) plan.pins.push_back(read_planned_pin(item));
  return plan;
}

std::string in_quotes(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

bool names_a_puppet(const std::filesystem::path& file) {
  return is_json_of_kind(file, "puppet");
}

PuppetPlan read_puppet_plan(const std::filesystem::path& file) {
  return read_typed(file, "puppet", kPuppetVersion,
                    [&](const Entry& root) { return read_plan(root, file.parent_path()); });
}

std::string puppet_plan_text(const PuppetPlan& plan) {
  const std::vector<std::string> pins = mapped(plan.pins, [](const PlannedPin& pin) {
    const Vec2 at = (10 * pin.at.value_or(Vec2::Zero())).array().round() / 10;
    return fmt::format("\n    {{\"name\": {}, \"parts\": [{}, {}], \"at\": [{:g}, {:g}]}}", in_quotes(pin.name),
                       in_quotes(pin.parts[0]), in_quotes(pin.parts[1]), at.x(), at.y());
  });
  return fmt::format(
      "{{\n  \"version\": {},\n  \"art\": {},\n  \"view\": {},\n  \"yaw\": {:g},\n  \"height\": {:g},\n  \"pins\": "
      "[{}\n  ]\n}}\n",
      kPuppetVersion, in_quotes(plan.art), in_quotes(plan.view.value_or("")), plan.yaw.value_or(0),
      plan.height.value_or(1), fmt::join(pins, ","));
}

}  // namespace pegbar::formats
