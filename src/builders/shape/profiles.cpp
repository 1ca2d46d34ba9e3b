#include "builders/shape/profiles.hpp"

#include <opencv2/imgproc.hpp>

#include "image/fields.hpp"

namespace pegbar::builders {
namespace {

/// A part that lies level is as slim as each upright section of it, which a row of the inflation understates.
void taper(cv::Mat1f& bulge, const cv::Mat1f& distance, const Vec2& size) {
  const float longness = smoothstep(1.2F, 2.2F, size.x() / size.y());
  if (longness == 0) return;
  cv::Mat1f heights;
  cv::reduce(cv::min(cv::max(distance + 0.5F, 0), 1), heights, 0, cv::REDUCE_SUM);
  cv::GaussianBlur(heights, heights, {0, 0}, 2);
  cv::pow(heights, longness, heights);
  bulge = bulge.mul(cv::repeat(heights, bulge.rows, 1));
}

void scale_rows_to_peak(cv::Mat1f& values) {
  for (int y = 0; y < values.rows; ++y) {
    const float peak = *std::max_element(values[y], values[y] + values.cols);
    for (int x = 0; x < values.cols && peak > 0; ++x) values(y, x) /= peak;
  }
}

/// Where each run of a row begins and ends, in columns.
std::vector<std::pair<float, float>> runs_in(const float* distance, int columns) {
  std::vector<std::pair<float, float>> runs;
  for (int x = 1; x < columns; ++x) {
    if ((distance[x] > 0) == (distance[x - 1] > 0)) continue;
    const float edge = static_cast<float>(x) - distance[x] / (distance[x] - distance[x - 1]);
    if (distance[x] > 0) runs.emplace_back(edge, static_cast<float>(columns - 1));
    if (distance[x] <= 0 && !runs.empty()) runs.back().second = std::max(edge, runs.back().first + 1e-3F);
  }
  return runs;
}

cv::Mat1f across_runs(const cv::Mat1f& distance) {
  cv::Mat1f across(distance.size(), 1.0F);
  for (int y = 0; y < distance.rows; ++y) {
    for (const auto& [left, right] : runs_in(distance[y], distance.cols)) {
      for (int x = static_cast<int>(left); static_cast<float>(x) < right; ++x) {
        across(y, x) = std::clamp((2 * static_cast<float>(x) - left - right) / (right - left), -1.0F, 1.0F);
      }
    }
  }
  return across;
}

/// One side of a row, and how it departs from an ellipse's profile: upward for a sign of 1, downward for -1.
struct HalfRow {
  Profiles& profiles;
  int y;
  float side;

  [[nodiscard]] bool holds(int x) const {
    return profiles.distance(y, x) > 0 && (profiles.across(y, x) >= 0) == (side > 0);
  }
  [[nodiscard]] float departure(int x, float sign) const {
    return std::max(sign * (profiles.fullness(y, x) - 1 + square(profiles.across(y, x))), 0.0F);
  }

  [[nodiscard]] float mean_departure(float sign) const {
    float total = 0;
    float width = 0;
    for (int x = 0; x < profiles.distance.cols; ++x) {
      if (!holds(x)) continue;
      total += departure(x, sign);
      ++width;
    }
    return total / std::max(width, 1.0F);
  }

