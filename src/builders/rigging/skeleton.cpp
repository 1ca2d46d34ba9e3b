#include "builders/rigging/skeleton.hpp"

#include <limits>
#include <queue>

#include <fmt/core.h>

#include "builders/rigging/marked_line.hpp"

namespace pegbar::builders {
namespace {

using geometry::nearest_vertex;
using geometry::Surface;

constexpr int kSpineBones = 3;
constexpr int kMostSpineBones = 8;  // For a snake.
constexpr int kMostBonesInPart = 5;
constexpr float kBoneSlenderness = 1.3F;  // The shortest bone worth having, in thicknesses of its part.

/// Distance from the hinge, measured along the surface so that it follows a curled tail.
std::vector<float> distances_from(const Surface& surface, const Hinge& hinge) {
  const std::vector<std::vector<int>> neighbours = geometry::vertex_neighbours(surface);
  const float near = (surface.points[nearest_vertex(surface, hinge.point)] - hinge.point).norm() + 1.5F * hinge.radius;
  constexpr float kUnreached = std::numeric_limits<float>::max();
  std::vector<float> distances(surface.points.size(), kUnreached);
  std::priority_queue<std::pair<float, int>> queue;
  const auto direct = [&](int vertex) { return (surface.points[vertex] - hinge.point).norm(); };
  for (int vertex = 0; vertex < count(distances); ++vertex) {
    if (direct(vertex) <= near * 1.001F) queue.emplace(-direct(vertex), vertex);
  }
  for (; !queue.empty();) {
    const auto [nearness, vertex] = queue.top();
    queue.pop();
    if (distances[vertex] != kUnreached) continue;
    distances[vertex] = -nearness;
    for (const int other : neighbours[vertex]) {
      if (distances[other] == kUnreached)
        queue.emplace(nearness - (surface.points[other] - surface.points[vertex]).norm(), other);
    }
  }
  for (int vertex = 0; vertex < count(distances); ++vertex) {
    if (distances[vertex] == kUnreached) distances[vertex] = direct(vertex);
  }
  // Paths along edges zigzag.
  for (int round = 0; round < 4; ++round) {
    for (int vertex = 0; vertex < count(distances); ++vertex) {
      for (const int other : neighbours[vertex]) distances[vertex] += distances[other];
      distances[vertex] /= static_cast<float>(neighbours[vertex].size() + 1);
    }
  }
  return distances;
}

/// The middle of the vertices whose progress is about `wanted`.
Vec3 middle_at(const Surface& surface, const std::vector<float>& progress, float wanted) {
  Vec3 sum = Vec3::Zero();
  float total = 0;
  for (int vertex = 0; vertex < count(progress); ++vertex) {
    const float weight = 1 / square(square(1 + square((progress[vertex] - wanted) / 0.15F)));
    sum += weight * surface.points[vertex];
    total += weight;
  }
  return sum / total;
}

/// `arm2.L` ends in `hand2.L`, and `foreleg.R` in `forefoot.R`. Any other name stays.
std::string extremity_of(std::string name) {
  for (const auto& [limb, end] : {std::pair("arm", "hand"), {"leg", "foot"}}) {
    if (const std::size_t place = name.find(limb); place != std::string::npos) return name.replace(place, 3, end);
  }
  return name;
}

/// Where a value lies among rising stops: 0 at the first, 1 at the second, and on in proportion past the last.
float place_among(const std::vector<float>& stops, float value) {
  const auto next = std::upper_bound(stops.begin() + 1, stops.end() - 1, value);
  return static_cast<float>(next - stops.begin() - 1) + (value - next[-1]) / std::max(*next - next[-1], 1e-6F);
}

class SkeletonGrower {
 public:
  SkeletonGrower(const Figure& figure, const std::vector<Surface>& surfaces) : figure_(figure), surfaces_(surfaces) {}

  Skeleton grow(const Vec3& origin) {
    skeleton_.chains.resize(surfaces_.size());
    add_bone("root", kNone, origin, kNone);
    for (const int part : figure_.top_down()) {
      if (figure_.parts[part].is_worn()) continue;
      figure_.parts[part].parent == kNone ? grow_spine(part) : grow_limb(part);
    }
    return std::move(skeleton_);
  }

 private:
  /// A made-up name gives way to any part that has it.
  int add_bone(const std::string& wanted, int parent, const Vec3& head, int owner) {
    const auto taken = [&](const std::string& name) {
      for (int part = 0; part < count(figure_.parts); ++part) {
        if (part != owner && figure_.parts[part].name == name) return true;
      }
      return std::any_of(skeleton_.bones.begin(), skeleton_.bones.end(), [&](auto& bone) { return bone.name == name; });
    };
    std::string name = wanted;
    for (int number = 1; taken(name); ++number) name = with_suffix(wanted, std::to_string(number));
    skeleton_.bones.push_back({name, parent, head});
    return count(skeleton_.bones) - 1;
  }

