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

void blur(Mask& values, double sigma) {
  if (sigma <= kWidestBlur) return cv::GaussianBlur(values, values, {}, sigma);
  Mask small;
  cv::resize(values, small, {}, kWidestBlur / sigma, kWidestBlur / sigma, cv::INTER_AREA);
  cv::GaussianBlur(small, small, {}, kWidestBlur);
  cv::resize(small, values, values.size());
}

template <class ValuesIn>
Mask softened(const cv::Rect& window, const Softening& softening, ArtBudget& budget, const ValuesIn& values_in) {
  const cv::Rect wide = widened(window, softening);
  budget.count_painted(wide.size());
  Mask values = values_in(wide);
  if (softening.feather > 0) blur(values, softening.feather);
  if (softening.density < 255) values.convertTo(values, CV_8U, softening.density / 255.0, 255 - softening.density);
  return values(window - wide.tl());
}

}  // namespace

Masks::Masks(const Record& record, std::optional<Path> path, const Header& header)
    : path_(std::move(path)), path_softening_(record.vector_softening) {
  if (path_ && record.rendered_mask && !record.user_softening.any() && !record.vector_softening.any()) {
    stored_ = *record.rendered_mask;
    path_.reset();
  } else if (record.user_mask) {
    stored_ = *record.user_mask;
    stored_softening_ = record.user_softening;
  }
  if (!stored_.rect.empty()) plane_.emplace(stored_.channel, stored_.rect, header);
}

cv::Rect Masks::shown_part(cv::Rect box) const {
  const cv::Rect wide = widened(box, stored_softening_);
  if (stored_softening_.density == 255 && (stored_.outside == 0 || (stored_.rect & wide) == wide)) {
    box &= widened(plane_ ? plane_->painted_box() : cv::Rect(), stored_softening_);
  }
  const std::optional<cv::Rect> bounds = path_ ? path_->bounds() : std::nullopt;
  if (bounds && path_softening_.density == 255) box &= widened(*bounds, path_softening_);
  return box;
}

Mask Masks::stored_values(const cv::Rect& window) const {
  Mask values(window.size(), stored_.outside);
  const cv::Rect part = window & stored_.rect;
  if (plane_ && !part.empty()) levels_of(plane_->read(part)).copyTo(values(part - window.tl()));
  return values;
}

std::optional<LayerMask> Masks::within(const cv::Rect& window, ArtBudget& budget) const {
  if (window.empty() || (!plane_ && !path_ && stored_.outside == 255)) return std::nullopt;
  const cv::Rect shown = shown_part(window);
  if (shown.empty()) return LayerMask();
  Mask values = softened(shown, stored_softening_, budget, [&](const cv::Rect& box) { return stored_values(box); });
  if (path_) {
    const Mask area =
        softened(shown, path_softening_, budget, [&](const cv::Rect& box) { return area_of(*path_, box, budget); });
    cv::multiply(values, area, values, 1.0 / 255);
  }
  if (shown == window && cv::countNonZero(values != 255) == 0) return std::nullopt;
  return LayerMask{values, shown.tl(), 0};
}

}  // namespace pegbar::formats::psd
