#include "builders/rigging/stand.hpp"

#include "core/lists.hpp"

namespace pegbar::builders {
namespace {

void add_skeleton(Character& character, const Skeleton& skeleton, const Stand& stand) {
  Skin& skin = character.skins.emplace_back();
  for (const Bone& bone : skeleton.bones) {
    Joint& joint = character.joints.emplace_back(Joint{bone.name, bone.parent, {}});
    joint.rest.translation =
        stand(bone.head) - (bone.parent == kNone ? Vec3::Zero() : stand(skeleton.bones[bone.parent].head));
    skin.joints.push_back(count(skin.joints));
    skin.inverse_binds.emplace_back(Eigen::Translation3f(-stand(bone.head)));
  }
}

/// If the art turns about one column of one canvas, the column at which it would have the origin from another heading.
std::optional<float> column_on_turntable(const Figure& figure, const std::vector<ArtView>& drawn,
                                         const Heading& heading) {
  constexpr float kOnTurntable = 0.01F;  // Of the canvas's width.
  const auto terms = [](const Heading& from) { return Eigen::Vector3d(1, from.right.x(), from.right.z()); };
  // Where the views leave it open, the character is taken to be centred from the front.
  Eigen::Matrix3d normal = Eigen::Vector3d(0, 1e-4, 1e-7).asDiagonal();
  Eigen::Vector3d pull = Eigen::Vector3d::Zero();
  for (int view = 0; view < count(figure.views); ++view) {
    const FigureView& own = figure.views[view];
    if (!own.page.empty() || own.canvas != figure.views[0].canvas) return std::nullopt;
    normal += terms(own.heading) * terms(own.heading).transpose();
    pull += terms(own.heading) * drawn[view].origin.x();
  }
  const Eigen::Vector3d turntable = normal.inverse() * pull;
  const auto column = [&](const Heading& from) { return static_cast<float>(terms(from).dot(turntable)); };
  for (int view = 0; view < count(figure.views); ++view) {
    const float miss = column(figure.views[view].heading) - drawn[view].origin.x();
    if (std::abs(miss) > kOnTurntable * static_cast<float>(drawn[view].width)) return std::nullopt;
  }
  return column(heading);
}

std::vector<ArtView> art_views(const Figure& figure, const Stand& stand) {
  const auto framed = [&](std::string name, const Heading& heading, const FigureView& like) {
    return ArtView{std::move(name),
                   heading.yaw,
                   like.canvas.width,
                   like.canvas.height,
                   1 / (stand.metres_per_unit * like.placement.scale()),
                   like.placement.to_canvas(heading.project(stand.origin))};
  };
  std::vector<ArtView> views =
      mapped(figure.views, [&](const FigureView& view) { return framed(view.name, view.heading, view); });
  for (int k = 0; k < count(kStandardViews); ++k) {
    const std::string name(kStandardViews[k]);
    const Heading heading(45.0F * static_cast<float>(k));
    if (std::any_of(views.begin(), views.end(), [&](const ArtView& view) { return view.name == name; })) continue;
    const auto drawn = std::find_if(figure.views.begin(), figure.views.end(),
                                    [&](auto& view) { return view.heading.yaw == heading.yaw; });
    views.push_back(framed(name, heading, drawn != figure.views.end() ? *drawn : figure.views[figure.reference]));
    if (drawn == figure.views.end())
      views.back().origin.x() = column_on_turntable(figure, views, heading).value_or(views.back().origin.x());
  }
  return views;
}

}  // namespace

Stand stand_for(const Figure& figure, const std::vector<geometry::Surface>& surfaces, float height) {
  Box3 whole;
  for (const int part : figure.top_down()) whole.extend(geometry::bounds(surfaces[part]));
  const Vec3 trunk = geometry::bounds(surfaces[figure.top_down().front()]).center();
  return {{trunk.x(), whole.min().y(), trunk.z()}, height / whole.sizes().y()};
}

Character bare_character(const Figure& figure, const Skeleton& skeleton, const Stand& stand, const Ink& ink) {
  Character character;
  character.name = figure.name;
  character.ink = Ink{ink.colour, ink.width * stand.metres_per_unit};
  character.views = art_views(figure, stand);
  add_skeleton(character, skeleton, stand);
  return character;
}

}  // namespace pegbar::builders
