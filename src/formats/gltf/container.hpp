#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

// Debian builds the library with no options, and TinyGLTF's inline constructor must agree: define none here.
#include <tiny_gltf.h>

#include "core/error.hpp"
#include "core/files.hpp"

namespace pegbar::formats::gltf {

inline constexpr const char* kUnlit = "KHR_materials_unlit";
inline constexpr const char* kTextureTransform = "KHR_texture_transform";

enum class Textures { kRead, kSkip };

/// Parses a .glb or .gltf with the files that it names, which must lie in `folder` or below. No count or index
/// in the result has been checked. An image that has a URI holds its file's bytes, not decoded.
tinygltf::Model load_model(ByteView file, const std::filesystem::path& folder, Textures textures);

Bytes save_model(const tinygltf::Model& model);

/// Refuses to write more than could be read back.
void check_written_size(std::size_t bytes);

/// Refuses a file that breaks glTF's rules.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) {
  throw InputError("{}; export it again", fmt::format(cause, std::forward<Args>(args)...));
}

/// The item that an index from the file names.
template <class Item>
const Item& item(const std::vector<Item>& items, int index, std::string_view kind) {
  if (index < 0 || static_cast<std::size_t>(index) >= items.size()) refuse("there is no {} {}", kind, index);
  return items[index];
}

/// Appends an item and gives its index.
template <class Item>
int add(std::vector<Item>& items, Item added) {
  items.push_back(std::move(added));
  return static_cast<int>(items.size()) - 1;
}

}  // namespace pegbar::formats::gltf
