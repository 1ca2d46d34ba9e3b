#pragma once

#include <atomic>

#include "paint/media/cel.hpp"

namespace pegbar::paint {

struct PaintOptions {
  std::optional<cv::Size> size = {};  ///< If not given, the page's. The page is fitted into the middle of it.
  float paper_alpha = 1;
  Vec2 view = Vec2::Zero();  ///< Yaw and pitch, added to the drawing's own.
};

/// How a drawing's page lies on a picture of this size.
Raster raster_for(const Drawing& drawing, cv::Size size);

/// How far apart the nodes of its lines are.
float node_spacing(const Drawing& drawing);

/// Its own number of frames, or as many as its keys and takes need.
int frames_of(const Drawing& drawing);

/// The frames of a drawing, which must outlive it. Each is made from nothing but its number, and a layer is painted
/// again only when it has changed.
class Painter {
 public:
  explicit Painter(const Drawing& drawing, const PaintOptions& options = {});
  ~Painter();
  Painter(const Painter&) = delete;

  [[nodiscard]] cv::Size size() const { return size_; }

  /// Counted from 1, with straight alpha. May be called from several threads at once.
  [[nodiscard]] Image frame(int number) const;

  /// How many times a layer has been painted.
  [[nodiscard]] int layers_painted() const { return layers_painted_; }

 private:
  struct Player;
  struct Setting;
  struct Shown;

  [[nodiscard]] Shown shown(const Player& player, int frame, Setting setting) const;
  [[nodiscard]] std::shared_ptr<const PaintedCel> cel_of(const Player& player, Traces traces) const;

  PaintOptions options_;
  cv::Size size_;
  cv::Size painted_size_;  ///< Larger for a small picture, in which the paper's grain would sparkle.
  Raster raster_;
  std::unique_ptr<const Player> root_;
  mutable std::atomic<int> layers_painted_ = 0;
};

}  // namespace pegbar::paint
