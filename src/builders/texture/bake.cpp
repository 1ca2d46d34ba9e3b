#include "builders/texture/bake.hpp"

#include <Eigen/LU>

#include "builders/texture/creases.hpp"
#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "image/sampling.hpp"
#include "raster/nearest.hpp"

namespace pegbar::builders {
namespace {

constexpr float kFewestTexels = 512;   // Up the figure, so that the seams of small art have room to be fine.
constexpr float kSeamSoftness = 0.2F;  // The lead in share over which one source fades into another.
constexpr int kBleedRings = 5;         // Past the gutter that filtering reads.

/// Paints the texels of one triangle.
class Brush {
 public:
  Brush(const Coat& coat, const std::vector<Source>& sources, const Triangle& corners,
        const std::array<Vec2, 3>& texels, const Ink& ink)
      : first_texel_(texels[0]), ink_(&ink) {
    Eigen::Matrix2f sides;
    sides << texels[1] - texels[0], texels[2] - texels[0];
    to_weights_ = std::abs(sides.determinant()) > 1e-9F ? Eigen::Matrix2f(sides.inverse()) : Eigen::Matrix2f::Zero();
    unseen_ = Vec3::Ones();
    for (int k = 0; k < 3; ++k) fill_.col(k) = coat.fill[corners[k]];
    if (!coat.to_crease.empty()) {
      const Vec3 distances(coat.to_crease[corners[0]], coat.to_crease[corners[1]], coat.to_crease[corners[2]]);
      if (distances.minCoeff() < ink.width + 1 && distances.maxCoeff() > -ink.width) to_crease_ = distances;
    }
    for (int source = 0; source < count(sources); ++source) {
      Cast cast{&sources[source].drawing.cel.pixels, &coat.calm[source], {}, {}, {}};
      for (int k = 0; k < 3; ++k) {
        cast.shares[k] = coat.shares(source, corners[k]);
        cast.grazing[k] = coat.grazing(source, corners[k]);
        cast.spots.col(k) = coat.spots[source][corners[k]];
      }
      unseen_ -= cast.shares;
      if (cast.shares.maxCoeff() > 0) casts_.push_back(cast);
    }
    alone_ = casts_.size() == 1 && unseen_.maxCoeff() < 0.5F - kSeamSoftness;
  }

  [[nodiscard]] Pixel colour_at(const Vec2& texel) const {
    const Vec2 along = to_weights_ * (texel - first_texel_);
    const Vec3 weights(1 - along.x() - along.y(), along.x(), along.y());
    Vec4 colour = alone_ ? casts_.front().colour(weights) : mixed(weights);
    if (to_crease_) {
      // The line runs a little way under the other part, so that no colour shows between.
      const float distance = to_crease_->dot(weights);
      const float cover = std::clamp(0.5F + std::min(ink_->width - distance, distance + ink_->width / 2), 0.0F, 1.0F);
      colour.head<3>() += cover * (255 * ink_->colour - colour.head<3>());
    }
    return image::pixel_of(colour);
  }

 private:
  [[nodiscard]] Vec4 mixed(const Vec3& weights) const {
    const float unseen = unseen_.dot(weights);
    float lead = unseen;
    for (const Cast& cast : casts_) lead = std::max(lead, cast.shares.dot(weights));
    float total = smoothstep(lead - kSeamSoftness, lead, unseen);
    Vec4 sum = total * (fill_ * weights);
    for (const Cast& cast : casts_) {
      const float say = smoothstep(lead - kSeamSoftness, lead, cast.shares.dot(weights));
      if (say > 0) sum += say * cast.colour(weights);
      total += say;
    }
    return sum / total;
  }

  struct Cast {
    const Image* picture;
    const Image* calm;
    Vec3 shares;
    Vec3 grazing;
    Eigen::Matrix<float, 2, 3> spots;

    [[nodiscard]] Vec4 colour(const Vec3& weights) const {
      const Vec2 spot = spots * weights;
      const float share = std::min(grazing.dot(weights), 1.0F);
      if (share <= 0 || calm->empty()) return image::bilinear(*picture, spot);
      const Vec2 reduced =
          spot.cwiseProduct(Vec2(calm->cols, calm->rows)).cwiseQuotient(Vec2(picture->cols, picture->rows));
      return (1 - share) * image::bilinear(*picture, spot) + share * image::bilinear(*calm, reduced);
    }
  };