  void reduce(float sign, float share) const {
    for (int x = 0; x < profiles.distance.cols; ++x) {
      if (holds(x)) profiles.fullness(y, x) -= sign * share * departure(x, sign);
    }
  }
};

cv::Mat1f blurred_down(const cv::Mat1f& values, float rows) {
  cv::Mat1f result;
  cv::GaussianBlur(values, result, {1, 2 * static_cast<int>(2.5F * rows) + 1}, 0, rows);
  return result;
}

/// For each row, how far its two outer edges stand out from their neighbours above and below, in cells.
cv::Mat1f edge_bumps(const Profiles& profiles, float rows) {
  cv::Mat1f edges(profiles.distance.rows, 2, 0.0F);
  for (int y = 0; y < edges.rows; ++y) {
    const auto runs = runs_in(profiles.distance[y], profiles.distance.cols);
    // Past the ends the edges meet in the middle, so that a rounded end counts as going all round.
    const float middle = static_cast<float>(profiles.distance.cols) / 2;
    edges(y, 0) = runs.empty() ? -middle : -runs.front().first;
    edges(y, 1) = runs.empty() ? middle : runs.back().second;
  }
  return edges - blurred_down(edges, rows);
}

}  // namespace

Profiles::Profiles(const Silhouette& silhouette, const geometry::Volume& volume) {
  constexpr int kMargin = 4;
  const Vec2 first(silhouette.bounds.min().x() - kMargin * volume.cell, volume.origin.y());
  const Lattice lattice{
      first.array() - volume.cell / 2,
      volume.cell,
      {static_cast<int>(silhouette.bounds.sizes().x() / volume.cell) + 2 * kMargin + 2, volume.size.y()}};
  distance.create(lattice.size);
  for (int y = 0; y < distance.rows; ++y) {
    for (int x = 0; x < distance.cols; ++x)
      distance(y, x) = silhouette.depth_inside(lattice.centre(x, y)) / volume.cell;
  }
  Mask open(lattice.size, 0);
  for (const PartDrawing& sequel : silhouette.sequels) open |= sequel.coverage_on(lattice, 1);
  fullness = image::poisson_bulge(distance, open);
  taper(fullness, distance, silhouette.bounds.sizes());
  scale_rows_to_peak(fullness);
  across = across_runs(distance);
  for (int z = 0; z < volume.size.z(); ++z) {
    for (int x = 0; x < volume.size.x(); ++x) {
      const float column = (silhouette.heading.right.dot(volume.position(x, 0, z)) - first.x()) / volume.cell;
      columns.push_back(std::clamp(column, 0.0F, static_cast<float>(distance.cols) - 1.001F));
    }
  }
}

void round_off(Profiles& one, Profiles& other) {
  for (int y = 0; y < one.fullness.rows; ++y) {
    const std::array<HalfRow, 4> halves{{{one, y, -1}, {one, y, 1}, {other, y, -1}, {other, y, 1}}};
    const auto is_one_run = [y](const Profiles& profiles) {
      return runs_in(profiles.distance[y], profiles.distance.cols).size() == 1;
    };
    for (const float sign : {1.0F, -1.0F}) {
      std::array<float, 4> amounts{};
      std::transform(halves.begin(), halves.end(), amounts.begin(),
                     [&](const HalfRow& half) { return half.mean_departure(sign); });
      if (sign < 0 && !(is_one_run(one) && is_one_run(other))) continue;
      // Flatness belongs to a whole row, but a wing to one side of it.
      for (int k = 0; k < 4 && sign > 0; k += 2) amounts[k] = amounts[k + 1] = (amounts[k] + amounts[k + 1]) / 2;
      const float shared = *std::min_element(amounts.begin(), amounts.end());
      for (int k = 0; k < 4 && shared > 0; ++k) halves[k].reduce(sign, shared / amounts[k]);
    }
  }
}

void localise_bumps(Profiles& one, Profiles& other) {
  constexpr float kBumpSize = 0.25F;  // Of the part's inner radius.
  constexpr float kBumpWidth = 0.2F;  // The fullness by which a bump has died away: under half the way round.
  const auto radius = [](const Profiles& profiles) {
    return *std::max_element(profiles.distance.begin(), profiles.distance.end());
  };
  const float rows = kBumpSize * std::min(radius(one), radius(other));
  if (rows < 1.5F) return;
  cv::Mat1f bumps;
  cv::hconcat(edge_bumps(one, rows), edge_bumps(other, rows), bumps);
  cv::Mat1f shared(bumps.rows, 1);
  cv::Mat1f largest(bumps.rows, 1);
  for (int y = 0; y < bumps.rows; ++y) {
    const auto [least, most] = std::minmax_element(bumps[y], bumps[y] + 4);
    shared(y) = std::max({*least, -*most, 0.0F});
    largest(y) = std::max(*most, -*least) + 0.01F;
  }
  const cv::Mat1f ringness = blurred_down(shared, rows / 2) / blurred_down(largest, rows / 2);
  for (Profiles* profiles : {&one, &other}) {
    const cv::Mat1f even = blurred_down(profiles->fullness, rows);
    for (int y = 0; y < even.rows; ++y) {
      for (int x = 0; x < even.cols; ++x) {
        float& fullness = profiles->fullness(y, x);
        fullness +=
            smoothstep(0.4F, 0.15F, ringness(y)) * smoothstep(0, kBumpWidth, fullness) * (even(y, x) - fullness);
      }
    }
    scale_rows_to_peak(profiles->fullness);
  }
}

void thicken_slivers(Profiles& profiles) {
  constexpr float kLeastFullness = 0.06F;  // A quarter of the row's depth.
  cv::Mat1f nearby;
  cv::dilate(profiles.fullness, nearby, cv::Mat(), {-1, -1}, 2);
  cv::GaussianBlur(nearby, nearby, {5, 5}, 0);
  // The rim of a thick body is not a sliver, and would come out flat.
  profiles.fullness += cv::max(kLeastFullness - 0.4F * nearby, 0);
}

}  // namespace pegbar::builders
