#include "formats/gltf/accessors.hpp"

#include <cmath>
#include <cstring>
#include <limits>

namespace pegbar::formats::gltf {
namespace {

// About ten million skinned and textured vertices, over every use of every accessor in a file.
constexpr std::size_t kMostNumbers = 250'000'000;
// What a list costs in memory however short it is, in numbers.
constexpr std::size_t kListOverhead = 64;

/// Where the elements of an accessor, or of its sparse indices or values, lie.
struct Layout {
  int view = 0;
  std::size_t offset = 0;
  int component = 0;
  bool normalized = false;
};

template <class Component>
void unpack_as(const tinygltf::Model& model, const Layout& layout, Eigen::MatrixXd& values) {
  const ByteView bytes = view_bytes(model, layout.view);
  const std::size_t size = values.rows() * sizeof(Component);
  const std::size_t stride = std::max(model.bufferViews[layout.view].byteStride, size);
  if (layout.offset > bytes.size() || (values.cols() - 1) * stride + size > bytes.size() - layout.offset) {
    refuse("an accessor runs past the end of buffer view {}", layout.view);
  }
  for (Eigen::Index element = 0; element < values.cols(); ++element) {
    for (Eigen::Index i = 0; i < values.rows(); ++i) {
      Component value{};
      std::memcpy(&value, &bytes[layout.offset + element * stride + i * sizeof value], sizeof value);
      values(i, element) = value;
    }
  }
  if (std::is_integral_v<Component> && layout.normalized) {
    for (double& value : values.reshaped()) value = std::max(value / std::numeric_limits<Component>::max(), -1.0);
  }
}

void unpack(const tinygltf::Model& model, const Layout& layout, Eigen::MatrixXd& values) {
  switch (layout.component) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return unpack_as<std::int8_t>(model, layout, values);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return unpack_as<std::uint8_t>(model, layout, values);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return unpack_as<std::int16_t>(model, layout, values);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return unpack_as<std::uint16_t>(model, layout, values);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return unpack_as<std::uint32_t>(model, layout, values);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return unpack_as<float>(model, layout, values);
    default:
      refuse("an accessor has the unknown component type {}", layout.component);
  }
}

void apply_sparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor, Eigen::MatrixXd& values) {
  const auto& sparse = accessor.sparse;
  if (sparse.count < 1 || sparse.count > values.cols()) refuse("a sparse accessor has a count of {}", sparse.count);
  Eigen::MatrixXd places(1, sparse.count);
  Eigen::MatrixXd changes(values.rows(), sparse.count);
  unpack(model,
         {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), sparse.indices.componentType},
         places);
  unpack(model,
         {sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset), accessor.componentType,
          accessor.normalized},
         changes);
  for (int i = 0; i < sparse.count; ++i) {
    const bool inside = places(i) >= 0 && places(i) < static_cast<double>(values.cols());
    if (!inside) refuse("a sparse accessor changes element {} of {}", places(i), values.cols());
    values.col(static_cast<Eigen::Index>(places(i))) = changes.col(i);
  }
}

void check_writable(std::span<const float> values) {
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
    throw InputError("the character holds a number that is not finite; check what it was made from");
  }
}

/// An accessor with no data yet.
tinygltf::Accessor describe(int numbers, int component, int type) {
  tinygltf::Accessor accessor;
  accessor.componentType = component;
  accessor.type = type;
  accessor.count = numbers / tinygltf::GetNumComponentsInType(type);
  return accessor;
}

int add_dense(tinygltf::Model& model, tinygltf::Accessor accessor, ByteView bytes, int target) {
  accessor.bufferView = add_view(model, bytes, target);
  return add(model.accessors, std::move(accessor));
}

}  // namespace

ByteView buffer_bytes(const tinygltf::Model& model, int buffer, std::size_t offset, std::size_t length) {
  const ByteView whole = item(model.buffers, buffer, "buffer").data;
  if (offset > whole.size() || length > whole.size() - offset) refuse("a view runs past the end of its buffer");
  return whole.subspan(offset, length);
}

ByteView view_bytes(const tinygltf::Model& model, int view) {
  const tinygltf::BufferView& range = item(model.bufferViews, view, "buffer view");
  return buffer_bytes(model, range.buffer, range.byteOffset, range.byteLength);
}

