#include "support/doll.hpp"

#include <limits>

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>

namespace pegbar::testing {
namespace {

constexpr float kCanvasUnits = 1.5F;
constexpr float kGround = 1.4F;

struct Drawn {
  Layer layer;
  float depth = 0;
};

/// The depth of the nearest point of an ellipsoid on a line of sight; minus infinity on a miss.
float depth_of(const Ellipsoid& lump, const Vec3& start, const Vec3& toward) {
  const Vec3 from = (start - lump.centre).cwiseQuotient(lump.radii);
  const Vec3 along = toward.cwiseQuotient(lump.radii);
  const float reach = square(from.dot(along)) - along.squaredNorm() * (from.squaredNorm() - 1);
  return reach < 0 ? -std::numeric_limits<float>::infinity()
                   : (std::sqrt(reach) - from.dot(along)) / along.squaredNorm();
}

Drawn draw_part(const DollPart& part, float yaw, const Pen& pen) {
  const auto scale = static_cast<float>(pen.pixels_per_unit);
  const int side = static_cast<int>(kCanvasUnits * scale);
  const Vec3 right(std::cos(radians(yaw)), 0, -std::sin(radians(yaw)));
  const Vec3 toward(-right.z(), 0, right.x());
  cv::Mat1f depths(side, side, -std::numeric_limits<float>::infinity());
  Image pixels(side, side, Pixel::all(0));
  Drawn drawn;
  for (const Ellipsoid& lump : part.lumps) {
    const Vec2 middle = on_canvas(lump.centre, yaw, pen);
    const int reach = static_cast<int>(lump.radii.maxCoeff() * scale) + 2;
    const cv::Rect box = cv::Rect(cvRound(middle.x()) - reach, cvRound(middle.y()) - reach, 2 * reach, 2 * reach) &
                         cv::Rect(0, 0, side, side);
    for (int y = box.y; y < box.br().y; ++y) {
      for (int x = box.x; x < box.br().x; ++x) {
        const Vec2 place = Vec2(x + 0.5, y + 0.5) / scale;
        const Vec3 start = (place.x() - kCanvasUnits / 2) * right + (kGround - place.y()) * Vec3::UnitY();
        const float depth = depth_of(lump, start, toward);
        if (depth <= depths(y, x)) continue;
        depths(y, x) = depth;
        pixels(y, x) = part.paint(start + depth * toward);
      }
    }
    drawn.depth += (toward.dot(lump.centre) + lump.radii.minCoeff() / 10) / static_cast<float>(part.lumps.size());
  }
  const Mask painted = image::alpha_of(pixels);
  if (pen.ink > 0 && cv::countNonZero(painted) == cv::countNonZero(depths > -1e9)) {
    cv::Mat1f inside;
    cv::distanceTransform(painted, inside, cv::DIST_L2, cv::DIST_MASK_5);
    pixels.setTo(ink_colour(), painted & (inside < pen.ink + 0.5));
  }
  drawn.layer.name = part.name;
  drawn.layer.canvas = {side, side};
  drawn.layer.cel = image::trimmed({pixels, {}});
  return drawn;
}

}  // namespace

std::function<Pixel(const Vec3&)> plain(const Pixel& colour) {
  return [colour](const Vec3&) { return colour; };
}

std::vector<Ellipsoid> limb(const Vec3& from, const Vec3& to, float from_radius, float to_radius) {
  constexpr int kBalls = 24;
  std::vector<Ellipsoid> balls;
  for (int k = 0; k <= kBalls; ++k) {
    const float t = static_cast<float>(k) / kBalls;
    balls.push_back({from + t * (to - from), Vec3::Constant(from_radius + t * (to_radius - from_radius))});
  }
  return balls;
}

DollPart mark_on(const DollPart& host, const std::string& name, const Vec3& spot, float radius, const Pixel& colour) {
  DollPart mark{name, host.lumps,
                [=](const Vec3& point) { return (point - spot).norm() < radius ? colour : Pixel::all(0); }};
  for (Ellipsoid& lump : mark.lumps) lump.radii.array() += 1e-4F;
  return mark;
}

Doll biped(float stride) {
  Doll doll{{"head", {{{0, 0.84F, 0}, Vec3::Constant(0.16F)}}, plain(skin())},
            {"torso", {{{0, 0.53F, 0}, {0.14F, 0.19F, 0.1F}}}, plain({220, 60, 60, 255})}};
  for (const float side : {1.0F, -1.0F}) {
    const std::string suffix = side > 0 ? ".L" : ".R";
    const Vec3 shoulder(side * 0.1F, 0.62F, 0);
    const Vec3 elbow(side * 0.23F, 0.52F, 0);
    const Vec3 hip(side * 0.06F, 0.4F, 0);
    const Vec3 knee = hip + 0.18F * Vec3(0, -std::cos(stride), side * std::sin(stride));
    const Vec3 ankle = knee + 0.18F * Vec3(0, -std::cos(1.5F * stride), side * std::sin(1.5F * stride));
    doll.push_back(mark_on(doll[0], "eye" + suffix, {side * 0.07F, 0.86F, 0.142F}, 0.025F, eye_colour()));
    doll.push_back({"upper_arm" + suffix, limb(shoulder, elbow, 0.04F, 0.035F), plain({220, 90, 90, 255})});
    doll.push_back({"forearm" + suffix, limb(elbow, {side * 0.36F, 0.42F, 0}, 0.035F, 0.035F), plain(skin())});
    doll.push_back({"thigh" + suffix, limb(hip, knee, 0.048F, 0.042F), plain({70, 90, 220, 255})});
    doll.push_back({"shin" + suffix, limb(knee, ankle, 0.042F, 0.04F), plain({110, 130, 240, 255})});
  }
  return doll;
}

Doll creature(int legs) {
  Doll doll{{"a", {{{0, 0.6F, 0}, {0.25F, 0.2F, 0.25F}}}, plain({150, 90, 200, 255})}};
  for (int leg = 0; leg < legs; ++leg) {
    const float angle = 2 * kPi * (static_cast<float>(leg) + 0.3F) / static_cast<float>(legs);
    const auto at = [&](float radius, float height) {
      return Vec3(radius * std::sin(angle), height, radius * std::cos(angle));
    };
    doll.push_back(
        {fmt::format("b{}", leg), limb(at(0.19F, 0.53F), at(0.42F, 0.33F), 0.04F, 0.035F), plain({200, 150, 90, 255})});
    doll.push_back(
        {fmt::format("c{}", leg), limb(at(0.42F, 0.33F), at(0.5F, 0.03F), 0.035F, 0.03F), plain({90, 200, 150, 255})});
  }
  return doll;
}

Vec2 on_canvas(const Vec3& point, float yaw, const Pen& pen) {
  const float across = point.x() * std::cos(radians(yaw)) - point.z() * std::sin(radians(yaw));
  return pen.pixels_per_unit * Vec2(kCanvasUnits / 2 + across, kGround - point.y());
}

Layer draw_view(const Doll& doll, const std::string& name, float yaw, const Pen& pen) {
  std::vector<Drawn> parts;
  for (const DollPart& part : doll) parts.push_back(draw_part(part, yaw, pen));
  std::stable_sort(parts.begin(), parts.end(), [](const Drawn& a, const Drawn& b) { return a.depth < b.depth; });
  Layer view;
  view.name = name;
  view.is_group = true;
  for (Drawn& part : parts) {
    if (!part.layer.cel.empty()) view.children.push_back(std::move(part.layer));
  }
  return view;
}

Artwork draw(const Doll& doll, const std::vector<float>& yaws, const Pen& pen) {
  Artwork artwork;
  artwork.name = "doll";
  for (const float yaw : yaws) artwork.layers.push_back(draw_view(doll, fmt::format("{}", yaw), yaw, pen));
  return artwork;
}

float distance_to(const DollPart& part, const Vec3& point) {
  float nearest = std::numeric_limits<float>::max();
  for (const Ellipsoid& lump : part.lumps) {
    const Vec3 scaled = (point - lump.centre).cwiseQuotient(lump.radii);
    const float slope = scaled.cwiseQuotient(lump.radii).norm();
    nearest = std::min(nearest, slope > 0 ? scaled.norm() * (scaled.norm() - 1) / slope : -lump.radii.minCoeff());
  }
  return nearest;
}

}  // namespace pegbar::testing
