#include "motion/body/role.hpp"

#include <algorithm>
#include <array>

#include "core/words.hpp"

namespace pegbar::motion {
namespace {

/// Words that some rigs join their side to, as in `lthigh`.
constexpr std::string_view kSidedWords =
    " hip hipjoint thigh femur knee tibia shin leg ankle foot toe toes heel clavicle collar shoulder shldr humerus arm"
    " elbow radius forearm wrist hand thumb fingers eye ";

/// The name's words without a namespace, and each two in a row joined, so that `fore_arm` holds `forearm`.
std::vector<std::string> terms_of(std::string_view name) {
  std::vector<std::string> terms;
  for (const std::string& word : words_of(name.substr(name.find_last_of(":|") + 1))) {
    const bool sided = side_of(word.substr(0, 1)) != 0 && among(word.substr(1), kSidedWords);
    const std::size_t cut = word.starts_with("left") ? 4 : static_cast<std::size_t>(sided);
    const std::size_t side_letters = word.starts_with("right") ? 5 : cut;
    if (side_letters > 0) terms.push_back(word.substr(0, side_letters));
    if (side_letters < word.size()) terms.push_back(word.substr(side_letters));
  }
  const std::size_t words = terms.size();
  for (std::size_t k = 1; k < words; ++k) terms.push_back(terms[k - 1] + terms[k]);
  return terms;
}

bool mentions(const std::vector<std::string>& terms, std::string_view list) {
  return std::ranges::any_of(terms, [list](const std::string& term) { return among(term, list); });
}

Role role_of(const std::vector<std::string>& terms, Side side) {
  // The more particular come first, so that `LeftHandThumb` is a finger and `head_hair` is hair.
  static constexpr std::array<std::pair<Role, std::string_view>, 19> kTerms{{
      {Role::kHair, " hair ponytail pigtail braid bangs fringe beard mane plume tassel topknot tuft "},
      {Role::kCloth, " cape cloak mantle skirt scarf cloth coattail ribbon "},
      {Role::kEar, " ear antenna antennae feeler "},
      {Role::kTail, " tail "},
      {Role::kToe, " toe toes ball footindex "},
      {Role::kFinger, " finger fingers thumb index pinky handmiddle handring metacarpal "},
      {Role::kHand, " hand wrist palm fist glove "},
      {Role::kFoot, " foot ankle heel paw hoof shoe boot "},
      {Role::kForearm, " forearm lowerarm lowarm armlower elbow radius "},
      {Role::kCollar, " collar clavicle scapula "},
      {Role::kUpperArm, " arm upperarm uparm shoulder shldr humerus wing "},
      {Role::kPelvis, " hipjoint buttock "},
      {Role::kThigh, " thigh upleg upperleg legupper femur "},
      {Role::kShin, " shin calf knee tibia leg lowerleg lowleg foreleg hindleg "},
      {Role::kNeck, " neck upperneck lowerneck "},
      {Role::kHead, " head skull "},
      {Role::kHips, " hip hips pelvis "},
      {Role::kSpine, " spine chest thorax torso abdomen waist lowerback upperback "},
      {Role::kFinger, " ring little "},
  }};
  for (const auto& [role, list] : kTerms) {
    if (!mentions(terms, list)) continue;
    if (role != Role::kHips || side == Side::kMiddle) return role;
    return mentions(terms, " pelvis ") ? Role::kPelvis : Role::kThigh;
  }
  return Role::kOther;
}

}  // namespace

Label label_named(std::string_view name) {
  const std::vector<std::string> terms = terms_of(name);
  int side = 0;
  for (const std::string& term : terms) side += side_of(term);
  Label label;
  label.side = static_cast<Side>(std::clamp(side, -1, 1));
  label.role = role_of(terms, label.side);
  return label;
}

Label label_named(std::string_view name, std::string_view child) {
  Label label = label_named(name);
  if (label_named(child).role == label.role && mentions(terms_of(name), " shoulder hip ")) {
    if (label.role == Role::kUpperArm) label.role = Role::kCollar;
    if (label.role == Role::kThigh) label.role = Role::kPelvis;
  }
  return label;
}

bool names_a_control(std::string_view name) {
  return mentions(terms_of(name), " ik pole target ctrl control mch camera light ");
}

bool names_a_fixture(std::string_view name) {
  return mentions(
      terms_of(name),
      " eye eyes lid eyelid brow eyebrow nose snout muzzle beak jaw tongue teeth lip mouth cheek chin forehead temple "
      "face horn"
      " antler tusk hat helmet breast belly weapon sword shield gun axe staff spear wand knife prop slot socket ");
}

std::string_view role_name(Role role) {
  static constexpr std::array<std::string_view, 19> kNames{
      "other",  "hips",  "spine", "neck", "head", "collar", "upper arm", "forearm", "hand", "finger",
      "pelvis", "thigh", "shin",  "foot", "toe",  "tail",   "ear",       "hair",    "cloth"};
  return kNames[static_cast<int>(role)];
}

}  // namespace pegbar::motion