Eigen::MatrixXd AccessorReader::read(int index, int width) {
  const tinygltf::Accessor& accessor = item(model_.accessors, index, "accessor");
  if (tinygltf::GetNumComponentsInType(accessor.type) != width)
    refuse("accessor {} is of the wrong type for its use", index);
  if (accessor.count == 0) refuse("accessor {} is empty", index);
  if (accessor.count > (kMostNumbers - numbers_read_) / width) {
    throw InputError("its meshes and clips hold over the limit of {} million numbers; save a smaller model",
                     kMostNumbers / 1'000'000);
  }
  numbers_read_ = std::min(numbers_read_ + accessor.count * width + kListOverhead, kMostNumbers);

  Eigen::MatrixXd values = Eigen::MatrixXd::Zero(width, static_cast<Eigen::Index>(accessor.count));
  if (accessor.bufferView != -1) {
    unpack(model_, {accessor.bufferView, accessor.byteOffset, accessor.componentType, accessor.normalized}, values);
  }
  if (accessor.sparse.isSparse) apply_sparse(model_, accessor, values);
  if (!values.allFinite()) refuse("accessor {} holds a number that is not finite", index);
  return values;
}

Eigen::VectorXf numbers_or(const std::vector<double>& numbers, const Eigen::VectorXf& absent, std::string_view what) {
  if (numbers.empty()) return absent;
  if (count(numbers) != absent.size()) refuse("{} has {} numbers, not {}", what, numbers.size(), absent.size());
  Eigen::VectorXf values = Eigen::Map<const Eigen::VectorXd>(numbers.data(), absent.size()).cast<float>();
  if (!values.allFinite()) refuse("{} holds a number that is not finite", what);
  return values;
}

std::vector<double> to_numbers(std::span<const float> values) {
  check_writable(values);
  return {values.begin(), values.end()};
}

tinygltf::Accessor describe_floats(std::span<const float> values, int type) {
  check_writable(values);
  tinygltf::Accessor accessor = describe(count(values), TINYGLTF_COMPONENT_TYPE_FLOAT, type);
  // Positions and key times must state their range.
  if (type == TINYGLTF_TYPE_VEC3 || type == TINYGLTF_TYPE_SCALAR) {
    const int width = tinygltf::GetNumComponentsInType(type);
    const Eigen::Map<const Eigen::MatrixXf> elements(values.data(), width, count(values) / width);
    for (int i = 0; i < width; ++i) {
      accessor.minValues.push_back(elements.row(i).minCoeff());
      accessor.maxValues.push_back(elements.row(i).maxCoeff());
    }
  }
  return accessor;
}

int add_view(tinygltf::Model& model, ByteView bytes, int target) {
  model.buffers.resize(1);
  Bytes& buffer = model.buffers[0].data;
  tinygltf::BufferView view;
  view.buffer = 0;
  view.byteOffset = buffer.size();
  view.byteLength = bytes.size();
  view.target = target;
  buffer.insert(buffer.end(), bytes.begin(), bytes.end());
  buffer.resize((buffer.size() + 3) / 4 * 4);
  return add(model.bufferViews, std::move(view));
}

int add_floats(tinygltf::Model& model, std::span<const float> values, int type, int target) {
  return add_dense(model, describe_floats(values, type), raw(values), target);
}

int add_offsets(tinygltf::Model& model, const std::vector<Vec3>& offsets) {
  const std::span<const float> values(offsets[0].data(), 3 * offsets.size());
  std::vector<int> places;
  std::vector<Vec3> changes;
  for (int i = 0; i < count(offsets); ++i) {
    // A sparse accessor must change something.
    if (i > 0 && offsets[i] == Vec3::Zero()) continue;
    places.push_back(i);
    changes.push_back(offsets[i]);
  }
  if (raw<int>(places).size() + raw<Vec3>(changes).size() >= values.size_bytes()) {
    return add_floats(model, values, TINYGLTF_TYPE_VEC3, TINYGLTF_TARGET_ARRAY_BUFFER);
  }
  tinygltf::Accessor accessor = describe_floats(values, TINYGLTF_TYPE_VEC3);
  accessor.sparse = {.count = count(places),
                     .isSparse = true,
                     .indices = {0, add_view(model, raw<int>(places)), TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT},
                     .values = {add_view(model, raw<Vec3>(changes)), 0}};
  return add(model.accessors, std::move(accessor));
}

int add_indices(tinygltf::Model& model, std::span<const int> values, int type, int target) {
  // The largest value of a type is kept for restarting a strip.
  if (std::ranges::max(values) >= std::numeric_limits<std::uint16_t>::max()) {
    return add_dense(model, describe(count(values), TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, type), raw(values), target);
  }
  const std::vector<std::uint16_t> narrow(values.begin(), values.end());
  return add_dense(model, describe(count(values), TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, type),
                   raw<std::uint16_t>(narrow), target);
}

}  // namespace pegbar::formats::gltf
