#include <cstring>
#include <map>

#include <gmock/gmock.h>

#include "core/error.hpp"
#include "formats/gltf.hpp"
#include "formats/png.hpp"
#include "rig/deform.hpp"
#include "support/paths.hpp"

namespace pegbar::formats {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::FloatEq;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using ::testing::UnorderedElementsAre;

// 4 x 2 pixels of (200, 100, 50).
constexpr const char* kJpeg =
    "data:image/jpeg;base64,/9j/4AAQSkZJRgABAQAAAQABAAD/"
    "2wBDAAIBAQEBAQIBAQECAgICAgQDAgICAgUEBAMEBgUGBgYFBgYGBwkIBgcJBwYGCAsICQoKCgoKBggLDAsKDAkKCgr/"
    "2wBDAQICAgICAgUDAwUKBwYHCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgr/"
    "wAARCAACAAQDASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAX/xAAUEAEAAAAAAAAAAAAAAAAAAAAA/"
    "8QAFAEBAAAAAAAAAAAAAAAAAAAACP/EABQRAQAAAAAAAAAAAAAAAAAAAAD/2gAMAwEAAhEDEQA/AJ4Armw//9k=";

/// A .gltf written by hand, with its buffer beside it. It starts as a square of four vertices, in accessor 0.
class GltfReading : public ::testing::Test {
 protected:
  GltfReading() {
    accessor<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, R"("componentType":5126,"type":"VEC3","count":4)");
  }

  template <class Number>
  int view(const std::vector<Number>& numbers, const std::string& more = "") {
    const std::size_t size = numbers.size() * sizeof(Number);
    append("bufferViews", fmt::format(R"("buffer":0,"byteOffset":{},"byteLength":{}{})", buffer_.size(), size, more));
    buffer_.resize(buffer_.size() + size);
    std::memcpy(&buffer_[buffer_.size() - size], numbers.data(), size);
    return views_++;
  }

  template <class Number>
  void accessor(const std::vector<Number>& numbers, const std::string& description) {
    append("accessors", fmt::format(R"("bufferView":{},{})", view(numbers), description));
  }

  void append(const std::string& list, const std::string& members) {
    lists_[list] += (lists_[list].empty() ? "{" : ",{") + members + "}";
  }

  /// `top` is more members for the file, each followed by a comma.
  Character read(const std::string& primitive, const std::string& nodes = R"({"mesh":0})",
                 const std::string& top = "") {
    std::string text =
        fmt::format(R"({{{}"asset":{{"version":"2.0"}},"nodes":[{}],"meshes":[{{"primitives":[{{{}}}]}}],)"
                    R"("buffers":[{{"uri":"the%20data.bin","byteLength":{}}}])",
                    top, nodes, primitive, buffer_.size());
    for (const auto& [list, items] : lists_) text += fmt::format(R"(,"{}":[{}])", list, items);
    write_file(folder() / "the data.bin", buffer_);
    write_file(folder() / "model.gltf", bytes_of(text + "}"));
    return read_gltf(folder() / "model.gltf");
  }

  Mesh read_mesh(const std::string& primitive) { return read(primitive).parts.at(0).alternates.at(0).meshes.at(0); }

  void expect_refusal(const std::string& cause, const std::string& primitive,
                      const std::string& nodes = R"({"mesh":0})", const std::string& top = "") {
    EXPECT_THAT([&] { read(primitive, nodes, top); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("model.gltf: "), HasSubstr(cause))));
  }

  [[nodiscard]] std::filesystem::path folder() const {
    std::filesystem::create_directory(scratch_ / "model");
    return scratch_ / "model";
  }

 private:
  testing::ScratchFolder scratch_;
  std::map<std::string, std::string> lists_;
  Bytes buffer_;
  int views_ = 0;
};

constexpr const char* kSquare = R"("attributes":{"POSITION":0},"mode":5)";

std::string textured_by(const std::string& uri) {
  return R"("materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],"textures":[{"source":0}],)"
         R"("images":[{"uri":")" +
         uri + R"("}],)";
}

