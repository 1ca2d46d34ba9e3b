#include "render/stage/collisions.hpp"

#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "render/posed.hpp"

namespace pegbar::render {
namespace {

/// Flesh may sink in by this share of the character's size, as a foot does into grass, and only be touching.
constexpr float kGive = 0.025F;

/// A flat part's mesh is larger than its paint, which holds about this share of the way from its middle.
constexpr float kPaintedShare = 0.6F;

/// A hand is round a prop for this many seconds before it has it, and after.
constexpr double kReachSeconds = 0.75;

constexpr int kFramesAtOnce = 64;

using Corners = std::array<Vec3, 3>;

Box3 box_round(const Corners& corners) {
  return Box3(corners[0]).extend(corners[1]).extend(corners[2]);
}

bool pierces(const Vec3& from, const Vec3& to, const Corners& triangle) {
  const auto side = [](const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
    return (b - a).cross(c - a).dot(d - a) > 0;
  };
  const auto& [a, b, c] = triangle;
  return side(a, b, c, from) != side(a, b, c, to) && side(from, to, a, b) == side(from, to, b, c) &&
         side(from, to, b, c) == side(from, to, c, a);
}

bool cross_each_other(const Corners& a, const Corners& b) {
  for (int k = 0; k < 3; ++k) {
    if (pierces(a[k], a[(k + 1) % 3], b) || pierces(b[k], b[(k + 1) % 3], a)) return true;
  }
  return false;
}

/// A character or a prop, in its own space.
struct Shape {
  Shape(const Performer& performer, double frame)
      : moment(performer.at(frame)), posed(posed_meshes(*performer.character, moment.pose)), box(bounds(posed)) {}

  motion::Moment moment;
  Posed posed;
  Box3 box;
};

/// The triangles that follow one joint, drawn in toward their middle.
struct Flesh {
  std::vector<Corners> triangles;
  Box3 box;
};

std::map<int, Flesh> flesh_of(const Character& character, const Shape& shape) {
  std::map<int, Flesh> by_joint;
  for (const PosedMesh& posed : shape.posed) {
    const std::vector<Vec3>& points = posed.vertices.points;
    for (const auto& [a, b, c] : posed.mesh->surface.triangles) {
      Flesh& flesh = by_joint[rig::chief_joint(character, character.parts[posed.part], *posed.mesh, a)];
      flesh.box.extend(box_round(flesh.triangles.emplace_back(Corners{points[a], points[b], points[c]})));
    }
  }
  const float give = kGive * shape.box.sizes().maxCoeff();
  for (auto& [joint, flesh] : by_joint) {
    const Vec3 middle = flesh.box.center();
    const Vec3 shrink =
        character.puppet ? Vec3::Constant(kPaintedShare) : Vec3((1 - 2 * give / flesh.box.sizes().array()).max(0.2F));
    for (Corners& corners : flesh.triangles) {
      for (Vec3& corner : corners) corner = middle + shrink.cwiseProduct(corner - middle);
    }
    flesh.box = {middle - shrink.cwiseProduct(flesh.box.sizes()) / 2,
                 middle + shrink.cwiseProduct(flesh.box.sizes()) / 2};
  }
  return by_joint;
}

/// A puppet's paint often hangs under the ground that it was drawn on.
Box3 above_its_ground(const Character& character, Box3 box) {
  if (character.puppet) box.min().y() = std::max(box.min().y(), kGive * box.sizes().y());
  return box;
}

/// Those of a prop that reach into a box, in the space of that box.
std::vector<Corners> triangles_within(const Shape& prop, const Affine& placement, const Box3& box) {
  std::vector<Corners> near;
  for (const PosedMesh& posed : prop.posed) {
    const std::vector<Vec3> points =
        mapped(posed.vertices.points, [&](const Vec3& point) -> Vec3 { return placement * point; });
    for (const auto& [a, b, c] : posed.mesh->surface.triangles) {
      const Corners corners{points[a], points[b], points[c]};
      if (box_round(corners).intersects(box)) near.push_back(corners);
    }
  }
  return near;
}

bool passes_through(const Flesh& flesh, const std::vector<Corners>& prop) {
  return std::ranges::any_of(prop, [&](const Corners& triangle) {
    const Box3 box = box_round(triangle);
    return box.intersects(flesh.box) && std::ranges::any_of(flesh.triangles, [&](const Corners& own) {
             return box.intersects(box_round(own)) && cross_each_other(own, triangle);
           });
  });
}

/// Whether one holds the other at about that frame.
bool is_handled(const Shot& shot, int held, int holder, int frame) {
  const std::vector<Hold>& holds = shot.characters[held].staging.holds;
  const double reach = kReachSeconds * shot.rate;
  for (int index = 0; index < count(holds); ++index) {
    const bool has_ended = index + 1 < count(holds) && frame > holds[index + 1].frame + reach;
    if (holds[index].holder == holder && frame >= holds[index].frame - reach && !has_ended) return true;
  }
  return false;
}

class CollisionFinder {
 public:
  explicit CollisionFinder(const Blocking& blocking) : blocking_(blocking) {
    for (int index = 0; index < count(blocking.shot.characters); ++index) {
      (blocking.shot.characters[index].is_prop ? props_ : characters_).push_back(index);
    }
    for (int index = 0; has_work() && index < count(blocking.shot.characters); ++index) {
      const Performer& performer = *blocking.character(index).performer;
      if (performer.is_still()) stills_.try_emplace(&performer, performer, 1);
    }
  }

