#include "paint/painter.hpp"

#include <mutex>

#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "core/plane.hpp"
#include "paint/media/kernels.hpp"
#include "paint/tween/animation.hpp"

namespace pegbar::paint {
namespace {

std::array<const Keyed*, 7> keyed_of(const DrawnLayer& layer) {
  return {&layer.move, &layer.turn, &layer.scale, &layer.opacity, &layer.order, &layer.yaw, &layer.pitch};
}

std::set<int> key_frames(const DrawnLayer& layer) {
  std::set<int> frames{1};
  for (const PoseKey& key : layer.keys) frames.insert(key.frame);
  for (const Keyed* keyed : keyed_of(layer)) {
    for (const Keyed::Key& key : keyed->keys) frames.insert(key.frame);
  }
  return frames;
}

Affine2 transform_of(const DrawnLayer& layer, int frame) {
  const Vec4 scale = layer.scale.value(frame);
  const Vec4 move = layer.move.value(frame);
  const Linear2 linear = turn_by(-kDegree * layer.turn.number(frame)) * Point2(scale.x(), scale.y()).asDiagonal();
  const Point2 pivot = layer.pivot.cast<double>();
  return affine_of(linear, Point2(move.x(), move.y()) + (pivot - linear * pivot));
}

/// The paper grows and shrinks with its layer only a little, so that its grain is never a blur or a sparkle.
void place_on_page(const Affine2& map, bool paper_travels, Traces& traces) {
  const Linear2 linear = map.linear();
  const double area = linear.determinant();
  const auto scale = tamed(std::sqrt(std::abs(area)));
  const float slip = scale / std::clamp(scale, 0.75F, 1.5F);
  const Point middle = slip == 1 ? Point() : bounds_of(traces).middle();
  for (Trace& trace : traces) trace.brush.radius *= scale;
  for_each_node(traces, [&](Node& node) {
    const double x = node.at.real();
    const double y = node.at.imag();
    node.at = {tamed(map(0, 0) * x + map(0, 1) * y + map(0, 2)), tamed(map(1, 0) * x + map(1, 1) * y + map(1, 2))};
    node.radius = tamed(node.radius * scale);
    node.paper = middle + slip * (node.paper - middle);
    node.paper = {tamed(node.paper.real()), tamed(node.paper.imag())};
    node.along = tamed(node.along * slip);
    if (area < 0) node.paper = std::conj(node.paper);
    if (!paper_travels) node.paper = node.at;
  });
}

/// Each mark again, first, in the paper's colour.
void add_backing(Traces& traces) {
  Traces backed;
  for (const Trace& trace : traces) {
    if (trace.brush.medium == Medium::kEraser) continue;
    backed.push_back(trace);
    backed.back().brush = {.medium = Medium::kBacking,
                           .radius = trace.brush.radius,
                           .softness = is_wet(trace.brush.medium) ? 0 : trace.brush.softness};
  }
  traces.insert_range(traces.begin(), backed);
}

std::array<float, 3> channels_of(const Vec3& colour) {
  return {colour.x(), colour.y(), colour.z()};
}

}  // namespace

/// What is kept of a layer from frame to frame.
struct Painter::Player {
  Player(const DrawnLayer& of, float spacing) : layer(of), animation(of, spacing), keys(key_frames(of)) {
    const auto player_of = [&](const DrawnLayer& child) { return std::make_unique<const Player>(child, spacing); };
    layers = mapped(layer.layers, player_of);
    masks = mapped(layer.masks, player_of);
  }

  struct Kept {
    Traces traces;
    PaintedCel cel;
  };

