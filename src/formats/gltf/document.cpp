#include "formats/gltf/document.hpp"

#include "formats/gltf.hpp"
#include "formats/gltf/accessors.hpp"
#include "formats/gltf/glb.hpp"

namespace pegbar::formats {
namespace gltf {
namespace {

using nlohmann::json;

// glTF allows no empty view, so one that is free holds this.
constexpr std::array<std::uint8_t, 4> kFiller{};
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kImageTypes = {
    {{"\x89PNG", "image/png"}, {"\xFF\xD8", "image/jpeg"}, {"RIFF", "image/webp"}, {"\xABKTX", "image/ktx2"}}};

const char* type_name(int type) {
  if (type == TINYGLTF_TYPE_SCALAR) return "SCALAR";
  if (type == TINYGLTF_TYPE_MAT4) return "MAT4";
  return type == TINYGLTF_TYPE_VEC3 ? "VEC3" : "VEC4";
}

/// Gathers the indices at or anywhere below members of the given names, which finds those in extensions too.
void gather_indices(const json& value, const std::set<std::string>& names, bool named, std::set<int>& indices) {
  if (named && value.is_number_integer()) indices.insert(value.get<int>());
  if (value.is_array()) {
    for (const json& element : value) gather_indices(element, names, named, indices);
  } else if (value.is_object()) {
    for (const auto& [name, member] : value.items()) {
      if (name != "extras") gather_indices(member, names, named || names.contains(name), indices);
    }
  }
}

std::set<int> indices_under(const json& value, const std::set<std::string>& names) {
  std::set<int> indices;
  gather_indices(value, names, false, indices);
  return indices;
}

/// Puts an entry in the first free place of a list, or at its end.
int place(json entry, json& list, std::set<int>& free) {
  const int index = free.empty() ? count(list) : free.extract(free.begin()).value();
  list[index] = std::move(entry);
  return index;
}

/// Appends bytes to the one buffer, and points a view or the like at them.
void store(ByteView bytes, json& range, Bytes& buffer) {
  check_written_size(buffer.size() + bytes.size());
  range.update({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
  buffer.insert(buffer.end(), bytes.begin(), bytes.end());
  buffer.resize((buffer.size() + 3) / 4 * 4);
}

}  // namespace

std::set<int> accessors_of(const json& animation) {
  return indices_under(animation, {"input", "output"});
}

Document::Document(ByteView file, const tinygltf::Model& model) : model_(model), root_(json::parse(json_text(file))) {
  for (int view = 0; view < count(model.bufferViews); ++view) views_.push_back(view_bytes(model, view));
}

void Document::release(const std::set<int>& accessors) {
  if (accessors.empty()) return;
  const std::set<int> used =
      indices_under(root_, {"attributes", "indices", "targets", "inverseBindMatrices", "input", "output"});
  std::set<int> views;
  for (const int index : accessors) {
    if (used.contains(index) || index < 0 || index >= count(model_.accessors)) continue;
    json& accessor = root_["accessors"][index];
    views.merge(indices_under(accessor, {"bufferView"}));
    accessor = {{"componentType", TINYGLTF_COMPONENT_TYPE_FLOAT}, {"count", 1}, {"type", "SCALAR"}};
    free_accessors_.insert(index);
  }
  const std::set<int> used_views = indices_under(root_, {"bufferView"});
  for (const int view : views) {
    if (used_views.contains(view) || view < 0 || view >= count(views_)) continue;
    root_["bufferViews"][view] = json::object();
    views_[view] = kFiller;
    free_views_.insert(view);
  }
}

int Document::add_view(ByteView bytes) {
  const int view = place(json::object(), root_["bufferViews"], free_views_);
  views_.resize(root_["bufferViews"].size());
  views_[view] = added_.emplace_back(bytes.begin(), bytes.end());
  return view;
}

int Document::add_floats(std::span<const float> values, int type) {
  const tinygltf::Accessor described = describe_floats(values, type);
  json accessor = {{"bufferView", add_view(raw(values))},
                   {"componentType", described.componentType},
                   {"count", described.count},
                   {"type", type_name(type)}};
  if (type == TINYGLTF_TYPE_SCALAR) accessor.update({{"min", described.minValues}, {"max", described.maxValues}});
  return place(std::move(accessor), root_["accessors"], free_accessors_);
}

void Document::embed_images() {
  for (int index = 0; index < count(model_.images); ++index) {
    const Bytes& content = model_.images[index].image;
    if (content.empty()) continue;
    json& image = root_["images"][index];
    image.erase("uri");
    image["bufferView"] = add_view(content);
    image.emplace("mimeType", "application/octet-stream");
    for (const auto& [signature, type] : kImageTypes) {
      const ByteView start = bytes_of(signature);
      if (std::ranges::mismatch(start, content).in1 == start.end()) image["mimeType"] = type;
    }
  }
}

/// Only those at the end of their lists can go.
void Document::drop_free_places() {
  for (const auto& [name, free] : {std::pair("accessors", &free_accessors_), std::pair("bufferViews", &free_views_)}) {
    json& list = root_[name];
    while (free->contains(count(list) - 1)) list.erase(list.size() - 1);
  }
}

Bytes Document::gather_buffer() {
  Bytes buffer;
  for (int index = 0; index < count(root_["bufferViews"]); ++index) {
    json& view = root_["bufferViews"][index];
    store(views_[index], view, buffer);
    if (!view.contains("extensions")) continue;
    // A compressed copy of the view has a range of its own.
    for (json& range : view["extensions"]) {
      if (!range.contains("buffer")) continue;
      store(buffer_bytes(model_, range.at("buffer"), range.value("byteOffset", 0UL), range.at("byteLength")), range,
            buffer);
    }
  }
  return buffer;
}

Bytes Document::save() && {
  embed_images();
  drop_free_places();
  const Bytes buffer = gather_buffer();
  json described = root_["buffers"].size() == 1 ? root_["buffers"][0] : json::object();
  described.erase("uri");
  described["byteLength"] = buffer.size();
  root_["buffers"] = buffer.empty() ? json() : json::array({described});
  for (const char* list : {"accessors", "animations", "buffers", "bufferViews"}) {
    if (root_[list].empty()) root_.erase(list);
  }
  return pack_glb(root_.dump(-1, ' ', /*ensure_ascii=*/false, json::error_handler_t::replace), buffer);
}

}  // namespace gltf

Bytes glb_as_text(ByteView glb) {
  nlohmann::json root = nlohmann::json::parse(gltf::json_text(glb));
  if (root.contains("buffers")) root["buffers"][0]["uri"] = gltf::buffer_as_uri(glb, root["buffers"][0]["byteLength"]);
  const std::string text = root.dump(2) + '\n';
  gltf::check_written_size(text.size());
  return {text.begin(), text.end()};
}

}  // namespace pegbar::formats
