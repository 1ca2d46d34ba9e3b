#include "ops/diagram/view_panel.hpp"

#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"

namespace pegbar::ops {
namespace {

using builders::Figure;
using builders::FigurePart;
using builders::PartDrawing;
using builders::Survey;
using builders::SurveyedJoint;
using render::Easel;

constexpr float kLabelWidth = 150;
constexpr float kLabelHeight = 17;
constexpr float kTitleHeight = 56;
constexpr float kMargin = 28;
constexpr float kArtSize = 680;

Pixel grey(int level, int alpha = 255) {
  return cv::Scalar(level, level, level, alpha);
}

/// Steps of the golden angle keep neighbours apart in hue.
Pixel part_colour(int part) {
  cv::Mat3f colour(1, 1, cv::Vec3f(std::fmod(200 + 137.5F * static_cast<float>(part), 360.0F), 0.85F, 0.72F));
  cv::cvtColor(colour, colour, cv::COLOR_HSV2RGB);
  return cv::Scalar(255 * colour(0)[0], 255 * colour(0)[1], 255 * colour(0)[2], 255);
}

/// Paler, so that what is drawn over it shows, and with a wash of `colour`.
Image washed(const Image& paint, const Pixel& colour) {
  constexpr float kPaint = 0.5F;
  constexpr float kWash = 0.28F;
  cv::Matx<float, 4, 5> mix;
  for (int channel = 0; channel < 3; ++channel) {
    mix(channel, channel) = kPaint;
    mix(channel, 4) = kWash * static_cast<float>(colour[channel]) + (1 - kPaint - kWash) * 255;
  }
  mix(3, 3) = 1;
  Image result;
  cv::transform(paint, result, mix);
  return result;
}

const PartDrawing* drawn_in(const FigurePart& part, int view) {
  const PartDrawing* drawing = part.drawn_in(view);
  return drawing == nullptr || drawing->borrowed ? nullptr : drawing;
}

cv::Rect painted_in(const Figure& figure, int view) {
  cv::Rect painted;
  for (const FigurePart& part : figure.parts) {
    if (const PartDrawing* drawing = drawn_in(part, view)) painted |= drawing->cel.rect();
  }
  return painted;
}

struct Label {
  std::string text;
  Vec2 target;
  Pixel colour;
  bool bold = false;
};

/// Rising heights as near to those wanted as a line apart allows, between `top` and `bottom`.
std::vector<float> spread(std::vector<float> heights, float top, float bottom) {
  std::vector<float> pushed_up = heights;
  for (int k = 1; k < count(heights); ++k) heights[k] = std::max(heights[k], heights[k - 1] + kLabelHeight);
  for (int k = count(heights) - 2; k >= 0; --k) pushed_up[k] = std::min(pushed_up[k], pushed_up[k + 1] - kLabelHeight);
  for (int k = 0; k < count(heights); ++k) {
    const float lowest = bottom - kLabelHeight * static_cast<float>(count(heights) - 1 - k);
    heights[k] =
        std::min(std::max((heights[k] + pushed_up[k]) / 2, top + kLabelHeight * static_cast<float>(k)), lowest);
  }
  return heights;
}

class ViewPanel {
 public:
  ViewPanel(Easel& easel, const Box2& box, const Figure& figure, int view)
      : easel_(easel),
        figure_(figure),
        view_(view),
        source_(figure.views[view].source),
        painted_(painted_in(figure, view)),
        room_(box.min() + Vec2(kLabelWidth + kMargin, kTitleHeight), box.max() - Vec2(kLabelWidth + kMargin, kMargin)),
        art_(fitted(painted_.size(), room_)) {}

  void draw(const Survey& survey) {
    draw_title();
    draw_grid();
    draw_parts();
    draw_landmarks(survey);
    draw_bones(survey);
    std::ranges::stable_sort(labels_, {}, [](const Label& label) { return label.target.x(); });
    const auto middle = labels_.begin() + count(labels_) / 2;
    draw_labels({labels_.begin(), middle}, -1);
    draw_labels({middle, labels_.end()}, 1);
  }