  [[nodiscard]] bool has_work() const { return !props_.empty() && !characters_.empty(); }

  [[nodiscard]] std::vector<Collision> on(int frame) const {
    std::map<const Performer*, Shape> moving;
    const std::vector<Placed> props = placed(props_, frame, moving);
    std::vector<Collision> found;
    for (const Placed& character : placed(characters_, frame, moving)) {
      const Character& body = *blocking_.character(character.index).performer->character;
      const Affine from_stage = character.to_stage.inverse();
      std::map<int, Flesh> fleshes;
      for (const Placed& prop : props) {
        const Affine placement = from_stage * prop.to_stage;
        if (!prop.shape->box.transformed(placement).intersects(character.shape->box) ||
            is_handled(blocking_.shot, prop.index, character.index, frame) ||
            is_handled(blocking_.shot, character.index, prop.index, frame)) {
          continue;
        }
        const std::vector<Corners> near =
            triangles_within(*prop.shape, placement, above_its_ground(body, character.shape->box));
        if (!near.empty() && fleshes.empty()) fleshes = flesh_of(body, *character.shape);
        const auto hit =
            std::ranges::find_if(fleshes, [&](const auto& entry) { return passes_through(entry.second, near); });
        if (hit != fleshes.end()) {
          found.push_back(
              {character.index, prop.index, frame, frame, hit->first == kNone ? "" : body.joints[hit->first].name});
        }
      }
    }
    return found;
  }

 private:
  struct Placed {
    int index;
    const Shape* shape;
    Affine to_stage;
  };

  std::vector<Placed> placed(const std::vector<int>& indices, int frame,
                             std::map<const Performer*, Shape>& moving) const {
    std::vector<Placed> all;
    for (const int index : indices) {
      const StageThing& thing = blocking_.character(index);
      const Shape& shape = thing.performer->is_still()
                               ? stills_.at(thing.performer)
                               : moving.try_emplace(thing.performer, *thing.performer, frame).first->second;
      if (shape.box.isEmpty() || thing.staging->opacity.number(frame) <= 0 || thing.staging->scale.number(frame) <= 0)
        continue;
      all.push_back({index, &shape, blocking_.stand(thing, frame) * shape.moment.carrier()});
    }
    return all;
  }

  const Blocking& blocking_;
  std::vector<int> characters_;
  std::vector<int> props_;
  std::map<const Performer*, Shape> stills_;
};

}  // namespace

std::vector<Collision> find_collisions(const Blocking& blocking, int first, int last, const Progress& progress) {
  const CollisionFinder finder(blocking);
  std::vector<Collision> runs;
  std::map<std::pair<int, int>, int> latest;  // By character and prop.
  // A walk's legs go in and out of a prop, and that is one fault.
  const double pause = blocking.shot.rate / 2;
  parallel_in_order(finder.has_work() ? last - first + 1 : 0, kFramesAtOnce, [&](int offset) {
    return [&, offset, found = finder.on(first + offset)] {
      progress.report("checking", static_cast<double>(offset) / (last - first + 1));
      for (const Collision& collision : found) {
        const auto [run, is_new] = latest.try_emplace({collision.character, collision.prop}, count(runs));
        if (is_new || runs[run->second].last + pause < collision.first) {
          run->second = count(runs);
          runs.push_back(collision);
        }
        runs[run->second].last = collision.last;
      }
    };
  });
  return runs;
}

}  // namespace pegbar::render
