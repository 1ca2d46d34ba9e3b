#include "formats/gltf/container.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <tuple>

#include <nlohmann/json.hpp>

#include "core/limits.hpp"
#include "formats/gltf/glb.hpp"

namespace pegbar::formats::gltf {
namespace {

namespace fs = std::filesystem;

// glTF itself nests about eight deep; the rest is room for other programs' extras.
constexpr int kDeepestJson = 100;
// The library's message may quote a whole data URI.
constexpr std::size_t kLongestCause = 200;
// Lights change nothing that we keep.
constexpr std::array<std::string_view, 4> kUnderstood = {kUnlit, kTextureTransform, "KHR_mesh_quantization",
                                                         "KHR_lights_punctual"};
// Extensions whose names start so change only how a surface looks.
constexpr std::array<std::string_view, 3> kSurfaceFamilies = {"KHR_materials_", "KHR_texture_", "EXT_texture_"};

[[noreturn]] void refuse_size() {
  throw InputError("its buffers and pictures are over the limit of {} GiB; save a smaller model",
                   limits::kFileBytes >> 30);
}

/// The library would drop a channel that lacks any of these without a word.
void check_channel(const nlohmann::json& channel) {
  const nlohmann::json target = channel.value("target", nlohmann::json::object());
  if (!target.contains("path") || !target["path"].is_string()) refuse("a clip has a channel with no path to drive");
  if (target.contains("node") && !target["node"].is_number_integer()) refuse("a clip drives a node that is no number");
  if (!channel.value("sampler", nlohmann::json()).is_number_integer()) refuse("a clip has a channel with no sampler");
}

/// Likewise a transform that is not all numbers.
void check_node_value(const nlohmann::json& member, const nlohmann::json& value) {
  const bool in_transform = member == "translation" || member == "rotation" || member == "scale" || member == "matrix";
  if (in_transform && !value.is_number()) refuse("a node's {} is not all numbers", member.get<std::string>());
}

/// The library recurses on the JSON and fills every buffer that is declared, so both must be bounded beforehand.
void check_bounds(ByteView text) {
  using nlohmann::json;
  json section;
  json member;
  double buffer_bytes = 0;
  const auto watch = [&](int depth, json::parse_event_t event, const json& parsed) {
    if (depth > kDeepestJson) refuse("not valid glTF (it nests more than {} deep)", kDeepestJson);
    if (event == json::parse_event_t::key && depth <= 3) (depth == 1 ? section : member) = parsed;
    if (parsed.is_number_unsigned() && section == "buffers" && member == "byteLength")
      buffer_bytes += parsed.get<double>();
    if (buffer_bytes > limits::kFileBytes) refuse_size();
    if (section == "nodes" && depth == 4 && event == json::parse_event_t::value) check_node_value(member, parsed);
    const bool ends = event == json::parse_event_t::object_end;
    const bool in_channels = section == "animations" && member == "channels";
    if (in_channels && depth == 4 && ends) check_channel(parsed);
    // Values reach us only inside what is kept, so each buffer, node and channel is kept until it ends.
    if (ends) return in_channels && depth == 5;
    return depth == 0 || section == "buffers" || section == "nodes" || section == "animations";
  };
  // The library reports bad syntax.
  std::ignore = json::parse(text.begin(), text.end(), watch, /*allow_exceptions=*/false);
}

/// The files that a glTF names.
struct Neighbours {
  fs::path folder;
  std::int64_t bytes_left = limits::kFileBytes;

  Bytes read(const std::string& name) {
    std::error_code cause;
    const fs::path file = fs::weakly_canonical(folder / name, cause);
    if (cause || std::ranges::mismatch(folder, file).in1 != folder.end()) {
      throw InputError("it names {}, which is outside its folder; put that file beside it, or export a .glb", name);
    }
    Bytes content = read_file(file);
    bytes_left -= std::ssize(content);
    if (bytes_left < 0) refuse_size();
    return content;
  }
};

/// The library's own would expand a name as a shell does, and look in the working folder too.
tinygltf::FsCallbacks confined_to(Neighbours& neighbours) {
  return {.FileExists = [](const std::string&, void*) { return true; },
          .ExpandFilePath = [](const std::string& name, void*) { return name; },
          .ReadWholeFile =
              [](Bytes* content, std::string*, const std::string& name, void* context) {
                *content = static_cast<Neighbours*>(context)->read(name);
                return true;
              },
          .WriteWholeFile = nullptr,
          .user_data = &neighbours};
}

bool keep_encoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                  int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*context*/) {
  // The range of a buffer view has not been checked yet, so its bytes are fetched later.
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

void check_extensions(const tinygltf::Model& model, Textures textures) {
  for (const std::string& name : model.extensionsRequired) {
    const auto is_family = [&](std::string_view start) { return name.starts_with(start); };
    if (textures == Textures::kSkip && std::ranges::any_of(kSurfaceFamilies, is_family)) continue;
    if (!std::ranges::contains(kUnderstood, name)) {
      throw InputError("it needs the extension {}, which Pegbar does not read; export it without", name);
    }
  }
}

}  // namespace

tinygltf::Model load_model(ByteView file, const fs::path& folder, Textures textures) {
  check_bounds(json_text(file));
  Neighbours neighbours{fs::canonical(folder)};
  tinygltf::TinyGLTF library;
  library.SetFsCallbacks(confined_to(neighbours));
  library.SetImageLoader(&keep_encoded, nullptr);
  library.SetStoreOriginalJSONForExtrasAndExtensions(true);

  tinygltf::Model model;
  std::string cause;
  std::string warning;
  bool loaded = false;
  try {
    loaded = is_binary(file) ? library.LoadBinaryFromMemory(&model, &cause, &warning, file.data(), file.size())
                             : library.LoadASCIIFromString(&model, &cause, &warning,
                                                           reinterpret_cast<const char*>(file.data()), file.size(), "");
  } catch (const std::out_of_range&) {
    cause = "a buffer is empty";
  }
  // First, since an extension that we lack is the likely cause of any other failure.
  check_extensions(model, textures);
  if (!loaded) refuse("not valid glTF ({})", cause.substr(0, std::min(cause.find('\n'), kLongestCause)));
  if (!model.asset.version.starts_with("2."))
    throw InputError("this is glTF {}; export it as glTF 2", model.asset.version);
  return model;
}

Bytes save_model(const tinygltf::Model& model) {
  tinygltf::TinyGLTF library;
  library.SetImageWriter(nullptr, nullptr);
  std::ostringstream stream;
  library.WriteGltfSceneToStream(&model, stream, /*prettyPrint=*/false, /*writeBinary=*/true);
  const ByteView written = bytes_of(stream.view());
  check_written_size(written.size());
  return {written.begin(), written.end()};
}

void check_written_size(std::size_t bytes) {
  if (bytes > limits::kFileBytes) {
    throw InputError("the character is over the limit of {} GiB; use fewer triangles or smaller textures",
                     limits::kFileBytes >> 30);
  }
}

}  // namespace pegbar::formats::gltf
