#include "paint/media/scraper.hpp"

#include <opencv2/imgproc.hpp>

namespace pegbar::paint {
namespace {

/// Five teeth. The harder it is pressed the wider they cut, and the outer ones touch last.
Tip comb(float pressure) {
  constexpr int kMiddle = Tip::kSide / 2;
  constexpr std::array<std::array<float, 3>, 5> kTeeth{
      {{-0.8F, 0.5F, 0.5F}, {-0.41F, 0.2F, 0.7F}, {0, -0.2F, 0.8F}, {0.4F, 0.1F, 0.65F}, {0.79F, 0.42F, 0.55F}}};
  Mask cut(Tip::kSide, Tip::kSide, uchar{0});
  for (const auto& [across, touches, reach] : kTeeth) {
    const float depth = (pressure - touches) / (1 - touches);
    if (depth <= 0) continue;
    cv::ellipse(cut, cv::Point(kMiddle, cvRound(kMiddle * (1 + across))),
                {cvRound(kMiddle * reach), cvRound(kMiddle * (0.03F + 0.1F * depth))}, 0, 0, 360, 255, cv::FILLED);
  }
  return Tip(cut);
}

/// One sliver, for hatching.
Tip blade(float pressure) {
  constexpr int kMiddle = Tip::kSide / 2;
  Mask cut(Tip::kSide, Tip::kSide, uchar{0});
  cv::ellipse(cut, {kMiddle, kMiddle}, {kMiddle - 1, cvRound(kMiddle * (0.012F + 0.07F * pressure))}, 0, 0, 360, 255,
              cv::FILLED);
  return Tip(cut);
}

const std::vector<Tip>& tips_of(const Brush& brush) {
  static const std::vector kCombs{comb(0), comb(0.2F), comb(0.4F), comb(0.6F), comb(0.8F), comb(1)};
  static const std::vector kBlades{blade(0), blade(0.33F), blade(0.67F), blade(1)};
  if (brush.tips) return *brush.tips;
  return brush.hatch.empty() ? kCombs : kBlades;
}

/// From 0 to 1, and the same for the same number.
float chance_of(std::int64_t number) {
  auto bits = static_cast<std::uint32_t>(number) * 0x9E3779B1U;
  bits = (bits ^ bits >> 15) * 0x85EBCA77U;
  return static_cast<float>((bits ^ bits >> 13) >> 8) / (1 << 24);
}

class Stamper {
 public:
  Stamper(const Brush& brush, const Raster& raster, const Bounds& view)
      : brush_(brush),
        tips_(tips_of(brush)),
        view_(view),
        pitch_(std::max(2 * brush.spacing * brush.radius / raster.grain, 1.0F)) {
    const float texels = Tip::kSide / (2 * brush.radius * raster.scale + 1e-6F);
    level_ = std::clamp(cvFloor(std::log2(texels + 1e-6F) + 0.9F), 0, count(tips_[0].levels) - 1);
  }

  void add_line(const std::vector<Node>& nodes) {
    constexpr float kMostOnSegment = 4096;
    const float start = nodes.front().along / pitch_;
    const float end = nodes.back().along / pitch_;
    float gone = 0;
    for (int k = 0; k + 1 < count(nodes); ++k) {
      const Node& a = nodes[k];
      const Node& b = nodes[k + 1];
      const auto [low, high] = std::minmax({a.along / pitch_, b.along / pitch_});
      // A seam is measured here on the raster, where it is no less plain.
      if (is_seam(a, b) || !(high - low < kMostOnSegment)) continue;
      gone += high - low;
      for (auto number = static_cast<std::int64_t>(std::ceil(low)); static_cast<float>(number) < high; ++number) {
        const auto place = static_cast<float>(number);
        const float share = (place * pitch_ - a.along) / (b.along - a.along);
        // One that slides in at an end fades in.
        add(mix(a, b, share),
            mix(heading_at(nodes, k), heading_at(nodes, k + 1), share) * (b.along > a.along ? 1.0F : -1.0F),
            std::min({1.0F, 8 * std::abs(place - start), 8 * std::abs(place - end)}), number);
      }
    }
    if (gone < 1.5F) add(nodes[nodes.size() / 2], nodes.back().at - nodes.front().at, std::min(1.0F, 3 - 2 * gone), 0);
  }

  std::vector<Stamp> stamps;

 private:
  static Point heading_at(const std::vector<Node>& nodes, int k) {
    return direction(nodes[std::min(k + 1, count(nodes) - 1)].at - nodes[std::max(k - 1, 0)].at, 0);
  }

  void add(const Node& node, Point heading, float weight, std::int64_t number) {
    const Point nearest(std::clamp(node.at.real(), view_.low.real(), view_.high.real()),
                        std::clamp(node.at.imag(), view_.low.imag(), view_.high.imag()));
    if (!(length(nearest - node.at) < kStampReach * node.radius)) return;
    const float waver = brush_.grain * (chance_of(number) - 0.5F);
    const float place = std::clamp(node.pressure + 0.5F * waver, 0.0F, 1.0F) * static_cast<float>(count(tips_) - 1);
    const int lighter = static_cast<int>(place);
    const std::array tips{&tips_[lighter].levels[level_],
                          &tips_[std::min(lighter + 1, count(tips_) - 1)].levels[level_]};
    // A hand never holds a line quite true.
    const std::int64_t stretch = number >> 3;
    const float stray =
        mix(chance_of(-1 - stretch), chance_of(-2 - stretch), smoothstep(0, 8, static_cast<float>(number & 7))) - 0.5F;
    const Point centre = node.at + direction(heading) * Point(0, 0.7F * brush_.grain * node.radius * stray);
    for (int angle = 0; angle < std::max(count(brush_.hatch), 1); ++angle) {
      const float turn = brush_.hatch.empty() ? 0 : 0.3F * waver - radians(brush_.hatch[angle]);
      stamps.push_back({centre, (brush_.turns ? direction(heading) : 1) * std::polar(node.radius, turn), weight, tips,
                        place - static_cast<float>(lighter)});
    }
  }

  const Brush& brush_;
  const std::vector<Tip>& tips_;
  Bounds view_;
  float pitch_;  ///< In texels.
  int level_ = 0;
};

}  // namespace

std::vector<Stamp> stamps_along(const std::vector<std::vector<Node>>& lines, const Brush& brush, const Raster& raster,
                                const Bounds& view) {
  Stamper stamper(brush, raster, view);
  for (const std::vector<Node>& nodes : lines) stamper.add_line(nodes);
  return std::move(stamper.stamps);
}

}  // namespace pegbar::paint
