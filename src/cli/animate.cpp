#include "ops/animate.hpp"

#include <memory>

#include "cli/commands.hpp"
#include "cli/values.hpp"
#include "core/limits.hpp"
#include "ops/character_file.hpp"

namespace pegbar::cli {
namespace {

void add_spring_options(Command& command, ops::SpringOptions& springs) {
  const std::string amount = fmt::format("an amount from 0 to {}", limits::kSpringAmount);
  command.value("--squash", "AMOUNT", springs.squash, parse_amount, amount,
                "Squash and stretch; 1 is a lively cartoon (default 0)");
  command.text("--squash-like", "FILE", springs.squash_like,
               "Fit the springs to this cartoon, a .bvh or glTF that has stretch");
  command.value("--follow-through", "AMOUNT", springs.follow_through, parse_amount, amount,
                "How freely tails, ears, hair and capes swing (default 1)");
}

void check(const ops::AnimateRequest& request) {
  if (!ops::names_a_character(request.output)) {
    throw WrongCall("{}: the name must end in .glb, .gltf or .bvh", request.output.string());
  }
  if (request.clip && std::ranges::count(request.motions, false, ops::holds_keys) > 1) {
    throw WrongCall("--clip names one clip, so give one motion with it");
  }
  if (request.clip && request.clip->empty()) throw WrongCall("--clip: the name is empty");
}

}  // namespace

Command animate_command() {
  const auto request = std::make_shared<ops::AnimateRequest>();
  Command command("animate",
                  "Give a character the motion of a capture, another character, a cutout, a 2D track or keys");
  command.file("character", "CHARACTER", request->character, "A .glb, .gltf, .bvh, cutout or .puppet.json");
  command.files("motion", "MOTION", request->motions,
                "Each a .bvh, .glb, .gltf, cutout or 2D track in .json, or .clip.json");
  command.file("-o,--output", "OUT", request->output, "A .glb, .gltf or .bvh");
  command.text("--clip", "NAME", request->clip, "Which of the motion's clips to take, or what to call its only one");
  command.value("--yaw", "DEG", request->yaw, parse_degrees, "an angle in degrees",
                "Where the camera of a 2D track stands: 0 on +Z, 90 on +X");
  command.value("--arm-space", "DEG", request->arm_space, parse_arm_space, "an angle from 0 to 90 degrees",
                fmt::format("How far on average the arms may give way to the body (default {})", request->arm_space));
  command.flag("--loop", request->loop, true, "Cut it to a cycle, and close that");
  command.flag("--in-place", request->travel, ops::Travel::kInPlace, "Face forward, and take the travel out");
  command
      .flag("--root-motion", request->travel, ops::Travel::kRootMotion,
            "Face forward, and travel even if the motion is in place")
      .excludes = "--in-place";
  add_spring_options(command, request->springs);
  command.text("--hints", "FILE", request->hints, "Corrections (default: NAME.hints.json beside the character)");
  command.check = [request] { check(*request); };
  command.work = [request](const Progress& progress) {
    const ops::AnimateReport report = ops::animate_file(*request, progress);
    for (const std::string& warning : report.warnings) complain("warning: " + warning);
    print(report.fit);
  };
  return command;
}

}  // namespace pegbar::cli