TEST_F(GltfReading, StripsAndFansBecomeTrianglesAndLinesAreLeftOut) {
  EXPECT_THAT(read_mesh(kSquare).surface.triangles, ElementsAre(Triangle{0, 1, 2}, Triangle{1, 3, 2}));
  accessor<std::uint8_t>({0, 1, 3, 2}, R"("componentType":5121,"type":"SCALAR","count":4)");
  EXPECT_THAT(read_mesh(R"("attributes":{"POSITION":0},"indices":1,"mode":6)").surface.triangles,
              ElementsAre(Triangle{0, 1, 3}, Triangle{0, 3, 2}));
  EXPECT_TRUE(read(R"("attributes":{"POSITION":0},"mode":1)").parts.at(0).alternates.at(0).meshes.empty());
}

TEST_F(GltfReading, InterleavedNormalisedAndSparseAccessorsAreUnpacked) {
  view<std::int8_t>(
      {0, 0, -128, 9, 51, 0, 0, 9, 0, 127, 0, 9, 0, 0, 0, 9, 0, 0, 0, 9, 0, 0, 0, 9, 0, 0, 0, 9, 0, 0, -1, 9},
      R"(,"byteStride":8)");
  append("accessors", R"("bufferView":1,"componentType":5120,"normalized":true,"type":"VEC3","count":4)");
  append("accessors",
         R"("bufferView":1,"byteOffset":4,"componentType":5121,"normalized":true,"type":"VEC3","count":4)");
  view<std::uint32_t>({2});
  view<float>({7, 8, 9});
  append("accessors", R"("componentType":5126,"type":"VEC3","count":4,"sparse":{"count":1,)"
                      R"("indices":{"bufferView":2,"componentType":5125},"values":{"bufferView":3}})");
  const Mesh mesh = read_mesh(R"("attributes":{"POSITION":0,"NORMAL":1,"COLOR_0":2},"targets":[{"POSITION":3}])");
  EXPECT_THAT(mesh.normals, ElementsAre(Vec3(0, 0, -1), Vec3(0, 1, 0), Vec3::Zero(), Vec3::Zero()));
  EXPECT_EQ(mesh.colours.at(0), Vec4(0.2F, 0, 0, 1));
  EXPECT_EQ(mesh.colours.at(3), Vec4(0, 0, 1, 1));
  EXPECT_THAT(mesh.morphs.at(0).position_offsets, ElementsAre(Vec3::Zero(), Vec3::Zero(), Vec3(7, 8, 9), Vec3::Zero()));
}

TEST_F(GltfReading, OfEightInfluencesTheHeaviestFourAreKept) {
  const std::string fours = R"("componentType":5121,"type":"VEC4","count":1)";
  accessor<float>({0, 0, 0}, R"("componentType":5126,"type":"VEC3","count":1)");
  accessor<std::uint8_t>({0, 1, 2, 3}, fours);
  accessor<std::uint8_t>({4, 5, 0, 0}, fours);
  accessor<std::uint8_t>({20, 30, 60, 25}, fours + R"(,"normalized":true)");
  accessor<std::uint8_t>({40, 70, 0, 0}, fours + R"(,"normalized":true)");
  const std::string primitive = R"("attributes":{"POSITION":1,"JOINTS_0":2,"JOINTS_1":3,"WEIGHTS_0":4,"WEIGHTS_1":5})";
  const std::string nodes = R"({},{},{},{},{},{},{"mesh":0,"skin":0})";
  const Character character = read(primitive, nodes, R"("skins":[{"joints":[0,1,2,3,4,5]}],)");
  const Influences kept = character.parts.at(0).alternates[0].meshes.at(0).influences.at(0);
  EXPECT_THAT(kept.joints, UnorderedElementsAre(1, 2, 4, 5));
  EXPECT_THAT(kept.weights, UnorderedElementsAre(FloatEq(0.15F), FloatEq(0.3F), FloatEq(0.2F), FloatEq(0.35F)));
  expect_refusal("joint 5 of a skin that has 5", primitive, nodes, R"("skins":[{"joints":[0,1,2,3,4]}],)");
}