 private:
  [[nodiscard]] float scale() const { return art_.sizes().y() / static_cast<float>(painted_.height); }
  [[nodiscard]] Vec2 placed(const Vec2& pixel) const {
    return art_.min() + scale() * (pixel - Vec2(painted_.x, painted_.y));
  }
  [[nodiscard]] Vec2 placed(const cv::Point& pixel) const { return placed(Vec2(pixel.x, pixel.y)); }

  void draw_title() {
    const builders::FigureView& view = figure_.views[view_];
    const std::string origin = source_ == view.name ? "" : ", from " + source_;
    easel_.text(fmt::format("{} ({:.0f}°){}", view.name, view.heading.yaw, origin),
                {room_.center().x(), room_.min().y() - kTitleHeight / 2},
                {.size = 19, .bold = true, .align = 0.5F, .room = room_.sizes().x() + 2 * kLabelWidth});
  }

  /// So that a hint's pixel can be read off.
  void draw_grid() {
    constexpr float kLeastSpacing = 44;
    int step = 1;
    for (int k = 0; scale() * static_cast<float>(step) < kLeastSpacing; ++k)
      step = k % 3 == 1 ? step * 5 / 2 : step * 2;
    const auto first = [&](int from) { return step * cvCeil(static_cast<double>(from) / step); };
    for (int x = first(painted_.x); x <= painted_.br().x; x += step) {
      const std::array ends{placed(cv::Point(x, painted_.y)), placed(cv::Point(x, painted_.br().y))};
      easel_.line(ends, grey(228), 1);
      easel_.text(std::to_string(x), ends[1] + Vec2(0, 12), {.size = 10, .colour = grey(140), .align = 0.5F});
    }
    for (int y = first(painted_.y); y <= painted_.br().y; y += step) {
      const std::array ends{placed(cv::Point(painted_.x, y)), placed(cv::Point(painted_.br().x, y))};
      easel_.line(ends, grey(228), 1);
      easel_.text(std::to_string(y), ends[0] - Vec2(3, 0), {.size = 10, .colour = grey(140), .align = 1});
    }
  }

  void draw_parts() {
    std::multimap<int, int> stack;
    for (int part = 0; part < count(figure_.parts); ++part) {
      if (const PartDrawing* drawing = drawn_in(figure_.parts[part], view_)) stack.emplace(drawing->order, part);
    }
    for (const auto& [order, index] : stack) {
      const FigurePart& part = figure_.parts[index];
      const PartDrawing& drawing = *part.drawn_in(view_);
      const Box2 box(placed(drawing.cel.offset), placed(drawing.cel.rect().br()));
      easel_.picture(washed(drawing.cel.pixels, part_colour(index)), box);
      draw_outline(drawing, part_colour(index), 1.8F);
      if (part.is_worn()) {
        const std::string_view form = kFormNames[static_cast<int>(part.form)];
        labels_.push_back({fmt::format("{} ({})", part.name, form), box.center(), part_colour(index)});
      }
    }
    // Faintly again, to show how far each reaches behind the others.
    for (const auto& [order, index] : stack)
      draw_outline(*figure_.parts[index].drawn_in(view_), part_colour(index), 0.6F);
  }

  void draw_outline(const PartDrawing& drawing, const Pixel& colour, float width) {
    std::vector<std::vector<cv::Point>> loops;
    cv::findContours(drawing.coverage > 127, loops, cv::RETR_LIST, cv::CHAIN_APPROX_TC89_KCOS, drawing.cel.offset);
    for (std::vector<cv::Point>& loop : loops) {
      loop.push_back(loop.front());
      easel_.line(mapped(loop, [&](const cv::Point& pixel) { return placed(Vec2(pixel.x + 0.5, pixel.y + 0.5)); }),
                  colour, width);
    }
  }

