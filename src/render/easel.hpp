#pragma once

#include <memory>
#include <span>
#include <string>

#include "core/math.hpp"
#include "image/image.hpp"

namespace pegbar::render {

/// A white page to draw a diagram on, in pixels from its top-left corner.
class Easel {
 public:
  explicit Easel(cv::Size size);
  ~Easel();
  Easel(const Easel&) = delete;
  Easel& operator=(const Easel&) = delete;

  /// Scaled to fill `box`.
  void picture(const Image& image, const Box2& box);
  void panel(const Box2& box, const Pixel& colour);
  void line(std::span<const Vec2> points, const Pixel& colour, float width);
  void dot(const Vec2& centre, float radius, const Pixel& colour);

  struct Lettering {
    float size = 13;  ///< Pixels.
    Pixel colour = {40, 40, 46, 255};
    bool bold = false;
    float align = 0;    ///< The share of its width that lies left of the place given.
    float room = 1000;  ///< Wider text is cut short.
  };

  /// One line in any script, centred in height on `place`.
  void text(const std::string& words, const Vec2& place, const Lettering& lettering);

  [[nodiscard]] Image image() const;

 private:
  struct Tools;
  std::unique_ptr<Tools> tools_;
};

}  // namespace pegbar::render