TEST_F(GltfReading, MatricesApplyParentsComeFirstAndOnlyTheSceneIsShown) {
  const Character character = read(kSquare,
                                   R"({"mesh":0,"translation":[1,0,0]},{"mesh":0},)"
                                   R"({"children":[0],"matrix":[0,2,0,0, 3,0,0,0, 0,0,1,0, 0,0,5,1]})",
                                   R"("scenes":[{"nodes":[2]}],)");
  ASSERT_EQ(character.parts.size(), 1);
  const Part& part = character.parts[0];
  const rig::Pose pose = rig::rest_pose(character);
  const rig::Deformed mesh =
      rig::deform(character, part, part.alternates[0].meshes[0], pose.parts[0], rig::world_transforms(character, pose));
  EXPECT_TRUE(mesh.points[3].isApprox(Vec3(3, 4, 5)));
  EXPECT_TRUE(mesh.mirrored);
}

// These numbers show the lower left quarter of a picture, turned on its side.
TEST_F(GltfReading, ATextureTransformIsBakedIntoTheChosenUvs) {
  accessor<float>({0, 0, 1, 0, 0, 1, 1, 1}, R"("componentType":5126,"type":"VEC2","count":4)");
  append("materials", R"("pbrMetallicRoughness":{"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":)"
                      R"({"offset":[0,1],"rotation":1.57079632679,"scale":[0.5,0.5],"texCoord":1}}}})");
  append("textures", "");
  const Mesh mesh = read_mesh(R"("attributes":{"POSITION":0,"TEXCOORD_1":1},"material":0)");
  EXPECT_TRUE(mesh.uvs.at(0).isApprox(Vec2(0, 1)));
  EXPECT_TRUE(mesh.uvs.at(3).isApprox(Vec2(0.5F, 0.5F)));
}

TEST_F(GltfReading, PicturesComeFromDataUrisAndFromBesideTheFile) {
  const Image photo = read(kSquare, "{}", textured_by(kJpeg)).textures.at(0).image;
  EXPECT_EQ(photo.size(), cv::Size(4, 2));
  EXPECT_LT(cv::norm(cv::Vec4f(photo(1, 3)) - cv::Vec4f(200, 100, 50, 255)), 4);
  write_file(folder() / "$HOME 絵.png", encode_png(Image(1, 1, Pixel(1, 2, 3, 4))));
  EXPECT_EQ(read(kSquare, "{}", textured_by("$HOME%20絵.png")).textures.at(0).image(0, 0), Pixel(1, 2, 3, 4));
  expect_refusal("gone.png: cannot be read", kSquare, "{}", textured_by("gone.png"));
  expect_refusal("image 0: not a whole JPEG", kSquare, "{}", textured_by(std::string(kJpeg).substr(0, 223)));
}

TEST_F(GltfReading, NothingOutsideItsFolderIsRead) {
  const std::filesystem::path outside = folder().parent_path() / "model-private.png";
  write_file(outside, encode_png(Image(1, 1, Pixel())));
  std::filesystem::create_symlink(outside, folder() / "link.png");
  for (const std::string& uri : {outside.string(), std::string("..%2Fmodel-private.png"), std::string("link.png")}) {
    expect_refusal("outside its folder", kSquare, "{}", textured_by(uri));
  }
}

