#pragma once

#include <map>
#include <string>
#include <vector>

#include <opencv2/core.hpp>

#include "formats/svg/labels.hpp"

namespace pegbar::formats::svg {

/// Writes an SVG of just some of a document's elements. librsvg takes a buffer as large as the page for each shape that
/// is translucent, masked or filtered, so a layer on a page of its own size paints many times faster.
class Excerpts {
 public:
  /// The document must outlive this, and stay as it is.
  explicit Excerpts(pugi::xml_node root);

  /// Siblings, within their groups and with all that they refer to. `view` is in the page's pixels, and may reach past
  /// the page without moving anything. It may be called from any thread.
  [[nodiscard]] std::string text_of(const std::vector<pugi::xml_node>& siblings, const cv::Rect2d& view) const;

 private:
  [[nodiscard]] std::vector<pugi::xml_node> referred_to(std::vector<pugi::xml_node> pending) const;

  StyleSheet styles_;
  std::vector<pugi::xml_node> sheets_;
  std::map<std::string, pugi::xml_node, std::less<>> by_id_;
};

std::string printed(pugi::xml_node element);

}  // namespace pegbar::formats::svg
