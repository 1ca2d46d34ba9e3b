#include "motion/acting/mouth.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/rotation.hpp"
#include "core/words.hpp"
#include "motion/acting/body_parts.hpp"
#include "rig/deform.hpp"

namespace pegbar::motion {
namespace {

/// A jaw or a morph takes twice this many seconds from one shape to the next.
constexpr double kLipLag = 0.03;

// The tables have the shapes in their order: A, B, C, D, E, F, G, H, X.
constexpr std::array<float, kVisemes> kJawOpening{0, 0.2F, 0.55F, 1, 0.5F, 0.25F, 0.12F, 0.6F, 0};

/// For each shape, those that may stand in for it, from the likest.
constexpr std::array<std::string_view, kVisemes> kStandIns{"AX",     "BGCEFHD", "CHEDBF", "DCHEFB", "EFCHDB",
                                                           "FEBCHD", "GBFCEHD", "HCDEBF", "XA"};

/// What charts of sounds call each, beside Preston Blair's names.
constexpr std::array<std::string_view, kVisemes> kSoundNames{" m b p pp bmp pbm ",
                                                             " i ee ih s ss cdg teeth ",
                                                             " eh ",
                                                             " a aa ah open mouthopen talk talking wide ",
                                                             " oh ",
                                                             " oo ou w woo uw ",
                                                             " f v ff ",
                                                             " th ",
                                                             " x sil silence closed shut neutral "};

/// Apple's names for the shapes of a face, which are also Live Link's. Each is a left and a right if it has sides.
struct FaceShape {
  std::string_view name;
  std::array<float, kVisemes> weights;
};

constexpr std::array<FaceShape, 8> kFaceShapes{{
    {"jawopen", {0, 0.1F, 0.35F, 0.65F, 0.32F, 0.12F, 0.08F, 0.38F, 0}},
    {"mouthpress", {0.5F, 0, 0, 0, 0, 0, 0, 0, 0}},
    {"mouthstretch", {0, 0.3F, 0.25F, 0.1F, 0, 0, 0, 0.1F, 0}},
    {"mouthlowerdown", {0, 0.35F, 0.25F, 0.2F, 0, 0, 0, 0.2F, 0}},
    {"mouthupperup", {0, 0.25F, 0.15F, 0.15F, 0, 0, 0.35F, 0.15F, 0}},
    {"mouthfunnel", {0, 0, 0, 0, 0.55F, 0.45F, 0, 0, 0}},
    {"mouthpucker", {0, 0, 0, 0, 0.2F, 0.75F, 0, 0, 0}},
    {"mouthrolllower", {0.15F, 0, 0, 0, 0, 0, 0.7F, 0, 0}},
}};

/// Without the words that only say that it is a mouth.
std::string shape_key(std::string_view name) {
  std::string key;
  for (const std::string& word : words_of(name)) {
    if (!among(word, " mouth lips viseme vis v vrc fcl mth ") || word == name_key(name)) key += word;
  }
  return key;
}

/// For each shape, the one of these names that is it, or kNone. A chart that has B, C and D is lettered, and any other
/// is named by sounds.
std::array<int, kVisemes> shapes_among(const std::vector<std::string>& names) {
  const std::vector<std::string> keys = mapped(names, shape_key);
  const bool lettered = std::ranges::all_of(std::array{"b", "c", "d"},
                                            [&](const char* letter) { return std::ranges::contains(keys, letter); });
  std::array<int, kVisemes> found{};
  found.fill(kNone);
  for (int index = count(keys) - 1; index >= 0; --index) {
    std::optional<Viseme> shape = viseme_named(keys[index], !lettered);
    for (int sound = 0; sound < kVisemes && !shape; ++sound) {
      if (!keys[index].empty() && among(keys[index], kSoundNames[sound])) shape = static_cast<Viseme>(sound);
    }
    if (shape) found[static_cast<int>(*shape)] = index;
  }
  return found;
}

int stand_in_for(int shape, const std::array<int, kVisemes>& found) {
  for (const char letter : kStandIns[shape]) {
    if (const int other = found[kVisemeLetters.find(letter)]; other != kNone) return other;
  }
  return kNone;
}

int place_among(const std::vector<std::string>& names, const std::string& name, std::string_view kind) {
  const auto found = std::ranges::find(names, name_key(name), name_key);
  if (found != names.end()) return static_cast<int>(found - names.begin());
  throw InputError("its mouth names the {} '{}', and it has only: {}", kind, name, fmt::join(names, ", "));
}

std::vector<std::string> morph_names(const Part& part) {
  const std::vector<Mesh>& meshes = part.alternates[part.shown].meshes;
  return meshes.empty() ? std::vector<std::string>() : mapped(meshes.front().morphs, &MorphTarget::name);
}

/// For each shape, the weights of those morph targets whose names say that they make it.
std::map<Viseme, std::map<std::string, float>> morphs_by_name(const std::vector<std::string>& names) {
  std::map<Viseme, std::map<std::string, float>> morphs;
  const std::array<int, kVisemes> found = shapes_among(names);
  const bool has_face =
      std::ranges::contains(names, "jawopen", name_key) && found[static_cast<int>(Viseme::kRound)] == kNone;
  for (int shape = 0; shape + 1 < kVisemes; ++shape) {
    std::map<std::string, float>& weights = morphs[static_cast<Viseme>(shape)];
    if (const int target = stand_in_for(shape, found); target != kNone && !has_face) {
      const auto own = std::ranges::find(found, target) - found.begin();
      weights[names[target]] = kJawOpening[own] > kJawOpening[shape] ? kJawOpening[shape] / kJawOpening[own] : 1;
    }
    for (const std::string& name : has_face ? names : std::vector<std::string>()) {
      const auto* const face = std::ranges::find_if(
          kFaceShapes, [&](const FaceShape& known) { return name_key(name).starts_with(known.name); });
      if (face != kFaceShapes.end()) weights[name] = face->weights[shape];
    }
  }
  return morphs;
}

/// The box round what follows a joint most, from that joint, at rest.
Box3 flesh_on(const Character& character, int joint, const std::vector<Affine>& world) {
  const rig::Pose rest = rig::rest_pose(character);
  Box3 flesh(Vec3::Zero());
  for (int index = 0; index < count(character.parts); ++index) {
    const Part& part = character.parts[index];
    for (const Mesh& mesh : part.alternates[part.shown].meshes) {
      const std::vector<Vec3> points = rig::deform(character, part, mesh, rest.parts[index], world).points;
      for (int vertex = 0; vertex < count(points); ++vertex) {
        if (rig::chief_joint(character, part, mesh, vertex) == joint)
          flesh.extend(points[vertex] - world[joint].translation());
      }
    }
  }
  return flesh;
}

}  // namespace

Mouth::Mouth(const Character& character, const MouthPlan& plan) : character_(&character) {
  const bool names_a_chart = !plan.part.empty() || !plan.drawings.empty();
  const bool names_any = names_a_chart || !plan.morphs.empty() || !plan.jaw.empty();
  if (names_a_chart || !names_any) find_chart(plan);
  if (!plan.morphs.empty() || (!names_any && !can_move())) find_morphs(plan);
  if (!plan.jaw.empty() || (!names_any && !can_move())) find_jaw(plan);
}

void Mouth::find_chart(const MouthPlan& plan) {
  const std::vector<Part>& parts = character_->parts;
  const auto is_chart = [](const Part& part) {
    const auto is_mouth = [](const std::string& word) { return among(word, " mouth lips beak muzzle "); };
    return part.alternates.size() > 1 && std::ranges::any_of(words_of(part.name), is_mouth);
  };
  const int index = plan.part.empty() ? static_cast<int>(std::ranges::find_if(parts, is_chart) - parts.begin())
                                      : place_among(mapped(parts, &Part::name), plan.part, "part");
  if (index == count(parts)) {
    if (plan.drawings.empty()) return;
    throw InputError(R"(it has no part named mouth with other drawings; give its mouth a "part")");
  }
  const std::vector<std::string> names = mapped(parts[index].alternates, &Alternate::name);
  std::array<int, kVisemes> found = shapes_among(names);
  for (const auto& [shape, name] : plan.drawings) found[static_cast<int>(shape)] = place_among(names, name, "drawing");
  const int own = parts[index].shown;
  if (stand_in_for(static_cast<int>(Viseme::kWide), found) == kNone) {
    // With only a drawing that is shut, its own must be the open one.
    if (stand_in_for(static_cast<int>(Viseme::kRest), found) != kNone) {
      found[static_cast<int>(Viseme::kWide)] = own;
    } else if (plan.part.empty()) {
      return;
    } else {
      throw InputError(R"(no drawing of '{}' is named for a mouth's shape; list its "drawings" from: {})", plan.part,
                       fmt::join(names, ", "));
    }
  }
  // Its own drawing rests better than pressed lips do.
  int& at_rest = found[static_cast<int>(Viseme::kRest)];
  if (at_rest == kNone && !std::ranges::contains(found, own)) at_rest = own;
  chart_part_ = index;
  for (int shape = 0; shape < kVisemes; ++shape) {
    const int drawing = stand_in_for(shape, found);
    chart_[shape] = drawing == kNone ? own : drawing;
  }
}

void Mouth::find_morphs(const MouthPlan& plan) {
  std::vector<std::string> all;
  for (int part = 0; part < count(character_->parts); ++part) {
    const std::vector<std::string> names = morph_names(character_->parts[part]);
    all.append_range(names);
    const auto shapes = plan.morphs.empty() ? morphs_by_name(names) : plan.morphs;
    for (int target = 0; target < count(names); ++target) {
      Morph morph{part, target, Shares::Zero()};
      for (const auto& [shape, weights] : shapes) {
        for (const auto& [name, weight] : weights) {
          if (name_key(name) == name_key(names[target])) morph.weights[static_cast<int>(shape)] = weight;
        }
      }
      if (!morph.weights.isZero()) morphs_.push_back(morph);
    }
  }
  for (const auto& [shape, weights] : plan.morphs) {
    for (const auto& [name, weight] : weights) place_among(all, name, "morph target");
  }
}

void Mouth::find_jaw(const MouthPlan& plan) {
  const std::vector<Joint>& joints = character_->joints;
  const auto is_jaw = [](const Joint& joint) {
    const std::vector<std::string> words = words_of(joint.name);
    return std::ranges::contains(words, "jaw") && !std::ranges::contains(words, "upper");
  };
  jaw_ = joint_named(*character_, plan.jaw.empty() ? "jaw" : plan.jaw);
  if (jaw_ == kNone && !plan.jaw.empty())
    throw InputError("its mouth names the jaw '{}', and it has only: {}", plan.jaw, joint_names(*character_));
  if (const auto like = std::ranges::find_if(joints, is_jaw); jaw_ == kNone && like != joints.end())
    jaw_ = static_cast<int>(like - joints.begin());
  if (jaw_ == kNone) return;
  const std::vector<Affine> world = rig::world_transforms(*character_, rig::rest_pose(*character_));
  const Eigen::Matrix3f to_parent = joints[jaw_].parent == kNone
                                        ? Eigen::Matrix3f::Identity()
                                        : Eigen::Matrix3f(world[joints[jaw_].parent].linear().inverse());
  Vec3 axis = Vec3::UnitX();
  if (character_->puppet) {
    // One that is seen from the side swings on its pin, and one that is seen from the front drops.
    const Box3 flesh = flesh_on(*character_, jaw_, world);
    const bool swings = std::abs(std::sin(radians(character_->puppet->yaw))) > 0.3F;
    axis = swings ? Vec3(0, 0, -std::copysign(1.0F, flesh.center().x())) : Vec3::Zero();
    if (!swings) jaw_drop_ = to_parent * Vec3(0, -radians(plan.jaw_angle) * flesh.sizes().x() / 2, 0);
  }
  jaw_turn_ = std::copysign(1.0F, to_parent.determinant()) * radians(plan.jaw_angle) * (to_parent * axis).normalized();
}

void Mouth::speak(const MouthCues& cues, double seconds, rig::Pose& pose) const {
  const auto after = [&](double time) { return std::ranges::upper_bound(cues, time, {}, &MouthCue::seconds); };
  if (chart_part_ != kNone) {
    const Viseme shape = after(seconds) == cues.begin() ? Viseme::kRest : after(seconds)[-1].shape;
    int& shown = pose.parts[chart_part_].shown;
    // In silence, a clip may have it smile.
    if (shape != Viseme::kRest || shown == character_->parts[chart_part_].shown)
      shown = chart_[static_cast<int>(shape)];
  }
  Shares shares = Shares::Zero();
  double from = seconds - kLipLag;
  for (auto next = after(from); from < seconds + kLipLag; ++next) {
    const double to = next == cues.end() ? seconds + kLipLag : std::min(next->seconds, seconds + kLipLag);
    shares[static_cast<int>(next == cues.begin() ? Viseme::kRest : next[-1].shape)] +=
        static_cast<float>((to - from) / (2 * kLipLag));
    from = to;
    if (next == cues.end()) break;
  }
  for (const Morph& morph : morphs_) {
    std::vector<float>& weights = pose.parts[morph.part].morph_weights;
    if (morph.target < count(weights)) weights[morph.target] += morph.weights.dot(shares);
  }
  if (jaw_ == kNone) return;
  const float opening = Shares(kJawOpening.data()).dot(shares);
  pose.joints[jaw_].rotation = rotation_by(opening * jaw_turn_) * pose.joints[jaw_].rotation;
  pose.joints[jaw_].translation += opening * jaw_drop_;
}

void add_line(const MouthCues& line, double start, MouthCues& all) {
  const auto first = std::ranges::find_if(line, [](const MouthCue& cue) { return cue.shape != Viseme::kRest; });
  if (first == line.end()) return;
  std::erase_if(all, [&](const MouthCue& cue) { return cue.seconds >= start + first->seconds; });
  for (const MouthCue& cue : std::span(first, line.end())) all.push_back({start + cue.seconds, cue.shape});
}

}  // namespace pegbar::motion
