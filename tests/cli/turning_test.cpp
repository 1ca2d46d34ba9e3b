#include <gmock/gmock.h>

#include "builders/layers/flatten.hpp"
#include "builders/sheet/sort_art.hpp"
#include "builders/turning/build_turning.hpp"
#include "doll_test.hpp"
#include "formats/art.hpp"
#include "formats/gltf.hpp"
#include "rig/turning.hpp"
#include "support/errors.hpp"
#include "support/turns.hpp"
#include "support/validator.hpp"

namespace pegbar::testing::turning_tests {
namespace {

using ::testing::HasSubstr;

Image flattened(const Layer& view) {
  return builders::flatten(view.children, cv::Rect({}, view.children[0].canvas)).pixels;
}

Character built(const Artwork& art, const std::string& method, const Hints& hints = {}) {
  const ModelSheet sheet = builders::sort_art(art, hints);
  builders::Figure figure = builders::study(sheet, hints);
  return builders::build_turning(sheet, figure,
                                 {method == "morph" ? builders::Method::kMorph : builders::Method::kBillboard, 10'000});
}

Character altered(Character character, const std::function<void(Turning&)>& change) {
  if (character.turning) change(*character.turning);
  return character;
}

/// How many separate patches have about this colour.
int patches_of(const Image& picture, const Pixel& colour) {
  Mask alike;
  cv::inRange(picture, cv::Scalar(colour) - cv::Scalar::all(90), cv::Scalar(colour) + cv::Scalar::all(90), alike);
  cv::Mat labels;
  return cv::connectedComponents(alike, labels) - 1;
}

/// A head whose eyes are painted on it, and not on layers of their own.
Doll painted_head() {
  const auto paint = [](const Vec3& point) {
    return (Vec3(std::abs(point.x()), point.y(), point.z()) - Vec3(0.17F, 0.55F, 0.36F)).norm() < 0.06F ? eye_colour()
                                                                                                        : skin();
  };
  return {{"head", {{{0, 0.5F, 0}, Vec3::Constant(0.4F)}}, paint}};
}

class TurningMethod : public DollTest {
 protected:
  [[nodiscard]] Character build_doll() const {
    EXPECT_EQ(shell("pegbar build 'my doll' -o doll.glb --triangles 10000 --method " + GetParam()), "0");
    return formats::read_gltf(folder_ / "doll.glb");
  }
};

TEST_P(TurningMethod, IsEachDrawingAtItsAngleAndTheSolidBetween) {
  const Artwork art = draw(biped(), {0, 90, 180, 270});
  const Character character = built(art, GetParam());
  const Turntable turntable(character);
  for (int view = 0; view < 4; ++view) {
    const float yaw = 90.0F * static_cast<float>(view);
    EXPECT_GT(overlap(turntable.at(yaw), flattened(art.layers[view])), 0.99) << yaw;
    EXPECT_GT(psnr(turntable.at(yaw), flattened(art.layers[view])), 32) << yaw;
    const Image between = flattened(draw_view(biped(), "", yaw + 45));
    const Image dissolve =
        0.5 * premultiplied(flattened(art.layers[view])) + 0.5 * premultiplied(flattened(art.layers[(view + 1) % 4]));
    EXPECT_GT(overlap(turntable.at(yaw + 45), between), 0.92) << yaw;
    EXPECT_LT(colour_error(premultiplied(turntable.at(yaw + 45)), premultiplied(between)),
              0.6 * colour_error(dissolve, premultiplied(between)));
  }
  for (int degrees = 0; degrees < 360; degrees += 7) {
    EXPECT_EQ(flipped_triangles(character, turntable.camera(static_cast<float>(degrees))), 0) << degrees;
    EXPECT_LE(patches_of(turntable.step(degrees), eye_colour()), 2) << degrees;
  }
  EXPECT_EQ(patches_of(turntable.at(150), eye_colour()), 0);
}

TEST_P(TurningMethod, NothingPopsAndTheCheckCatchesAHardSwap) {
  const Character character = built(draw(biped(), {0, 90, 180, 270}, {.pixels_per_unit = 150}), GetParam());
  const auto pop_of = [](const Character& one) {
    const Turntable turntable(one);
    return worst_pop([&](int degrees) { return turntable.step(degrees); }).ratio;
  };
  EXPECT_LT(pop_of(character), 3);
  if (GetParam() == "morph") return;
  EXPECT_GT(pop_of(altered(character, [](Turning& table) { table.soft_depth = 0; })), 3);
  const auto swap_midway = [](Turning& table) {
    table.fade = 0.01F;
    for (Sweep& sweep : table.sweeps) std::ranges::fill(sweep.reaches, Vec2::Constant(sweep.span > 0 ? 44.5F : 45.5F));
  };
  EXPECT_GT(pop_of(altered(character, swap_midway)), 3);
}

TEST_P(TurningMethod, EyesThatArePaintedOnAFaceTurnedTooLittleShowOnce) {
  Artwork art = draw(painted_head(), {0, 90});
  art.layers.push_back(draw_view(painted_head(), "front-left", 22));
  const Character character = built(art, GetParam());
  const Turntable turntable(character);
  for (int degrees = 0; degrees <= 45; degrees += 3)
    EXPECT_EQ(patches_of(turntable.step(degrees), eye_colour()), 2) << degrees;
  EXPECT_EQ(patches_of(turntable.at(180), eye_colour()), 0);
}

TEST_P(TurningMethod, ItsFileIsValidShowsTheFrontAnywhereAndKeepsItsTableUnderAClip) {
  Character character = build_doll();
  const Image front = flattened(draw_view(biped(), "", 0));
  ASSERT_EQ(shell("pegbar animate doll.glb " + source_path("examples/walk.bvh").string() +
                  " --squash 1 -o walk.glb && $render walk.glb --view left -o left.png && $render walk.glb --view left "
                  "--clip walk --frames 8-8 -o step.png"),
            "0");
  EXPECT_EQ(validator_complaints(folder_ / "walk.glb"), "");
  EXPECT_GT(psnr(picture("left.png"), flattened(draw_view(biped(), "", 90))), 32);
  cv::Mat labels;
  EXPECT_EQ(cv::connectedComponents(silhouette(picture("step.png")), labels), 2);
  EXPECT_LT(overlap(picture("step.png"), picture("left.png")), 0.9);
  character.turning.reset();
  character.ink = Ink();
  EXPECT_GT(overlap(Turntable(character).at(0), front), 0.98);
  EXPECT_GT(psnr(Turntable(character).at(0), front), 24);
}

/// What a player says that it painted, against what we would.
void expect_showings(const Character& character, const nlohmann::json& theirs, const Vec3& toward) {
  const rig::Pose pose = rig::rest_pose(character);
  std::vector<rig::Showing> ours =
      rig::turn_toward(character, pose, rig::world_transforms(character, pose), toward).showings;
  ASSERT_EQ(theirs.size(), ours.size());
  for (const nlohmann::json& showing : theirs) {
    const auto own = std::ranges::find(ours, showing["sweep"].get<int>(), &rig::Showing::sweep);
    ASSERT_NE(own, ours.end());
    EXPECT_NEAR(showing["opacity"].get<float>(), own->opacity, 1e-2);
    EXPECT_THAT(showing["weights"].get<std::vector<float>>(),
                ::testing::Pointwise(::testing::FloatNear(1e-3F), own->weights));
    ours.erase(own);
  }
}

TEST_P(TurningMethod, ThePlayersShowWhatWeDo) {
  const Character character = build_doll();
  const std::vector<Vec2> shots{{0, 0}, {22, 0}, {45, 0}, {130, 30}, {250, -20}, {310, 60}};
  std::string listed;
  for (const Vec2& shot : shots) listed += fmt::format(" {},{}", shot[0], shot[1]);
  const std::string drivers = source_path("tests/integrations");
  ASSERT_EQ(shell(fmt::format("node '{0}/three.js' doll.glb three{1} && sh '{0}/godot.sh' doll.glb godot{1}", drivers,
                              listed)),
            "0");
  const Turntable turntable(character);
  for (int index = 0; index < count(shots); ++index) {
    render::Camera camera = render::camera_of(character.views[0]);
    std::tie(camera.yaw, camera.pitch) = std::pair(shots[index][0], shots[index][1]);
    const Image ours = turntable.seen_by(camera, rig::rest_pose(character));
    const Image theirs = picture(fmt::format("three/{}.png", index));
    EXPECT_GT(overlap(theirs, ours), 0.97) << index;
    EXPECT_GT(psnr(theirs, ours), 22) << index;
    for (const std::string player : {"three", "godot"}) {
      expect_showings(character, nlohmann::json::parse(read_file(folder_ / player / "showings.json"))[index],
                      camera.rotation().row(2));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Both, TurningMethod, ::testing::Values("billboard", "morph"),
                         [](const auto& method) { return method.param; });

TEST(Morph, HasTheOutlineOfTheSolidFromAboveAndBelow) {
  const Doll egg{{"body", {{{0, 0.5F, 0}, {0.25F, 0.2F, 0.5F}}}, plain(skin())}};
  const Character character = built(draw(egg, {0, 90}), "morph");
  const Turntable turntable(character);
  for (const float pitch : {-50.0F, 30.0F, 70.0F}) {
    render::Camera camera = turntable.camera(0, pitch);
    camera.size *= 2;
    camera.centre += Vec2(150, 150);
    const double area =
        kPi * 0.25 * std::hypot(0.2 * std::cos(radians(pitch)), 0.5 * std::sin(radians(pitch))) * 200 * 200;
    EXPECT_NEAR(cv::countNonZero(silhouette(turntable.seen_by(camera, rig::rest_pose(character)))), area, 0.1 * area)
        << pitch;
  }
}

TEST(Billboard, TheEarsOfTheExampleStayRound) {
  Artwork art = formats::read_art({source_path("examples/tuppence.ora")});
  for (Layer& view : art.layers) {
    std::erase_if(view.children,
                  [](const Layer& layer) { return layer.name != "head" && !layer.name.starts_with("ear"); });
  }
  std::erase_if(art.layers,
                [](const Layer& view) { return view.name.contains("back") || view.name.contains("right"); });
  Character character = built(art, "billboard");
  for (Part& part : character.parts) part.visible = part.name == "ear.L";
  const Turntable turntable(character);
  for (const float yaw : {10.0F, 22.0F, 60.0F, 80.0F}) {
    const Mask ear = silhouette(turntable.at(yaw));
    EXPECT_NEAR(cv::countNonZero(ear), kPi * 88 * 88, 0.05 * kPi * 88 * 88) << yaw;
    EXPECT_NEAR(cv::boundingRect(ear).size().aspectRatio(), 1, 0.04) << yaw;
  }
}

TEST(Billboard, NoLayerOfAFaceSinksUnderItsHead) {
  Artwork art = formats::read_art({source_path("examples/tuppence.ora")});
  const auto is_limb = [](const Layer& layer) {
    return builders::anatomy_named(layer.name) >= builders::Anatomy::kTail;
  };
  for (Layer& view : art.layers) std::erase_if(view.children, is_limb);
  const Character character = built(art, "billboard");
  const Turning table = character.turning.value_or(Turning());
  const auto depths = [&](const std::string& name) {
    return table.parts.at(std::ranges::find(character.parts, name, &Part::name) - character.parts.begin()).depths;
  };
  for (const char* name : {"eye.L", "eye.R", "mouth"}) {
    for (int row = 0; row < count(table.yaws); ++row)
      EXPECT_GT(depths(name)[row], depths("head")[row] + table.soft_depth) << name << row;
  }
}

TEST(Billboard, AHintSaysWhatTwoViewsShare) {
  Doll ball = painted_head();
  Artwork art = draw(ball, {0});
  art.layers[0].name = "front";
  ball[0].paint = plain({60, 60, 250, 255});
  art.layers.push_back(draw_view(ball, "left", 90));
  const auto blue_midway = [&](const Marks& region) {
    Hints hints;
    hints.parts["head"].shared = {region};
    const Character character = built(art, "billboard", hints);
    Mask blue;
    cv::inRange(Turntable(character).at(45), cv::Scalar(0, 0, 200, 255), cv::Scalar(120, 120, 255, 255), blue);
    return cv::countNonZero(blue);
  };
  EXPECT_GT(blue_midway({{"front", {150, 175}}, {"left", {70, 80}}}),
            1.5 * blue_midway({{"front", {220, 230}}, {"left", {125, 150}}}));
  art.layers.push_back(draw_view(ball, "front-left", 45));
  EXPECT_THAT(complaint_of([&] { return blue_midway({{"front", {150, 175}}, {"left", {70, 80}}}); }),
              HasSubstr("two neighbouring views"));
}

TEST(Billboard, OneViewIsEnoughAndADamagedTableIsRefused) {
  const Artwork art = draw(biped(), {0});
  const Character character = built(art, "billboard");
  EXPECT_GT(psnr(Turntable(character).at(0), flattened(art.layers[0])), 32);
  EXPECT_GT(cv::countNonZero(silhouette(Turntable(character).at(90))), 3000);
  const ScratchFolder folder;
  const std::vector<std::function<void(Turning&)>> damages{[](Turning& table) { table.yaws.pop_back(); },
                                                           [](Turning& table) { table.parts[0].joint = 999; },
                                                           [](Turning& table) { table.rivals.push_back({0, 999}); },
                                                           [](Turning& table) { table.sweeps[0].level.back() = 99; },
                                                           [](Turning& table) { table.sweeps[0].span = 0; },
                                                           [](Turning& table) { table.parts[0].axes[1].setZero(); }};
  for (const auto& damage : damages) {
    write_file(folder / "bad.glb", formats::encode_glb(altered(character, damage)));
    EXPECT_THAT(complaint_of([&] { formats::read_gltf(folder / "bad.glb"); }), HasSubstr("bad.glb"));
  }
}

}  // namespace
}  // namespace pegbar::testing::turning_tests
