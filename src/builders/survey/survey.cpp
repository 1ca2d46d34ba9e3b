#include "builders/survey/survey.hpp"

#include "builders/rigging/skeleton.hpp"
#include "builders/shape/shape_parts.hpp"

namespace pegbar::builders {
namespace {

/// `point` is in the space of the part's drawings.
void mark(Marks& marks, const Figure& figure, const PartDrawing& drawing, const Vec3& point) {
  marks[figure.views[drawing.view].source] =
      drawing.placement.to_canvas(drawing.heading.project(point)).array().round();
}

/// In the views that face it; nothing unless those give its depth.
Marks landmark_marks(const Figure& figure, const FigurePart& part, const Vec3& point) {
  constexpr float kJustBehindRim = -0.15F;
  const Vec3 outward = (point - part.middle()).normalized();
  Marks marks;
  std::vector<PartDrawing> facing;
  for (const PartDrawing& drawing : part.drawings) {
    if (drawing.borrowed || drawing.heading.toward.dot(outward) < kJustBehindRim) continue;
    facing.push_back(drawing);
    mark(marks, figure, drawing, point);
  }
  return shows_depth(facing) ? marks : Marks();
}

std::vector<SurveyedJoint> joints_of(const Figure& figure, const Skeleton& skeleton) {
  std::vector<int> owners(skeleton.bones.size(), kNone);
  for (int part = 0; part < count(skeleton.chains); ++part) {
    for (const int bone : skeleton.chains[part].bones) owners[bone] = part;
  }
  std::vector<SurveyedJoint> joints;
  for (int index = 1; index < count(skeleton.bones); ++index) {
    const Bone& bone = skeleton.bones[index];
    const bool is_tip = owners[index] == kNone;
    SurveyedJoint joint{bone.name, bone.parent - 1, owners[is_tip ? bone.parent : index], is_tip, {}};
    const FigurePart& part = figure.parts[joint.part];
    for (const PartDrawing& drawing : part.drawings) {
      if (!drawing.borrowed) mark(joint.at, figure, drawing, part.unposed(bone.head));
    }
    joints.push_back(std::move(joint));
  }
  return joints;
}

}  // namespace

Survey survey(const Figure& figure) {
  Figure placed = figure;
  for (FigurePart& part : placed.parts) part.swaps.clear();
  const std::vector<PartShape> shapes = shape_parts(placed, {});
  Survey found;
  found.joints = joints_of(placed, grow_skeleton(placed, posed_surfaces(placed, shapes), Vec3::Zero()));
  for (int part = 0; part < count(shapes); ++part) {
    std::vector<Marks>& landmarks = found.landmarks.emplace_back();
    for (const Vec3& point : shapes[part].landmarks)
      landmarks.push_back(landmark_marks(placed, placed.parts[part], point));
    std::erase(landmarks, Marks());
  }
  return found;
}

Hints as_hints(const Figure& figure, const Survey& survey) {
  Hints hints;
  for (const FigureView& view : figure.views) hints.views[view.source] = std::round(100 * view.heading.yaw) / 100;
  for (int index = 0; index < count(figure.parts); ++index) {
    const FigurePart& part = figure.parts[index];
    PartHints& own = hints.parts[part.name];
    own.form = part.form;
    own.parent = part.parent == kNone ? "" : figure.parts[part.parent].name;
    if (!survey.landmarks[index].empty()) own.landmarks = survey.landmarks[index];
  }
  for (const SurveyedJoint& joint : survey.joints) {
    const FigurePart& part = figure.parts[joint.part];
    PartHints& own = hints.parts[part.name];
    if (joint.is_tip) {
      own.tip = joint.at;
    } else if (joint.parent == kNone || survey.joints[joint.parent].part != joint.part) {
      own.joint = joint.at;
    } else if (part.parent != kNone) {
      own.bends.push_back(joint.at);
    }
  }
  return hints;
}

}  // namespace pegbar::builders
