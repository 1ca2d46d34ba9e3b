#include "ops/springs.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"
#include "motion/spring/example.hpp"
#include "motion/spring/follow_through.hpp"
#include "motion/spring/squash.hpp"
#include "ops/character_file.hpp"

namespace pegbar::ops {
namespace {

void check_amount(float amount, std::string_view what) {
  if (std::isnan(amount) || amount < 0 || amount > limits::kSpringAmount) {
    throw InputError("the amount of {} is {}; give one from 0 to {}", what, amount, limits::kSpringAmount);
  }
}

std::string spring_heading(std::string_view more) {
  return fmt::format("  {:<20} {:>9} {:>10} {:>10} {:>10} {:>10} {:>6} {:>8}{}\n", "bone", "m (kg)", "k (N/m)",
                     "b (N s/m)", "k/m (1/s2)", "b/m (1/s)", "Hz", "damping", more);
}

std::string spring_row(const std::string& name, const motion::BoneSpring& bone, std::string_view more) {
  const auto [frequency, damping] = bone.spring;
  const double k = frequency * frequency;
  const double b = 2 * damping * frequency;
  return fmt::format("  {:<20} {:>9.4g} {:>10.5g} {:>10.4g} {:>10.5g} {:>10.4g} {:>6.2f} {:>8.3f}{}\n",
                     name.empty() ? "(no name)" : name, bone.mass, k * bone.mass, b * bone.mass, k, b,
                     frequency / (2 * kPi), damping, more);
}

std::string fit_report(const std::filesystem::path& file, const std::vector<motion::ExampleSpring>& example,
                       const motion::Body& body, const std::vector<motion::BoneSpring>& springs) {
  std::string text = fmt::format("springs fitted to {}\n", file.filename().string()) +
                     spring_heading(fmt::format(" {:>7} {:>8} {:>6}", "drive", "stretch", "R2"));
  for (const motion::ExampleSpring& one : example) {
    text += spring_row(one.name, one.found,
                       fmt::format(" {:>7.3g} {:>7.1f}% {:>6.3f}", one.drive, 100 * one.strain, one.explained));
  }
  if (std::ranges::all_of(example, [](const motion::ExampleSpring& one) { return one.explained < motion::kPoorFit; })) {
    text += "  The fit is poor, so only the depth of the cartoon's squash is taken.\n";
  }
  text += "springs given to the character\n" + spring_heading("");
  for (const int joint : body.order) {
    if (motion::is_springy(body, joint)) text += spring_row(body.bones[joint].name, springs[joint], "");
  }
  return text;
}

}  // namespace

std::string apply_springs(const Character& character, const motion::Body& body, motion::Take& take,
                          const SpringOptions& options) {
  const bool imitates = !options.squash_like.empty();
  const float squash = options.squash.value_or(imitates ? 1 : 0);
  check_amount(squash, "squash");
  check_amount(options.follow_through, "follow-through");
  const std::vector<motion::LooseChain> chains = motion::loose_chains(body, take, options.loose);
  const bool swings = options.follow_through > 0 && !chains.empty();
  if ((squash == 0 && !imitates && !swings) || body.hips == kNone || body.height <= 0 || take.frames.empty()) return {};

  const std::vector<motion::Flesh> flesh = motion::weigh_flesh(character, body);
  std::vector<motion::BoneSpring> springs = motion::bone_springs(body, flesh);
  std::string report;
  if (imitates) {
    const Character cartoon = read_character(options.squash_like);
    const auto example = concerning(options.squash_like, [&] { return motion::fit_example(cartoon); });
    motion::imitate(example, body, springs);
    report = fit_report(options.squash_like, example, body, springs);
  }
  if (squash > 0) motion::squash(character, body, springs, squash, take);
  if (swings) motion::follow_through(body, flesh, chains, options.follow_through, take);
  return report;
}

}  // namespace pegbar::ops
