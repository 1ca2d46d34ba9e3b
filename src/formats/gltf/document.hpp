#pragma once

#include <deque>
#include <set>
#include <span>
#include <vector>

#include <nlohmann/json.hpp>

#include "formats/gltf/container.hpp"

namespace pegbar::formats::gltf {

/// A glTF file as its own JSON, to be changed and written again. Writing tinygltf's model would drop whatever that has
/// no field for. No accessor or view is renumbered, since an extension that we do not know may refer to it.
class Document {
 public:
  /// `model` was loaded from `file`, and must outlive this.
  Document(ByteView file, const tinygltf::Model& model);

  nlohmann::json& root() { return root_; }

  /// Frees those of the accessors, and of their views, that nothing in the JSON still uses. Their places are used
  /// again.
  void release(const std::set<int>& accessors);

  /// Gives the new accessor's index. `type` is a TINYGLTF_TYPE. Throws InputError if a number is not finite.
  int add_floats(std::span<const float> values, int type);

  /// Binary glTF with every buffer and picture inside it.
  Bytes save() &&;

 private:
  int add_view(ByteView bytes);
  void embed_images();
  void drop_free_places();
  Bytes gather_buffer();

  const tinygltf::Model& model_;
  nlohmann::json root_;
  std::vector<ByteView> views_;  ///< The content of each buffer view.
  std::deque<Bytes> added_;      ///< Owns that of the new ones.
  std::set<int> free_accessors_;
  std::set<int> free_views_;
};

/// Every accessor that an animation's samplers name.
std::set<int> accessors_of(const nlohmann::json& animation);

}  // namespace pegbar::formats::gltf