  const DrawnLayer& layer;
  Animation animation;
  std::set<int> keys;
  std::vector<std::unique_ptr<const Player>> layers;
  std::vector<std::unique_ptr<const Player>> masks;
  mutable std::mutex mutex;
  mutable std::array<std::shared_ptr<const Kept>, 2> kept;  ///< Two, since neighbouring frames are painted at once.
};

/// What a layer takes from its group.
struct Painter::Setting {
  Affine2 map = Affine2::Identity();
  Vec2 view = Vec2::Zero();
  bool paper_travels = true;
  int step = 1;
};

/// A layer on one frame.
struct Painter::Shown {
  /// Paints it over `tile` if it has anything there.
  void lay_over(cv::Point place, Tile& tile) const {
    if (!touches(place)) return;
    if (layer->kind == LayerKind::kPaint && !layer->veil && layers.empty() && masks.empty())
      return lay_stored(*cel->tile(place), opacity, tile);
    const auto own = std::make_unique_for_overwrite<Tile>();
    paint(place, *own);
    lay_tile(*own, layer->kind, opacity, tile);
  }

  void paint(cv::Point place, Tile& tile) const {
    const Vec4 veil = layer->veil.value_or(Vec4::Zero());
    fill_tile(tile, channels_of(veil.head<3>()), veil.w());
    if (cel && cel->tile(place) != nullptr) lay_stored(*cel->tile(place), 1, tile);
    for (const Shown& child : layers) child.lay_over(place, tile);
    for (const Shown& mask : masks) {
      const auto cover = std::make_unique_for_overwrite<Tile>();
      fill_tile(*cover, {}, 0);
      mask.lay_over(place, *cover);
      mask_tile(*cover, mask.layer->inverted, tile);
    }
  }

  [[nodiscard]] bool touches(cv::Point place) const {
    return opacity > 0 && (layer->veil || (cel && cel->tile(place) != nullptr) ||
                           std::ranges::any_of(layers, [&](const Shown& child) { return child.touches(place); }));
  }