  Vec2 first_texel_;
  const Ink* ink_;
  std::optional<Vec3> to_crease_;
  Eigen::Matrix2f to_weights_;
  std::vector<Cast> casts_;
  Vec3 unseen_;
  Eigen::Matrix<float, 4, 3> fill_;
  bool alone_ = false;
};

std::vector<cv::Point> edge_texels(const Mask& painted) {
  std::vector<cv::Point> edge;
  for (int y = 1; y + 1 < painted.rows; ++y) {
    const uchar* row = painted[y];
    for (int x = 1; x + 1 < painted.cols; ++x) {
      if (row[x] != 0 && (row[x - 1] & row[x + 1] & row[x - painted.cols] & row[x + painted.cols]) == 0)
        edge.emplace_back(x, y);
    }
  }
  return edge;
}

/// Carries each chart's edge out into its gutter. The rest repeats along its row, which packs well and keeps far
/// mip-maps in the character's own colours.
void bleed(Image& image, Mask& painted) {
  const cv::Rect frame({}, image.size());
  std::vector<cv::Point> front = edge_texels(painted);
  std::vector<cv::Point> next;
  for (int ring = 0; ring < kBleedRings; ++ring, front.swap(next), next.clear()) {
    for (const cv::Point step : {cv::Point(1, 0), {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}) {
      for (const cv::Point& from : front) {
        const cv::Point to = from + step;
        if (!frame.contains(to) || painted(to) != 0) continue;
        image(to) = image(from);
        painted(to) = 255;
        next.push_back(to);
      }
    }
  }
  Pixel last = front.empty() ? Pixel(0, 0, 0, 255) : image(front.front());
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) last = image(y, x) = painted(y, x) != 0 ? image(y, x) : last;
  }
}

}  // namespace

BakedAtlas bake(const Figure& figure, const std::vector<PartShape>& shapes, const std::vector<geometry::Surface>& posed,
                const Ink& ink) {
  const std::vector<geometry::Surface> surfaces = mapped(shapes, &PartShape::surface);
  const std::vector<std::vector<Source>> sources = sources_for(figure, shapes, ink);
  BakedAtlas atlas;
  std::vector<Coat> coats(shapes.size());
  parallel_for(count(shapes) + 1, [&](int task) {
    if (task == 0) {
      atlas.layout = geometry::unwrap(surfaces, {.texels_per_unit = std::ceil(kFewestTexels / figure.height)});
    } else if (!surfaces[task - 1].triangles.empty()) {
      coats[task - 1] = plan_coat(surfaces[task - 1], sources[task - 1], ink.width);
    }
  });

  parallel_for(ink.width > 0 ? count(shapes) : 0,
               [&](int part) { coats[part].to_crease = distances_to_crease(figure, part, posed, coats); });

  geometry::Surface flat;
  std::vector<Brush> brushes;
  for (int part = 0; part < count(shapes); ++part) {
    const geometry::Unwrapped& charts = atlas.layout.surfaces[part];
    geometry::Surface piece{{}, charts.triangles};
    for (const Vec2& texel : charts.texels) piece.points.emplace_back(texel.x(), texel.y(), 0);
    geometry::append(flat, piece);
    for (int t = 0; t < count(charts.triangles); ++t) {
      const auto& [a, b, c] = charts.triangles[t];
      brushes.emplace_back(coats[part], sources[part], surfaces[part].triangles[t],
                           std::array{charts.texels[a], charts.texels[b], charts.texels[c]}, ink);
    }
  }
  const cv::Mat1i owners =
      raster::rasterise(flat.points, flat.triangles, {atlas.layout.width, atlas.layout.height}).triangle;
  atlas.image.create(owners.size());
  parallel_for(owners.rows, [&](int y) {
    for (int x = 0; x < owners.cols; ++x) {
      if (owners(y, x) >= 0) atlas.image(y, x) = brushes[owners(y, x)].colour_at(Vec2(x + 0.5, y + 0.5));
    }
  });
  Mask painted = owners >= 0;
  // A chart too small to hold a texel's centre still needs its colour.
  for (int t = 0; t < count(brushes); ++t) {
    const auto& [a, b, c] = flat.triangles[t];
    const Vec2 middle = (flat.points[a] + flat.points[b] + flat.points[c]).head<2>() / 3;
    const cv::Point texel(static_cast<int>(middle.x()), static_cast<int>(middle.y()));
    if (painted(texel) == 0) atlas.image(texel) = brushes[t].colour_at(middle);
    painted(texel) = 255;
  }
  bleed(atlas.image, painted);
  return atlas;
}

}  // namespace pegbar::builders