TEST_F(GltfReading, BrokenStructureIsRefusedByName) {
  expect_refusal("cycle", kSquare, R"({"children":[1]},{"children":[0]})");
  expect_refusal("two parents", kSquare, R"({"children":[2]},{"children":[2]},{})");
  expect_refusal("no node 7", kSquare, R"({"children":[7]})");
  expect_refusal("no mesh -4", kSquare, R"({"mesh":-4})");
  expect_refusal("no material 0", R"("attributes":{"POSITION":0},"material":0)");
  expect_refusal("translation has 2 numbers", kSquare, R"({"translation":[1,2]})");
  expect_refusal("not finite", kSquare, R"({"scale":[1,1,1e99]})");
  expect_refusal("KHR_draco_mesh_compression", kSquare, "{}",
                 R"("extensionsRequired":["KHR_draco_mesh_compression"],)");
  expect_refusal("nests", kSquare, "{}", R"("extras":)" + std::string(100'000, '[') + std::string(100'000, ']') + ",");
}

TEST_F(GltfReading, NoCountOrIndexIsTrusted) {
  append("accessors", R"("bufferView":0,"componentType":5126,"type":"VEC3","count":5)");
  expect_refusal("runs past the end", R"("attributes":{"POSITION":1})");
  append("accessors", R"("componentType":5126,"type":"VEC3","count":6148914691236517206)");
  expect_refusal("over the limit", R"("attributes":{"POSITION":2})");
  write_file(folder() / "huge.gltf", bytes_of(R"({"buffers":[{"byteLength":2000000000},{"byteLength":2000000000}]})"));
  EXPECT_THAT([&] { read_gltf(folder() / "huge.gltf"); },
              ThrowsMessage<InputError>(HasSubstr("over the limit of 2 GiB")));
  accessor<std::uint32_t>({0, 1, 4}, R"("componentType":5125,"type":"SCALAR","count":3)");
  expect_refusal("vertex 4 of a mesh that has 4", R"("attributes":{"POSITION":0},"indices":3)");
  accessor<float>({0, NAN, 0}, R"("componentType":5126,"type":"VEC3","count":1)");
  expect_refusal("accessor 4 holds a number that is not finite", R"("attributes":{"POSITION":4})");
  append("accessors", R"("bufferView":0,"componentType":5126,"type":"VEC3","count":3)");
  expect_refusal("3 values of NORMAL for 4 vertices", R"("attributes":{"POSITION":0,"NORMAL":5})");
}

TEST_F(GltfReading, KeysMustFitTheirTimes) {
  const auto moving = [](int times) {
    return fmt::format(R"("animations":[{{"samplers":[{{"input":{},"output":0}}],)"
                       R"("channels":[{{"sampler":0,"target":{{"node":0,"path":"translation"}}}}]}}],)",
                       times);
  };
  accessor<float>({0, 1, 1, 2}, R"("componentType":5126,"type":"SCALAR","count":4)");
  const Character jumping = read(kSquare, "{}", moving(1));
  EXPECT_TRUE(rig::sample(jumping, jumping.clips.at(0), 1.5F).joints[0].translation.isApprox(Vec3(0.5F, 1, 0), 1e-4F));
  accessor<float>({0, 2, 1, 3}, R"("componentType":5126,"type":"SCALAR","count":4)");
  expect_refusal("do not rise", kSquare, "{}", moving(2));
  accessor<float>({0, 1}, R"("componentType":5126,"type":"SCALAR","count":2)");
  expect_refusal("12 numbers for 2 keys", kSquare, "{}", moving(3));
}

TEST_F(GltfReading, AChannelThatDrivesNothingIsRefusedAndNotDropped) {
  const auto with = [](const std::string& channel) {
    return R"("animations":[{"samplers":[],"channels":[{)" + channel + "}]}],";
  };
  expect_refusal("no path", kSquare, "{}", with(R"("sampler":0,"target":{"node":0})"));
  expect_refusal("no path", kSquare, "{}", with(R"("sampler":0,"target":{"node":0,"path":null})"));
  expect_refusal("no path", kSquare, "{}", with(R"("sampler":0,"target":7)"));
  expect_refusal("no path", kSquare, "{}", with(R"("sampler":0)"));
  expect_refusal("no sampler", kSquare, "{}", with(R"("target":{"node":0,"path":"scale"})"));
}

TEST_F(GltfReading, AFileCutOffAnywhereIsRefused) {
  const Bytes whole = encode_glb(read(kSquare));
  for (std::size_t size = 0; size < whole.size(); size += 7) {
    write_file(folder() / "cut.glb", ByteView(whole).first(size));
    EXPECT_THAT([&] { read_gltf(folder() / "cut.glb"); }, ThrowsMessage<InputError>(HasSubstr("cut.glb: "))) << size;
  }
}

TEST_F(GltfReading, KhronosSamplesWithDataUrisAreRead) {
  PEGBAR_NEEDS_CORPUS();
  const Character sparse = read_gltf(testing::corpus_path("gltf/SimpleSparseAccessor.gltf"));
  EXPECT_EQ(sparse.parts.at(0).alternates[0].meshes.at(0).surface.points.at(10), Vec3(3, 3, 0));
  const Character morph = read_gltf(testing::corpus_path("gltf/SimpleMorph.gltf"));
  EXPECT_THAT(rig::sample(morph, morph.clips.at(0), 1.5F).parts.at(0).morph_weights, ElementsAre(0.5F, 1));
}

}  // namespace
}  // namespace pegbar::formats