  [[nodiscard]] int room_for_bones(int part, float length) const {
    const float thickness = 4 * geometry::volume(surfaces_[part]) / geometry::area(surfaces_[part]);
    return static_cast<int>(length / (kBoneSlenderness * std::max(thickness, 0.01F * figure_.height)));
  }

  /// From where the hind limbs meet to where the head is carried.
  [[nodiscard]] std::pair<Vec3, Vec3> spine_ends(int trunk) const {
    const Box3 box = geometry::bounds(surfaces_[trunk]);
    std::vector<int> limbs = figure_.limbs_of(trunk);
    std::erase_if(limbs, [&](int limb) { return figure_.parts[limb].form == Form::kSheet; });
    const auto hinge = [&](int limb) { return figure_.parts[limb].hinge.point; };
    const auto headship = [&](int limb) {
      const FigurePart& part = figure_.parts[limb];
      const bool named = part.anatomy == Anatomy::kHead || part.anatomy == Anatomy::kNeck;
      return std::tuple(named, part.twin == kNone, hinge(limb).y() + hinge(limb).z() / 2);
    };
    Vec3 fore = box.center();
    const int longest = box.sizes().z() > 1.5F * box.sizes().y() ? 2 : 1;
    fore[longest] = box.max()[longest];
    const auto head =
        std::max_element(limbs.begin(), limbs.end(), [&](int a, int b) { return headship(a) < headship(b); });
    if (head != limbs.end() && figure_.parts[*head].twin == kNone && figure_.parts[*head].anatomy < Anatomy::kTail)
      fore = hinge(*head);

    const Vec3 opposite = box.center() + 0.7F * (box.center() - fore);
    const bool has_pairs =
        std::any_of(limbs.begin(), limbs.end(), [&](int limb) { return figure_.parts[limb].twin != kNone; });
    std::erase_if(limbs, [&](int limb) { return has_pairs && figure_.parts[limb].twin == kNone; });
    float farthest = 0;
    for (const int limb : limbs) farthest = std::max(farthest, (hinge(limb) - fore).norm());
    std::erase_if(limbs, [&](int limb) {
      return (hinge(limb) - fore).norm() < std::max(0.8F * farthest, (box.center() - fore).norm());
    });
    Vec3 aft = limbs.empty() ? opposite : Vec3::Zero();
    for (const int limb : limbs) aft += hinge(limb) / static_cast<float>(limbs.size());
    if ((fore - aft).norm() < 0.1F * box.sizes().norm()) fore = aft + Vec3(0, 0.3F * box.sizes().norm(), 0);
    return {aft, fore};
  }

  void grow_spine(int trunk) {
    const FigurePart& part = figure_.parts[trunk];
    Chain& chain = skeleton_.chains[trunk];
    auto [aft, fore] = spine_ends(trunk);
    if (!part.hints.joint.empty()) aft = part.hinge.point;
    if (!part.hints.tip.empty()) fore = marked_point(figure_, part, part.hints.tip, fore);
    const int bones = part.anatomy == Anatomy::kHead
                          ? 1
                          : std::clamp(room_for_bones(trunk, (fore - aft).norm()), kSpineBones, kMostSpineBones);
    const Vec3 stride = (fore - aft) / static_cast<float>(bones);
    for (const Vec3& point : surfaces_[trunk].points) {
      chain.progress.push_back((point - aft).dot(stride) / std::max(stride.squaredNorm(), 1e-6F));
    }
    for (int k = 0; k < bones; ++k) {
      std::string name = k == 0 ? "hips" : "spine";
      if (k + 1 == bones) name = k == 0 ? part.name : "chest";
      chain.bones.push_back(add_bone(name, k == 0 ? 0 : chain.bones.back(), aft + k * stride, trunk));
    }
    if (figure_.limbs_of(trunk).empty()) add_bone(with_suffix(part.name, "tip"), chain.bones.back(), fore, kNone);
  }