  const DrawnLayer* layer = nullptr;
  float opacity = 1;
  float order = 0;
  std::shared_ptr<const PaintedCel> cel = {};
  std::vector<Shown> layers = {};
  std::vector<Shown> masks = {};
};

Raster raster_for(const Drawing& drawing, cv::Size size) {
  constexpr float kFinestPage = 1920;  // Texels along the longer side. A larger page has the same grain, enlarged.
  const Point page(static_cast<float>(drawing.size.width), static_cast<float>(drawing.size.height));
  const Point picture(static_cast<float>(size.width), static_cast<float>(size.height));
  const float scale = std::min(picture.real() / page.real(), picture.imag() / page.imag());
  return {.scale = scale,
          .origin = (picture - scale * page) / 2.0F,
          .tiles = {{}, tiles_for(size)},
          .grain = drawing.grain * std::max(1.0F, std::max(page.real(), page.imag()) / kFinestPage),
          .seed = drawing.seed,
          .paper = drawing.paper};
}

float node_spacing(const Drawing& drawing) {
  constexpr float kMostNodes = 3e6F;
  float total = 0;
  for_each_layer(drawing.root, [&](const DrawnLayer& layer) {
    std::vector<float> lengths;
    for (const DrawnPose& pose : layer.poses) {
      float extent = pose.from ? lengths[*pose.from] : 0;
      for (const DrawnMark& mark : pose.marks) {
        for (const PenPath& path : mark.paths) {
          for (int k = 1; k < count(path.points); ++k)
            extent += std::min(length(point_of(path.points[k]) - point_of(path.points[k - 1])), 2000.0F);
        }
      }
      lengths.push_back(extent);
      total += extent;
    }
  });
  return std::max(4 * raster_for(drawing, drawing.size).grain / drawing.grain, total / kMostNodes);
}

int frames_of(const Drawing& drawing) {
  int last = 1;
  for_each_layer(drawing.root, [&](const DrawnLayer& layer) {
    last = std::max(last, *key_frames(layer).rbegin());
    if (layer.take) last = std::max(last, layer.take->start + cvRound(layer.take->frames.back()));
  });
  return drawing.frames.value_or(last);
}

Painter::Painter(const Drawing& drawing, const PaintOptions& options)
    : options_(options),
      size_(options.size.value_or(drawing.size)),
      root_(std::make_unique<Player>(drawing.root, node_spacing(drawing))) {
  constexpr float kLeastTexel = 0.65F;
  constexpr int kLargestSide = 4096;
  const int wanted = static_cast<int>(std::min(std::ceil(kLeastTexel / raster_for(drawing, size_).texel()), 64.0F));
  painted_size_ = size_ * std::max(1, std::min(wanted, kLargestSide / std::max(size_.width, size_.height)));
  raster_ = raster_for(drawing, painted_size_);
}

Painter::~Painter() = default;

std::shared_ptr<const PaintedCel> Painter::cel_of(const Player& player, Traces traces) const {
  std::unique_lock lock(player.mutex);
  const auto kept = player.kept;
  lock.unlock();
  for (const auto& one : kept) {
    if (one && one->traces == traces) return {one, &one->cel};
  }
  const auto made = std::make_shared<Player::Kept>(std::move(traces), PaintedCel(raster_.tiles.size()));
  made->cel.paint(made->traces, raster_);
  ++layers_painted_;
  lock.lock();
  player.kept = {made, player.kept[0]};
  return {made, &made->cel};
}

Painter::Shown Painter::shown(const Player& player, int frame, Setting setting) const {
  const DrawnLayer& layer = player.layer;
  setting.step = layer.step.value_or(setting.step);
  setting.paper_travels = layer.paper_travels.value_or(setting.paper_travels);
  // On twos the count starts again at each key, so that every key is shown.
  const int exposed = frame < 1 ? frame : frame - (frame - *std::prev(player.keys.upper_bound(frame))) % setting.step;
  setting.map = setting.map * transform_of(layer, exposed);
  setting.view += Vec2(layer.yaw.number(exposed), layer.pitch.number(exposed));
  Shown result{&layer, std::clamp(layer.opacity.number(exposed), 0.0F, 1.0F), layer.order.number(exposed)};
  if (result.opacity == 0) return result;
  Figure figure = player.animation.at(static_cast<float>(exposed), setting.view);
  result.order += figure.order;
  if (!figure.traces.empty()) {
    place_on_page(setting.map, setting.paper_travels, figure.traces);
    if (layer.backing) add_backing(figure.traces);
    result.cel = cel_of(player, std::move(figure.traces));
  }
  const auto show = [&](const std::unique_ptr<const Player>& child) { return shown(*child, frame, setting); };
  result.layers = mapped(player.layers, show);
  result.masks = mapped(player.masks, show);
  std::ranges::stable_sort(result.layers, {}, &Shown::order);
  return result;
}

Image Painter::frame(int number) const {
  Shown root = shown(*root_, number, {.view = options_.view});
  // The paper is part of the root, so that light and haze there fall on it too.
  const std::vector<Shown> layers =
      root.masks.empty() && root.opacity == 1 ? std::exchange(root.layers, {}) : std::vector<Shown>();
  Image picture(painted_size_);
  ask_for_large_pages(picture.data, picture.total() * sizeof(Pixel));
  parallel_for(raster_.tiles.area(), [&](int index) {
    const cv::Point place(index % raster_.tiles.width, index / raster_.tiles.width);
    Tile tile;
    fill_tile(tile, channels_of(raster_.paper), options_.paper_alpha);
    root.lay_over(place, tile);
    for (const Shown& layer : layers) layer.lay_over(place, tile);
    develop_tile(tile, options_.paper_alpha == 1, tile_of(picture, place));
  });
  if (painted_size_ == size_) return picture;
  cv::cvtColor(picture, picture, cv::COLOR_RGBA2mRGBA);
  cv::resize(picture, picture, size_, 0, 0, cv::INTER_AREA);
  cv::cvtColor(picture, picture, cv::COLOR_mRGBA2RGBA);
  return picture;
}

}  // namespace pegbar::paint