  /// Numbered within their part, as in the hints file.
  void draw_landmarks(const Survey& survey) {
    for (int part = 0; part < count(survey.landmarks); ++part) {
      for (int number = 0; number < count(survey.landmarks[part]); ++number) {
        const Marks& marks = survey.landmarks[part][number];
        if (!marks.contains(source_)) continue;
        const Vec2 place = placed(marks.at(source_));
        easel_.dot(place, 7.5F, part_colour(part));
        easel_.text(std::to_string(number + 1), place, {.size = 9, .colour = grey(255), .bold = true, .align = 0.5F});
      }
    }
  }

  void draw_bones(const Survey& survey) {
    std::vector<SurveyedJoint> shown = survey.joints;
    std::erase_if(shown, [&](const SurveyedJoint& joint) { return !joint.at.contains(source_); });
    const auto is_inner = [&](const SurveyedJoint& joint) {
      return joint.parent != kNone && survey.joints[joint.parent].part == joint.part;
    };
    for (const SurveyedJoint& joint : shown) {
      if (joint.parent == kNone || !survey.joints[joint.parent].at.contains(source_)) continue;
      const std::array ends{placed(survey.joints[joint.parent].at.at(source_)), placed(joint.at.at(source_))};
      easel_.line(ends, grey(255, 200), 4.5F);
      easel_.line(ends, grey(30), 2);
    }
    for (const SurveyedJoint& joint : shown) {
      const Vec2 place = placed(joint.at.at(source_));
      easel_.dot(place, joint.is_tip ? 3 : 5.5F, grey(30));
      if (joint.is_tip) continue;
      easel_.dot(place, 3.7F, grey(255));
      labels_.push_back({joint.name, place, part_colour(joint.part), !is_inner(joint)});
    }
  }

  void draw_labels(std::span<Label> labels, float side) {
    std::ranges::stable_sort(labels, {}, [](const Label& label) { return label.target.y(); });
    const std::vector<float> heights =
        spread(mapped(labels, [](const Label& label) { return label.target.y(); }), room_.min().y(), room_.max().y());
    const float edge = art_.center().x() + side * (art_.sizes().x() / 2 + kMargin + 4);
    for (int k = 0; k < count(labels); ++k) {
      const Label& label = labels[k];
      const Vec2 start(edge, heights[k]);
      easel_.line(std::array{start, label.target}, label.colour, 0.7F);
      easel_.text(label.text, start + Vec2(3 * side, 0),
                  {.colour = label.colour, .bold = label.bold, .align = (1 - side) / 2, .room = kLabelWidth - 10});
    }
  }

  Easel& easel_;
  const Figure& figure_;
  int view_;
  std::string source_;
  cv::Rect painted_;
  Box2 room_;
  Box2 art_;
  std::vector<Label> labels_;
};

}  // namespace

Vec2 panel_size(const Figure& figure, const Survey& survey) {
  Vec2 art = Vec2::Zero();
  for (int view = 0; view < count(figure.views); ++view) {
    art = art.cwiseMax(fitted(painted_in(figure, view).size(), Box2(Vec2::Zero(), Vec2::Constant(kArtSize))).sizes());
  }
  const auto labels = std::ranges::count(survey.joints, false, &SurveyedJoint::is_tip) +
                      std::ranges::count_if(figure.parts, &FigurePart::is_worn);
  art.y() = std::max(art.y(), kLabelHeight * static_cast<float>(labels + 1) / 2);
  return (art + Vec2(2 * (kLabelWidth + kMargin), kTitleHeight + kMargin)).array().ceil();
}

void draw_view(Easel& easel, const Box2& box, const Figure& figure, const Survey& survey, int view) {
  if (!painted_in(figure, view).empty()) ViewPanel(easel, box, figure, view).draw(survey);
}

Box2 fitted(const cv::Size& shape, const Box2& room) {
  const Vec2 sizes = Vec2(shape.width, shape.height).cwiseMax(1);
  const Vec2 half = sizes * room.sizes().cwiseQuotient(sizes).minCoeff() / 2;
  return {room.center() - half, room.center() + half};
}

}  // namespace pegbar::ops
