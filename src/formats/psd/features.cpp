#include "formats/psd/features.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "formats/psd/cursor.hpp"
#include "formats/psd/descriptor.hpp"

namespace pegbar::formats::psd {
namespace {

using Named = std::pair<std::string_view, std::string_view>;

constexpr auto kAdjustments = std::to_array<Named>({{"brit", "Brightness/Contrast"},
                                                    {"levl", "Levels"},
                                                    {"curv", "Curves"},
                                                    {"expA", "Exposure"},
                                                    {"vibA", "Vibrance"},
                                                    {"hue ", "Hue/Saturation"},
                                                    {"hue2", "Hue/Saturation"},
                                                    {"blnc", "Colour Balance"},
                                                    {"blwh", "Black & White"},
                                                    {"phfl", "Photo Filter"},
                                                    {"mixr", "Channel Mixer"},
                                                    {"clrL", "Colour Lookup"},
                                                    {"nvrt", "Invert"},
                                                    {"post", "Posterize"},
                                                    {"thrs", "Threshold"},
                                                    {"grdm", "Gradient Map"},
                                                    {"selc", "Selective Colour"}});

/// By the start of their keys: an effect that is used several times has a list under a longer one.
constexpr auto kEffects = std::to_array<Named>({{"DrSh", "drop shadow"},
                                                {"dropShadow", "drop shadow"},
                                                {"IrSh", "inner shadow"},
                                                {"innerShadow", "inner shadow"},
                                                {"OrGl", "outer glow"},
                                                {"IrGl", "inner glow"},
                                                {"ebbl", "bevel"},
                                                {"ChFX", "satin"},
                                                {"SoFi", "colour overlay"},
                                                {"solidFill", "colour overlay"},
                                                {"GrFl", "gradient overlay"},
                                                {"gradientFill", "gradient overlay"},
                                                {"patternFill", "pattern overlay"},
                                                {"FrFX", "stroke"},
                                                {"frameFX", "stroke"}});

std::string_view adjustment_of(const Record& record) {
  const auto* found =
      std::ranges::find_if(kAdjustments, [&](const Named& kind) { return record.blocks.find(kind.first).has_value(); });
  return found == kAdjustments.end() ? "" : found->second;
}

bool shows(const Descriptor& effect) {
  return (effect["enab"].number != 0 && effect.number_or("Opct", 100) > 0) || std::ranges::any_of(effect.items, shows);
}

std::set<std::string_view> effects_of(const Record& record) {
  const std::optional<ByteView> block = record.blocks.any_of({"lmfx", "lfx2", "lfxs"});
  if (!block)
    return record.blocks.find("lrFX") ? std::set<std::string_view>{"from Photoshop 5"} : std::set<std::string_view>();
  Descriptor effects;
  try {
    effects = read_descriptor(*block, 4);
  } catch (const InputError&) {
    return {"unreadable"};  // They would be left out anyway.
  }
  std::set<std::string_view> names;
  if (effects.number_or("masterFXSwitch", 1) == 0) return names;
  for (const Descriptor& effect : effects.items) {
    const auto* found =
        std::ranges::find_if(kEffects, [&](const Named& kind) { return effect.key.starts_with(kind.first); });
    if (shows(effect)) names.insert(found == kEffects.end() ? "unknown" : found->second);
  }
  return names;
}

bool has_blend_if(const Record& record) {
  for (Cursor ranges(record.blend_ranges); ranges.left() >= 4;) {
    if (ranges.u32() != 0xFFFF) return true;
  }
  return false;
}

/// In these modes Fill weakens the colour before it is blended, where Opacity weakens the result.
bool fills_specially(LayerBlend blend) {
  using enum LayerBlend;
  constexpr std::array kModes{kColourBurn, kLinearBurn,  kColourDodge, kAdd,
                              kVividLight, kLinearLight, kHardMix,     kDifference};
  return std::ranges::contains(kModes, blend);
}

std::vector<std::string_view> blending_options(const Record& record, bool is_clipping_base) {
  const LayerBlend blend = blend_of(record).value_or(LayerBlend::kNormal);
  const bool is_thinned = record.fill_opacity() < 255;
  const bool shows_through = is_thinned || blend != LayerBlend::kNormal;
  const Blocks& blocks = record.blocks;
  std::vector<std::string_view> options;
  if (has_blend_if(record)) options.emplace_back("Blend If");
  if (blocks.byte("knko", 0) != 0 && (shows_through || record.role == Role::kGroupTop))
    options.emplace_back("Knockout");
  if (!blocks.find("brst").value_or(ByteView()).empty()) options.emplace_back("channels that are switched off");
  if (blocks.byte("clbl", 1) == 0 && is_clipping_base && shows_through) {
    options.emplace_back("Blend Clipped Layers as Group switched off");
  }
  if (fills_specially(blend) && blocks.byte("tsly", 1) == 0)
    options.emplace_back("Transparency Shapes Layer switched off");
  return options;
}

/// Whether what is under it shows through anywhere but along its edges.
bool is_translucent(const Layer& layer) {
  const auto has_soft_area = [](const Mask& alpha) {
    Mask soft;
    cv::erode((alpha > 0) & (alpha < 255), soft, cv::Mat(), {-1, -1}, 2);
    return cv::countNonZero(soft) > 0;
  };
  return layer.blend != LayerBlend::kNormal || layer.opacity < 1 ||
         (!layer.cel.empty() && has_soft_area(image::alpha_of(layer.cel.pixels))) ||
         (layer.mask && !layer.mask->values.empty() && has_soft_area(layer.mask->values));
}

/// The space that the file blends in, if it is far from sRGB.
std::string_view blending_space(const Header& header) {
  if (header.bits == 32) return "linear light";
  if (header.mode == Mode::kLab) return "Lab";
  return header.mode == Mode::kCmyk ? "CMYK" : "";
}

}  // namespace

std::optional<LayerBlend> blend_of(const Record& record) {
  // In the order of LayerBlend.
  constexpr std::array kKeys{"norm", "dark", "mul ", "idiv", "lbrn", "dkCl", "lite", "scrn", "div ",
                             "lddg", "lgCl", "over", "sLit", "hLit", "vLit", "lLit", "pLit", "hMix",
                             "diff", "smud", "fsub", "fdiv", "hue ", "sat ", "colr", "lum "};
  static_assert(kKeys.size() == static_cast<std::size_t>(LayerBlend::kLuminosity) + 1);
  if (record.blend == "mron") return LayerBlend::kNormal;  // ImageMagick 6 spells it backwards.
  const auto* found = std::ranges::find(kKeys, record.blend);
  if (found == kKeys.end()) return std::nullopt;
  return static_cast<LayerBlend>(found - kKeys.begin());
}

bool is_adjustment(const Record& record) {
  return !adjustment_of(record).empty();
}

std::vector<std::string> unhonoured(const Record& record, const Layer& layer, const Header& header,
                                    const Circumstances& circumstances) {
  std::vector<std::string> warnings;
  if (record.opacity == 0) return warnings;
  if (is_adjustment(record)) {
    if (!record.visible || record.fill_opacity() == 0) return warnings;
    return {
        fmt::format("is an adjustment layer ({}), which is left out; merge it down to keep it", adjustment_of(record))};
  }
  if (const auto effects = effects_of(record); !effects.empty()) {
    warnings.push_back(fmt::format("has layer effects ({}), which are left out; rasterise its layer style to keep them",
                                   fmt::join(effects, ", ")));
  }
  if (const auto options = blending_options(record, circumstances.is_clipping_base); !options.empty()) {
    warnings.push_back(fmt::format("has blending options ({}), which are ignored; merge it down to keep them",
                                   fmt::join(options, ", ")));
  }
  const std::optional<LayerBlend> blend = blend_of(record);
  if (!blend && record.blend != "pass") {
    warnings.push_back(fmt::format("has {}, and is used as a normal layer; merge it down to keep it",
                                   record.blend == "diss" ? "the blend mode Dissolve" : "an unknown blend mode"));
  }
  if (blend && fills_specially(*blend) && record.fill_opacity() % 255 != 0) {
    warnings.emplace_back(
        "has a Fill that is used as Opacity, which differs in its blend mode; merge it down to keep it");
  }
  if (const std::string_view space = blending_space(header);
      !space.empty() && circumstances.lies_on_paint && is_translucent(layer)) {
    warnings.push_back(
        fmt::format("is blended in sRGB and not in {}, so its colours may shift; merge it down to keep them", space));
  }
  return warnings;
}

}  // namespace pegbar::formats::psd