  /// One bone for a link of a jointed limb. An arm or a leg in one piece gets an elbow or a knee; a tail gets more.
  [[nodiscard]] int bones_for(int index, float length) const {
    using enum Anatomy;
    const FigurePart& part = figure_.parts[index];
    const FigurePart& parent = figure_.parts[part.parent];
    if (part.form == Form::kSheet) return 3;
    const int room = std::clamp(room_for_bones(index, length), 1, kMostBonesInPart);
    const std::vector<int> limbs = figure_.limbs_of(index);
    const bool first_link =
        parent.parent == kNone || figure_.limbs_of(part.parent).size() > 1 || parent.anatomy == kHead;
    if (!first_link || length < 0.12F * figure_.height || part.anatomy == kHead || part.anatomy == kHand ||
        part.anatomy == kFoot)
      return 1;
    if (part.anatomy == kTail) return limbs.empty() ? std::max(room, 2) : 1;
    const auto is_end = [&](int limb) {
      return figure_.parts[limb].anatomy == kHand || figure_.parts[limb].anatomy == kFoot;
    };
    if (!std::all_of(limbs.begin(), limbs.end(), is_end)) return 1;
    return part.twin != kNone || part.anatomy != kUnknown ? std::min(room, 2) : room;
  }

  void grow_limb(int index) {
    const FigurePart& part = figure_.parts[index];
    const Surface& surface = surfaces_[index];
    const Chain& above = skeleton_.chains[part.parent];
    Chain& chain = skeleton_.chains[index];
    const auto place =
        static_cast<int>(std::floor(above.progress[nearest_vertex(surfaces_[part.parent], part.hinge.point)]));
    chain.carrier = above.bones[std::clamp(place, 0, count(above.bones) - 1)];

    chain.progress = distances_from(surface, part.hinge);
    const std::vector<int> limbs = figure_.limbs_of(index);
    float length = *std::max_element(chain.progress.begin(), chain.progress.end());
    if (limbs.size() == 1) length = chain.progress[nearest_vertex(surface, figure_.parts[limbs.front()].hinge.point)];
    const std::vector<LineStation> bends = marked_bends(index, chain.progress, length);
    const int bones = bends.empty() ? bones_for(index, length) : count(bends) + 1;
    std::vector<float> stops{0};
    for (int k = 1; k <= bones; ++k) {
      stops.push_back(k <= count(bends) ? bends[k - 1].distance
                                        : length * static_cast<float>(k) / static_cast<float>(bones));
    }
    for (float& progress : chain.progress) progress = place_among(stops, progress);
    chain.creases = bones == 2 || (!bends.empty() && part.anatomy >= Anatomy::kArm);

    chain.bones.push_back(add_bone(part.name, chain.carrier, part.hinge.point, index));
    std::string end_name = part.name;
    for (int k = 1; k < bones; ++k) {
      const Vec3 head = bends.empty() ? middle_at(surface, chain.progress, static_cast<float>(k)) : bends[k - 1].point;
      const std::string name = bend_name(part.name, k, count(bends));
      if (name == extremity_of(part.name)) end_name = name;
      chain.bones.push_back(add_bone(name, chain.bones.back(), head, kNone));
    }
    if (limbs.empty()) {
      const Vec3 tip = middle_at(surface, chain.progress, static_cast<float>(bones));
      add_bone(with_suffix(end_name, "tip"), chain.bones.back(),
               part.hints.tip.empty() ? tip : marked_point(figure_, part, part.hints.tip, tip), kNone);
    }
  }

  /// Each is moved along far enough to leave its bone some of the surface.
  [[nodiscard]] std::vector<LineStation> marked_bends(int index, const std::vector<float>& distances,
                                                      float length) const {
    const FigurePart& part = figure_.parts[index];
    const float shortest = 0.2F * length / static_cast<float>(part.hints.bends.size() + 1);
    std::vector<LineStation> bends;
    for (const Marks& marks : part.hints.bends) {
      LineStation bend = marked_station(figure_, part, marks, surfaces_[index], distances);
      const float last = length - shortest * static_cast<float>(part.hints.bends.size() - bends.size());
      bend.distance = std::min(std::max(bend.distance, (bends.empty() ? 0 : bends.back().distance) + shortest), last);
      bends.push_back(bend);
    }
    return bends;
  }

  const Figure& figure_;
  const std::vector<Surface>& surfaces_;
  Skeleton skeleton_;
};

}  // namespace

std::string with_suffix(const std::string& name, const std::string& suffix) {
  const bool sided = name.size() > 2 && std::string_view("._- ").contains(name[name.size() - 2]) &&
                     std::string_view("LRlr").contains(name.back());
  const std::size_t place = name.size() - (sided ? 2 : 0);
  return fmt::format("{}_{}{}", name.substr(0, place), suffix, name.substr(place));
}

std::string bend_name(const std::string& part, int bend, int marked) {
  const std::string end = bend == 2 && marked == 2 ? extremity_of(part) : part;
  return end == part ? with_suffix(part, std::to_string(bend + 1)) : end;
}

Skeleton grow_skeleton(const Figure& figure, const std::vector<Surface>& surfaces, const Vec3& origin) {
  return SkeletonGrower(figure, surfaces).grow(origin);
}

}  // namespace pegbar::builders
