#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "formats/png.hpp"
#include "formats/sketch.hpp"
#include "formats/svg_paths.hpp"
#include "geometry/surface.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"

namespace pegbar::formats {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string svg(const std::string& content) {
  return "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' width='200' "
         "height='100'>" +
         content + "</svg>";
}

/// Whether one of the strokes runs straight between the two points, either way.
bool has_line(const Sketch& sketch, const Vec2& from, const Vec2& to, float tolerance) {
  return std::ranges::any_of(sketch.strokes, [&](const Stroke& stroke) {
    const auto is_near = [&](const Vec2& point) { return geometry::distance_to_segment(point, from, to) < tolerance; };
    return std::ranges::all_of(stroke, is_near) &&
           (stroke.back() - stroke.front()).norm() > (to - from).norm() - 4 * tolerance;
  });
}

class SketchReading : public ::testing::Test {
 protected:
  Sketch read(const std::string& name, ByteView content) {
    write_file(folder_ / name, content);
    return read_sketch(folder_ / name);
  }
  Sketch read(const std::string& text) { return read("sketch.svg", bytes_of(text)); }

  testing::ScratchFolder folder_;
};

TEST_F(SketchReading, AppliesUnitsTransformsAndStyles) {
  const Sketch sketch = read(
      "<svg xmlns='http://www.w3.org/2000/svg' width='2in' height='1in' viewBox='0 0 2 1'>"
      "<style>.pen { stroke: navy; stroke-width: .01; stroke-dasharray: .05 }</style>"
      "<g transform='translate(1 0) rotate(90)' opacity='.6'><line class='pen' x1='.25' x2='.75' y2='.5'/></g></svg>");
  EXPECT_EQ(sketch.page, Vec2(192, 96));
  EXPECT_EQ(count(sketch.strokes), 1);
  EXPECT_TRUE(has_line(sketch, {96, 24}, {48, 72}, 0.1F));
}

TEST_F(SketchReading, LeavesOutWhatIsNoVisibleLine) {
  const Sketch sketch =
      read(svg("<rect width='200' height='100' fill='ivory' stroke='black'/>"
               "<image x='20' y='10' width='80' height='60' xlink:href='data:image/png;base64,AAAA'/>"
               "<g stroke='black'><g style='display:none'><path d='M0 0L50 50'/></g><path opacity='0' d='M9 0L50 50'/>"
               "<path visibility='hidden' d='M5 0L50 50'/><path stroke='ivory' fill='none' d='M7 0L50 50'/>"
               "<text x='9' y='50'>jump</text><path style='filter:blur(1px)' d='M10 90L190 80'/></g>"));
  EXPECT_EQ(count(sketch.strokes), 1);
  EXPECT_TRUE(has_line(sketch, {10, 90}, {190, 80}, 0.1F));
  ASSERT_EQ(count(sketch.underlays), 1);
  EXPECT_TRUE(sketch.underlays[0].isApprox(Box2(Vec2(20, 10), Vec2(100, 70)), 1e-3F));
}

TEST_F(SketchReading, TakesTheMiddleOfABrushStrokeAndTheEdgeOfADisc) {
  const Sketch sketch = read(svg("<path d='M10 48L150 47L150 53L10 52Z'/><circle cx='170' cy='50' r='20'/>"));
  ASSERT_EQ(count(sketch.strokes), 2);
  EXPECT_TRUE(has_line(sketch, {10, 50}, {150, 50}, 2));
  for (const Vec2& point : sketch.strokes[1]) EXPECT_NEAR((point - Vec2(170, 50)).norm(), 20, 0.1F);
}

TEST_F(SketchReading, FollowsNoReferenceToAnotherFile) {
  write_file(folder_ / "other.svg", bytes_of(svg("<path id='line' stroke='black' d='M0 0L50 50'/>")));
  write_file(folder_ / "other.css", bytes_of("line { stroke: black }"));
  const std::string other = "file://" + (folder_ / "other").string();
  EXPECT_TRUE(read(svg("<style>@import url(" + other +
                       ".css);</style><line x2='50' y2='50'/>"
                       "<use xlink:href='other.svg#line'/><use xlink:href='" +
                       other +
                       ".svg#line'/>"
                       "<image width='200' height='100' xlink:href='other.svg'/>"))
                  .strokes.empty());
}

TEST_F(SketchReading, NamesTheFileAndTheCause) {
  EXPECT_THAT(testing::complaint_of([&] { read(svg("<path d='M0 0L5 5'/>").substr(0, 120)); }),
              AllOf(HasSubstr("sketch.svg"), HasSubstr("cannot be read as SVG")));
  EXPECT_THAT(testing::complaint_of([&] { read("sketch.jpg", bytes_of("x")); }),
              HasSubstr("neither an .svg nor a .png"));
  EXPECT_THAT(testing::complaint_of([&] { read(std::string(17 << 20, ' ')); }), HasSubstr("limit"));
}

TEST(SvgPaths, KeepsCurvesAndPaint) {
  const SvgPaths read =
      read_svg_paths(bytes_of(svg("<path transform='scale(2)' fill='red' stroke='blue' stroke-width='3' opacity='.5' "
                                  "d='M5 5C9 40 30 40 60 5Z'/>")));
  ASSERT_EQ(count(read.paths), 1);
  const SvgPath& path = read.paths[0];
  EXPECT_TRUE(path.fill.value_or(Vec4::Zero()).isApprox(Vec4(1, 0, 0, 0.5F), 0.01F));
  EXPECT_TRUE(path.stroke.value_or(Vec4::Zero()).isApprox(Vec4(0, 0, 1, 0.5F), 0.01F));
  EXPECT_NEAR(path.stroke_width, 6, 0.01F);
  EXPECT_TRUE(path.splines[0].closed);
  EXPECT_TRUE(path.splines[0].points[1].isApprox(Vec2(18, 80), 1e-3F));
}

TEST_F(SketchReading, FindsTheLinesOfAPictureInAnyMedium) {
  struct Medium {
    Pixel paper;
    cv::Scalar pen;
    int width;
  };
  for (const Medium& medium :
       {Medium{{255, 255, 255, 255}, {0, 0, 0, 255}, 13}, Medium{{235, 230, 220, 255}, {170, 170, 170, 255}, 2},
        Medium{{20, 30, 40, 255}, {250, 250, 250, 255}, 5}, Medium{{0, 0, 0, 0}, {255, 255, 255, 255}, 3}}) {
    Image picture(400, 300, medium.paper);
    for (const cv::Point& end : {cv::Point(150, 30), cv::Point(40, 360), cv::Point(270, 340)}) {
      cv::line(picture, {150, 220}, end, medium.pen, medium.width);
    }
    const Sketch sketch = read("sketch.png", encode_png(picture));
    EXPECT_EQ(count(sketch.strokes), 3);
    for (const Vec2& end : {Vec2(150, 30), Vec2(40, 360), Vec2(270, 340)})
      EXPECT_TRUE(has_line(sketch, {150, 220}, end, 3 + static_cast<float>(medium.width) / 2));
  }
  EXPECT_TRUE(read("blank.png", encode_png(Image(50, 50, Pixel::all(255)))).strokes.empty());
}

TEST_F(SketchReading, OrdersAStoryboardByItsNumbers) {
  EXPECT_THAT(testing::complaint_of([&] { storyboard_pages(folder_.path()); }), HasSubstr("no .svg or .png"));
  for (const char* name : {"key10.png", "Key2.svg", "Key2.png", "key1.svg", "notes.txt", ".hidden.svg"}) {
    write_file(folder_ / name, bytes_of("x"));
  }
  const auto pages = storyboard_pages(folder_.path());
  EXPECT_THAT(mapped(pages, [](const auto& page) { return page.filename().string(); }),
              ElementsAre("key1.svg", "Key2.svg", "key10.png"));
}

}  // namespace
}  // namespace pegbar::formats
