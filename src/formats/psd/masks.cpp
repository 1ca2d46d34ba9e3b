#include "formats/psd/masks.hpp"

#include <opencv2/imgproc.hpp>

namespace pegbar::formats::psd {
namespace {

/// A wider blur is done on a smaller copy, so that its cost does not grow with the feather.
constexpr double kWidestBlur = 8;

/// With as much round it as a feather reaches.
cv::Rect widened(const cv::Rect& box, const Softening& softening) {
  const int reach = cvCeil(3 * softening.feather);
  return box.empty() ? box : box - cv::Point(reach, reach) + cv::Size(2 * reach, 2 * reach);
}

/// Photoshop's feathers of 2 pixels match a Gaussian, and those of 6 three box blurs that are twice as wide.
cv::Mat1f feather_kernel(double feather) {
  const int reach = cvCeil(3 * feather);
  if (feather <= 2) return cv::getGaussianKernel(2 * reach + 1, feather, CV_32F);
  cv::Mat1f kernel(1, 2 * reach + 1);
  for (int i = -reach; i <= reach; ++i) {
    const double boxes = std::min(std::abs(i) / (2 * feather), 1.5);
    kernel(i + reach) = static_cast<float>(boxes < 0.5 ? 0.75 - boxes * boxes : (1.5 - boxes) * (1.5 - boxes) / 2);
  }
  return kernel / cv::sum(kernel)[0];
}

void blur(Mask& values, double feather) {
  const double scale = std::min(kWidestBlur / feather, 1.0);
  const cv::Mat1f kernel = feather_kernel(feather * scale);
  Mask small;
  cv::resize(values, small, {}, scale, scale, cv::INTER_AREA);
  cv::sepFilter2D(small, small, -1, kernel, kernel);
  cv::resize(small, values, values.size());
}

}  // namespace

std::optional<cv::Rect> Masks::Factor::bounds_near(const cv::Rect& box) const {
  if (softening.density < 255) return std::nullopt;
  if (path) return path->bounds();
  if (stored.outside != 0 && (stored.rect & box) != box) return std::nullopt;
  return plane ? union_of(plane->painted_bands()) : cv::Rect();
}

Mask Masks::Factor::hard_values(const cv::Rect& window, ArtBudget& budget) const {
  if (path) return area_of(*path, window, budget);
  Mask whole(window.size(), stored.outside);
  const cv::Rect part = window & stored.rect;
  if (plane && !part.empty()) levels_of(plane->read(part)).copyTo(whole(part - window.tl()));
  return whole;
}

Mask Masks::Factor::values(const cv::Rect& window, ArtBudget& budget) const {
  const cv::Rect wide = widened(window, softening);
  budget.count_painted(wide.size());
  Mask soft = hard_values(wide, budget);
  if (softening.feather > 0) blur(soft, softening.feather);
  if (softening.density < 255) soft.convertTo(soft, CV_8U, softening.density / 255.0, 255 - softening.density);
  return soft(window - wide.tl());
}

Masks::Masks(const Record& record, const Header& header, std::optional<Path> path,
             const std::optional<StoredMask>& path_drawn) {
  const bool is_soft = record.user_softening.any() || record.vector_softening.any();
  if (path && record.rendered_mask && !(record.user_mask && is_soft)) {
    add(*record.rendered_mask, record.vector_softening, header);
    return;
  }
  if (record.user_mask) add(*record.user_mask, record.user_softening, header);
  if (path && path_drawn) {
    add(*path_drawn, record.vector_softening, header);
  } else if (path) {
    factors_.push_back({record.vector_softening, std::move(path), {}, {}});
  }
}

void Masks::add(const StoredMask& stored, const Softening& softening, const Header& header) {
  if (stored.rect.empty() && stored.outside == 255) return;
  factors_.push_back({softening, {}, stored, {}});
  if (!stored.rect.empty()) factors_.back().plane.emplace(stored.channel, stored.rect, header);
}

cv::Rect Masks::shown_part(cv::Rect box) const {
  for (const Factor& factor : factors_) {
    if (const auto bounds = factor.bounds_near(widened(box, factor.softening)))
      box &= widened(*bounds, factor.softening);
  }
  return box;
}

std::optional<LayerMask> Masks::within(const cv::Rect& window, ArtBudget& budget) const {
  if (window.empty() || factors_.empty()) return std::nullopt;
  const cv::Rect shown = shown_part(window);
  if (shown.empty()) return LayerMask();
  Mask values = factors_.front().values(shown, budget);
  if (factors_.size() > 1) cv::multiply(values, factors_.back().values(shown, budget), values, 1.0 / 255);
  if (shown == window && cv::countNonZero(values != 255) == 0) return std::nullopt;
  return LayerMask{values, shown.tl(), 0};
}

}  // namespace pegbar::formats::psd
