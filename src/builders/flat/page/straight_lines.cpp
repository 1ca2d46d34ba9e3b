#include <opencv2/imgproc.hpp>

#include "builders/flat/page/stages.hpp"

namespace pegbar::builders::page {
namespace {

constexpr int kStride = Track::kStride;

/// The middles of thin marks that run across the page, in every `kStride`th column.
Mask crests_of(const Mask& strength, int broadest) {
  constexpr int kFaintest = 7;
  Mask columns;
  cv::resize(strength.colRange(0, strength.cols / kStride * kStride), columns, {strength.cols / kStride, strength.rows},
             0, 0, cv::INTER_AREA);
  cv::GaussianBlur(columns, columns, {1, 5}, 0, 1);
  Mask ridges;
  cv::morphologyEx(columns, ridges, cv::MORPH_TOPHAT, Mask(broadest + 4, 1, 1));
  Mask crests = Mask::zeros(columns.size());
  for (int y = 1; y + 1 < ridges.rows; ++y) {
    for (int x = 0; x < ridges.cols; ++x) {
      if (ridges(y, x) < kFaintest || ridges(y, x) <= ridges(y - 1, x)) continue;
      int last = y;
      while (last + 2 < ridges.rows && ridges(last + 1, x) == ridges(y, x)) ++last;
      if (ridges(last + 1, x) < ridges(y, x)) crests((y + last) / 2, x) = 255;
    }
  }
  return crests;
}

/// Hough's transform, for lines that are nearer level than not. The best supported come first.
std::vector<Track> guesses_from(const Mask& crests, int least_votes) {
  constexpr double kSteepest = 0.62;
  constexpr double kBin = 3;  // Pixels, so that a line on curled paper still gathers votes.
  const double half = crests.cols * kStride / 2.0;
  const int slopes = cvCeil(kSteepest * half / kBin);
  std::vector<cv::Point> points;
  cv::findNonZero(crests, points);
  cv::Mat1f votes = cv::Mat1f::zeros(2 * slopes + 1, cvCeil(crests.rows / kBin) + 2 * slopes + 2);
  for (int row = 0; row < votes.rows; ++row) {
    const double rise = (row - slopes) * kStride / half;
    float* bins = votes[row];
    for (const cv::Point at : points) ++bins[cvRound(at.y / kBin - rise * (at.x - crests.cols / 2.0) + slopes)];
  }
  cv::Mat1f best;
  cv::dilate(votes, best, cv::Mat());
  std::vector<cv::Point> peaks;
  cv::findNonZero((votes == best) & (votes >= least_votes), peaks);
  std::ranges::stable_sort(peaks, std::greater(), [&](cv::Point peak) { return votes(peak); });
  constexpr size_t kMostGuesses = 3000;
  peaks.resize(std::min(peaks.size(), kMostGuesses));
  return mapped(
      peaks, [&](cv::Point peak) { return Track{{(peak.x - slopes) * kBin, (peak.y - slopes) * kBin, 0}, half, {}}; });
}

std::vector<cv::Point> crests_along(const Track& track, const Mask& crests, int slack) {
  std::vector<cv::Point> found;
  for (int column = 0; column < crests.cols; ++column) {
    const int x = column * kStride + kStride / 2;
    const int row = cvRound(track.row_at(x));
    for (const int y : {row, row - 1, row + 1, row - 2, row + 2}) {
      if (std::abs(y - row) > slack || y < 0 || y >= crests.rows || crests(y, column) == 0) continue;
      found.emplace_back(x, y);
      break;
    }
  }
  return found;
}

/// Least squares, with less and less say for the points that stray.
void fit(Track& track, bool may_bow) {
  cv::Matx33d normal = cv::Matx33d::diag({1e-6, 1e-6, may_bow ? 0.05 : 1e9});
  cv::Vec3d moments;
  for (const cv::Point at : track.seen) {
    const double u = at.x / track.half - 1;
    const cv::Vec3d terms(1, u, u * u);
    const double weight = 1 / (1 + std::pow(at.y - track.row_at(at.x), 2));
    normal += weight * terms * terms.t();
    moments += weight * at.y * terms;
  }
  track.terms = normal.solve(moments, cv::DECOMP_LU);
}

/// Keeps the longest stretch whose breaks are only dashes or places where something else is drawn.
void keep_unbroken(std::vector<cv::Point>& seen, const Track& track, const Mask& strength) {
  const int longest_break = std::max(3 * kStride, strength.cols / 40);
  const auto is_bare = [&](int x) {
    return strength(std::clamp(cvRound(track.row_at(x)), 0, strength.rows - 1), x) < 12;
  };
  const auto is_stopped = [&](cv::Point at) {
    constexpr int kAside = 6;
    const auto has_ink = [&](int y) {
      const cv::Rect strip = cv::Rect(at.x - longest_break, y, 2 * longest_break, 1) & cv::Rect({}, strength.size());
      return !strip.empty() && cv::countNonZero(strength(strip) > 40) > 0;
    };
    return has_ink(at.y - kAside) || has_ink(at.y + kAside);
  };
  std::vector<cv::Point> best;
  std::vector<cv::Point> stretch;
  for (size_t i = 0; i < seen.size(); ++i) {
    stretch.push_back(seen[i]);
    if (i + 1 < seen.size()) {
      // White cloth may hide it too, and then there is an outline at each end of the break.
      int bare = 0;
      for (int x = seen[i].x; x < seen[i + 1].x; ++x) bare += is_bare(x) ? 1 : 0;
      if (bare < longest_break || (is_stopped(seen[i]) && is_stopped(seen[i + 1]))) continue;
    }
    if (stretch.size() > best.size()) best = stretch;
    stretch.clear();
  }
  seen = best;
}

/// Chance crossings of a grid or of hatching are not.
int side_by_side(const std::vector<cv::Point>& seen) {
  int joined = 0;
  for (size_t i = 1; i < seen.size(); ++i) joined += seen[i].x - seen[i - 1].x == kStride ? 1 : 0;
  return joined;
}

/// Gives a track the crests on it, if they make a line, so that no other track has them.
bool claim(Track& track, Mask& crests, const Mask& strength, int least, int shortest) {
  keep_unbroken(track.seen, track, strength);
  if (std::ssize(track.seen) < least || track.seen.back().x - track.seen.front().x < shortest) return false;
  if (std::cmp_less(2 * side_by_side(track.seen), track.seen.size())) return false;
  for (const cv::Point at : crests_along(track, crests, 1)) {
    if (at.x >= track.seen.front().x && at.x <= track.seen.back().x) crests(at.y, at.x / kStride) = 0;
  }
  return true;
}

}  // namespace

std::vector<Track> straight_lines(const Mask& strength, int broadest, bool photographed) {
  constexpr int kLeastSide = 64;
  if (std::min(strength.rows, strength.cols) < kLeastSide) return {};
  Mask crests = crests_of(strength, broadest);
  const int least = std::max(10, crests.cols / 28);
  std::vector<Track> tracks;
  // A computer's lines are dead level, which tells them even where little of them shows.
  for (int y = 0; y + 1 < crests.rows && !photographed; ++y) {
    const auto count_in = [&](int row) { return cv::countNonZero(crests.row(row)); };
    if (count_in(y) < std::max(least, count_in(y + 1))) continue;
    Track track{{static_cast<double>(y), 0, 0}, strength.cols / 2.0, {}};
    track.seen = crests_along(track, crests, 1);
    track.terms[0] = cv::mean(track.seen)[1];  // A line of even width lies between two rows.
    if (claim(track, crests, strength, least, strength.cols / 3)) tracks.push_back(track);
  }
  for (Track& track : guesses_from(crests, least)) {
    constexpr int kRefits = 5;
    track.seen = crests_along(track, crests, 2);
    for (int pass = 0; pass < kRefits && side_by_side(track.seen) >= least / 2; ++pass) {
      fit(track, photographed);
      track.seen = crests_along(track, crests, 2);
    }
    if (claim(track, crests, strength, least, 0)) tracks.push_back(track);
  }
  return tracks;
}

}  // namespace pegbar::builders::page
