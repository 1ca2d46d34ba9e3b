#pragma once

#include <span>
#include <vector>

#include "core/math.hpp"
#include "formats/gltf/container.hpp"

namespace pegbar::formats::gltf {

/// These refuse a range that leaves its buffer.
ByteView buffer_bytes(const tinygltf::Model& model, int buffer, std::size_t offset, std::size_t length);
ByteView view_bytes(const tinygltf::Model& model, int view);

/// Reads accessors of any layout. Refuses one that leaves its buffer or holds a number that is not finite.
class AccessorReader {
 public:
  explicit AccessorReader(const tinygltf::Model& model) : model_(model) {}

  /// A column for each element, which must have `width` components. Doubles hold any index exactly.
  Eigen::MatrixXd read(int index, int width);

  template <int Width>
  std::vector<Eigen::Matrix<float, Width, 1>> vectors(int index) {
    const Eigen::MatrixXd values = read(index, Width);
    std::vector<Eigen::Matrix<float, Width, 1>> result(values.cols());
    for (int i = 0; i < count(result); ++i) result[i] = values.block<Width, 1>(0, i).template cast<float>();
    return result;
  }

 private:
  const tinygltf::Model& model_;
  std::size_t numbers_read_ = 0;  ///< A small file can name one large accessor many times.
};

/// A property of a fixed length, or `absent` if the file leaves it out.
Eigen::VectorXf numbers_or(const std::vector<double>& numbers, const Eigen::VectorXf& absent, std::string_view what);

/// Numbers for a property. Throws InputError if one is not finite.
std::vector<double> to_numbers(std::span<const float> values);

template <int Size>
std::vector<double> to_numbers(const Eigen::Matrix<float, Size, 1>& values) {
  return to_numbers(std::span<const float>(values.data(), Size));
}

template <class Value>
ByteView raw(std::span<const Value> values) {
  return {reinterpret_cast<const std::uint8_t*>(values.data()), values.size_bytes()};
}

/// An accessor for the values, with no data yet. Throws InputError if a number is not finite.
tinygltf::Accessor describe_floats(std::span<const float> values, int type);

/// Appends to the model's one buffer, and gives the new view's index.
int add_view(tinygltf::Model& model, ByteView bytes, int target = 0);

/// Gives the new accessor's index. `type` is a TINYGLTF_TYPE, and `target` a TINYGLTF_TARGET or 0.
/// Throws InputError if a number is not finite.
int add_floats(tinygltf::Model& model, std::span<const float> values, int type, int target = 0);

/// Likewise for a morph target, as a sparse accessor if that is smaller.
int add_offsets(tinygltf::Model& model, const std::vector<Vec3>& offsets);

/// Likewise, in 16 bits if the values allow.
int add_indices(tinygltf::Model& model, std::span<const int> values, int type, int target);

}  // namespace pegbar::formats::gltf
