#include "formats/gltf/materials.hpp"

#include <map>

#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "formats/gltf/accessors.hpp"
#include "formats/gltf/extras.hpp"
#include "formats/jpeg.hpp"
#include "formats/png.hpp"

namespace pegbar::formats::gltf {
namespace {

// In the order of Wrap and of AlphaMode, whose first values are also glTF's defaults.
constexpr std::array kWraps = {TINYGLTF_TEXTURE_WRAP_REPEAT, TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE,
                               TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT};
constexpr std::array<std::string_view, 3> kAlphaModes = {"OPAQUE", "MASK", "BLEND"};

template <class Enum, class Table, class Value>
Enum look_up(const Table& table, const Value& value) {
  const auto found = std::ranges::find(table, value);
  return static_cast<Enum>(found == table.end() ? 0 : found - table.begin());
}

/// A number or an array of them in an extension.
Eigen::VectorXf property(const tinygltf::Value& extension, const std::string& name, const Eigen::VectorXf& absent) {
  if (!extension.Has(name)) return absent;
  const tinygltf::Value& value = extension.Get(name);
  std::vector<double> numbers;
  if (value.IsNumber()) numbers.push_back(value.GetNumberAsDouble());
  for (const auto& element : value.Get<tinygltf::Value::Array>()) numbers.push_back(element.GetNumberAsDouble());
  return numbers_or(numbers, absent, "a texture's " + name);
}

/// Decodes each image once, and only if it is used.
class TextureReader {
 public:
  explicit TextureReader(const tinygltf::Model& model) : model_(model) {}

  /// The place among `textures` of one of the file's, or kNone if it has no picture.
  int place(int index, std::vector<Texture>& textures) {
    if (index == kNone || item(model_.textures, index, "texture").source == kNone) return kNone;
    if (!places_.contains(index)) places_[index] = add(textures, read(model_.textures[index]));
    return places_[index];
  }

 private:
  Texture read(const tinygltf::Texture& texture) {
    const tinygltf::Sampler sampler =
        texture.sampler == kNone ? tinygltf::Sampler() : item(model_.samplers, texture.sampler, "sampler");
    if (!images_.contains(texture.source)) images_[texture.source] = decode(texture.source);
    return {images_[texture.source], look_up<Wrap>(kWraps, sampler.wrapS), look_up<Wrap>(kWraps, sampler.wrapT),
            sampler.magFilter != TINYGLTF_TEXTURE_FILTER_NEAREST};
  }

  Image decode(int index) {
    const tinygltf::Image& source = item(model_.images, index, "image");
    const ByteView file = source.bufferView == kNone ? ByteView(source.image) : view_bytes(model_, source.bufferView);
    Image image = concerning(fmt::format("image {}", index),
                             [&] { return is_jpeg(file) ? decode_jpeg(file) : decode_png(file); });
    pixels_ += image.size().area();
    if (pixels_ > limits::kArtPixels) {
      throw InputError("its textures are over the limit of {} million pixels; scale them down",
                       limits::kArtPixels / 1'000'000);
    }
    return image;
  }

  const tinygltf::Model& model_;
  std::map<int, int> places_;
  std::map<int, Image> images_;
  std::int64_t pixels_ = 0;
};

Vec4 within_unit(const Vec4& colour) {
  return colour.cwiseMax(0).cwiseMin(1);
}

}  // namespace

UvMapping uv_mapping(const tinygltf::Material& material) {
  const tinygltf::TextureInfo& texture = material.pbrMetallicRoughness.baseColorTexture;
  const auto found = texture.extensions.find(kTextureTransform);
  if (found == texture.extensions.end()) return {.set = texture.texCoord};
  const tinygltf::Value& extension = found->second;
  UvMapping mapping{.set = extension.Has("texCoord") ? extension.Get("texCoord").Get<int>() : texture.texCoord};
  // The angle is anticlockwise as seen, and v runs down.
  mapping.transform.translate(Vec2(property(extension, "offset", Vec2::Zero())))
      .rotate(-property(extension, "rotation", Eigen::VectorXf::Zero(1))[0])
      .scale(Vec2(property(extension, "scale", Vec2::Ones())));
  return mapping;
}

void read_materials(const tinygltf::Model& model, int how_many, Textures textures, Character& character) {
  TextureReader reader(model);
  for (int i = 0; i < how_many; ++i) {
    const tinygltf::Material& source = item(model.materials, i, "material");
    const tinygltf::PbrMetallicRoughness& base = source.pbrMetallicRoughness;
    character.materials.push_back(
        {.name = source.name,
         .colour = within_unit(numbers_or(base.baseColorFactor, Vec4::Ones(), "a base colour")),
         .texture = textures == Textures::kSkip ? kNone : reader.place(base.baseColorTexture.index, character.textures),
         .alpha = look_up<AlphaMode>(kAlphaModes, source.alphaMode),
         .alpha_cutoff = static_cast<float>(std::clamp(source.alphaCutoff, 0.0, 2.0)),
         .double_sided = source.doubleSided,
         .unlit = source.extensions.contains(kUnlit)});
  }
}

void add_textures(tinygltf::Model& model, std::span<const Texture> textures) {
  std::vector<Bytes> files(textures.size());
  parallel_for(count(files), [&](int index) { files[index] = encode_png(textures[index].image); });
  for (int index = 0; index < count(files); ++index) {
    const Texture& texture = textures[index];
    tinygltf::Image image;
    image.mimeType = "image/png";
    image.bufferView = add_view(model, files[index]);
    tinygltf::Sampler sampler;
    sampler.wrapS = kWraps[static_cast<int>(texture.wrap_u)];
    sampler.wrapT = kWraps[static_cast<int>(texture.wrap_v)];
    sampler.magFilter = texture.smooth ? TINYGLTF_TEXTURE_FILTER_LINEAR : TINYGLTF_TEXTURE_FILTER_NEAREST;
    sampler.minFilter = texture.smooth ? TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR : TINYGLTF_TEXTURE_FILTER_NEAREST;
    tinygltf::Texture added;
    added.source = add(model.images, std::move(image));
    added.sampler = add(model.samplers, std::move(sampler));
    model.textures.push_back(std::move(added));
  }
}

int add_material(tinygltf::Model& model, const Material& material) {
  tinygltf::Material added;
  added.name = valid_utf8(material.name);
  added.pbrMetallicRoughness.baseColorFactor = to_numbers(within_unit(material.colour));
  added.pbrMetallicRoughness.baseColorTexture.index = material.texture;
  // Matt, for a viewer that lights it; glTF's default is bare metal.
  added.pbrMetallicRoughness.metallicFactor = 0;
  added.pbrMetallicRoughness.roughnessFactor = 1;
  added.alphaMode = kAlphaModes[static_cast<int>(material.alpha)];
  if (material.alpha == AlphaMode::kMask) added.alphaCutoff = material.alpha_cutoff;
  added.doubleSided = material.double_sided;
  if (material.unlit) {
    added.extensions[kUnlit] = {};
    model.extensionsUsed = {kUnlit};
  }
  return add(model.materials, std::move(added));
}

}  // namespace pegbar::formats::gltf
