#include "builders/cutout/binding.hpp"

#include <Eigen/LU>

namespace pegbar::cutout {
namespace {

// Against 1 for a vertex: enough to settle what too few vertices leave open, as squared units of the rig.
constexpr double kSetupPull = 1e-3;

/// The map that best takes the placed vertices to where the bone has them, and is otherwise like `guess`.
Affine2 fit_bind(const std::vector<const Pull*>& pulls, const std::vector<std::optional<Point2>>& placed,
                 const Affine2& guess) {
  Eigen::Matrix3d normal = Eigen::Vector3d(kSetupPull, kSetupPull, 1e-9).asDiagonal();
  Eigen::Matrix<double, 2, 3> misses = Eigen::Matrix<double, 2, 3>::Zero();
  for (const Pull* pull : pulls) {
    const std::optional<Point2>& vertex = placed[pull->vertex];
    if (!vertex) continue;
    const Eigen::Vector3d point = vertex->homogeneous();
    normal += point * point.transpose();
    misses += (pull->place - guess * *vertex) * point.transpose();
  }
  Affine2 fitted = guess;
  fitted.affine() += misses * normal.inverse();
  // Vertices in a row, rounded, can call for a map that flattens the mesh.
  const double swelling = fitted.linear().determinant() / guess.linear().determinant();
  return std::abs(std::log(std::abs(swelling))) < 3 ? fitted : guess;
}

}  // namespace

Binding bind_mesh(const Attachment& mesh, const Moment& setup, const Binds& known) {
  std::map<int, std::vector<const Pull*>> waiting;
  for (const Pull& pull : mesh.pulls) waiting[pull.bone].push_back(&pull);
  std::vector<std::optional<Point2>> placed(mesh.vertices());
  Binding binding{{}, known};
  while (!waiting.empty()) {
    const auto anchored = [&](const auto& bone) {
      const auto is_placed = [&](const Pull* pull) { return placed[pull->vertex].has_value(); };
      return std::tuple(known.contains(bone.first), std::ranges::count_if(bone.second, is_placed), bone.second.size());
    };
    const auto next = std::ranges::max_element(waiting, {}, anchored);
    const auto& [bone, pulls] = *next;
    const Affine2 from_bone =
        binding.binds.try_emplace(bone, fit_bind(pulls, placed, setup.bones[bone].inverse())).first->second.inverse();
    for (const Pull* pull : pulls) {
      if (!placed[pull->vertex]) placed[pull->vertex] = from_bone * pull->place;
    }
    waiting.erase(next);
  }
  for (const std::optional<Point2>& vertex : placed) binding.vertices.push_back(vertex.value_or(Point2::Zero()));
  for (const Pull& pull : mesh.pulls) {
    const Point2 miss = binding.binds[pull.bone] * binding.vertices[pull.vertex] - pull.place;
    binding.miss = std::max(binding.miss, pull.weight * miss.norm());
  }
  return binding;
}

}  // namespace pegbar::cutout
