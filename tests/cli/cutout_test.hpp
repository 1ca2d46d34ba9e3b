#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "command_test.hpp"
#include "core/plane.hpp"
#include "ops/cutout_file.hpp"
#include "render/film.hpp"

namespace pegbar::testing {

/// For skeletons that are written out in the tests. The folder has the picture `bar`: 40 x 20, with a red top-left
/// quarter and the rest blue.
class CutoutTest : public CommandTest {
 protected:
  CutoutTest() {
    std::filesystem::create_directory(folder_ / "images");
    write_file(folder_ / "images/bar.png", formats::encode_png(bar()));
    write_file(folder_ / "bar.png", formats::encode_png(bar()));
  }

  static Image bar() {
    Image picture(20, 40, Pixel(0, 0, 255, 255));
    picture(cv::Rect(0, 0, 20, 10)) = Pixel(255, 0, 0, 255);
    return picture;
  }

  void write(const std::string& name, const std::string& text) const { write_file(folder_ / name, bytes_of(text)); }

  void load(const std::string& text, const std::vector<std::string>& skins = {}) {
    write("rig.json", text);
    rig_ = ops::import_cutout(folder_ / "rig.json", {{skins}});
  }

  /// In the rig's units, at a time of its first clip.
  [[nodiscard]] Affine2 bone(const std::string& name, float seconds = 0) const {
    return bone_of(rig_.character, name, 0, seconds);
  }

  static Affine2 bone_of(const Character& character, const std::string& name, int clip, float seconds) {
    const bool plays = clip != kNone && !character.clips.empty();
    const rig::Pose pose = plays ? rig::sample(character, character.clips[clip], seconds) : rig::rest_pose(character);
    const auto joint = std::ranges::find(character.joints, name, &Joint::name) - character.joints.begin();
    const Affine world = rig::world_transforms(character, pose).at(joint);
    return affine_of(world.linear().topLeftCorner<2, 2>().cast<double>(),
                     on_plane(world.translation()) * character.views[0].pixels_per_metre);
  }

  void expect_at(const std::string& name, float seconds, const Point2& own, const Point2& world) const {
    const Point2 found = bone(name, seconds) * own;
    EXPECT_LT((found - world).norm(), 0.05) << name << " at " << seconds << " is at " << found.transpose();
  }

  /// Those of the first mesh that it shows, in the rig's units.
  void expect_vertices(float seconds, const std::vector<Point2>& expected) const {
    const Character& character = rig_.character;
    const render::Posed posed = render::posed_meshes(character, rig::sample(character, character.clips.at(0), seconds));
    for (int vertex = 0; vertex < count(expected); ++vertex) {
      const Point2 found = on_plane(posed.at(0).vertices.points.at(vertex)) * character.views[0].pixels_per_metre;
      EXPECT_LT((found - expected[vertex]).norm(), 0.05) << vertex;
    }
  }

  /// The colour at a point of the rig's space, on a frame of its first clip.
  [[nodiscard]] Pixel seen(int x, int y, int frame = 1) const {
    const Character& character = rig_.character;
    render::FilmOptions options;
    options.clip = character.clips.empty() ? nullptr : character.clips.data();
    options.view = ArtView{"", 0, 200, 200, character.views[0].pixels_per_metre, {100, 100}};
    return render::Film(character, options).frame(frame)(99 - y, 100 + x);
  }

  const Pixel red_{255, 0, 0, 255};
  const Pixel blue_{0, 0, 255, 255};
  const Pixel clear_{0, 0, 0, 0};
  ops::Imported rig_;
};

}  // namespace pegbar::testing
