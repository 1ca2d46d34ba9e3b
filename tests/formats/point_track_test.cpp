#include "formats/point_track.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/files.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"

namespace pegbar::formats {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

PointTrack read_text(const std::string& text) {
  const testing::ScratchFolder folder;
  write_file(folder / "track.json", bytes_of(text));
  return read_point_track(folder / "track.json");
}

std::string with_frames(const std::string& frames) {
  return R"({"fps": 12, "joints": ["a", "b"], "frames": )" + frames + "}";
}

TEST(PointTrack, ReadsNamesRateAndPixels) {
  const PointTrack track = read_text(R"({"version": 1, "FPS": 29.97, "tracker": "any", // A comment.
      "joints": [" hips ", "NaN \" NaN"], "frames": [[[1, 2.5], [-3, 4e2, 0.9]]]})");
  EXPECT_FLOAT_EQ(track.rate, 29.97F);
  EXPECT_THAT(track.joints, ElementsAre("hips", "NaN \" NaN"));
  EXPECT_THAT(track.frames, ElementsAre(ElementsAre(Vec2(1, 2.5F), Vec2(-3, 400))));
}

TEST(PointTrack, KnowsTheWaysThatAPointIsMissing) {
  for (const std::string point :
       {"null", "[]", "NaN", "[null, null]", "[NaN, NaN]", R"(["nan", "nan"])", "[0, 0, 0]", "[0, 0]"}) {
    EXPECT_THAT(read_text(with_frames("[[" + point + ", [5, 6]]]")).frames[0], ElementsAre(std::nullopt, Vec2(5, 6)))
        << point;
  }
  const PointTrack track = read_text(with_frames("[[[5, 6]], [], null]"));
  EXPECT_THAT(track.frames[0], ElementsAre(Vec2(5, 6), std::nullopt));
  EXPECT_THAT(track.frames[1], ElementsAre(std::nullopt, std::nullopt));
  EXPECT_EQ(track.frames[2], track.frames[1]);
}

TEST(PointTrack, TheOriginIsAPlaceInATrackThatIsCentredOnIt) {
  EXPECT_THAT(read_text(with_frames("[[[0, 0], [5, -6]]]")).frames[0], ElementsAre(Vec2(0, 0), Vec2(5, -6)));
}

TEST(PointTrack, NamesTheFileAndTheFault) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"[1]", "must be an object"},
      {R"({"fps": 12, "joints": ["a"], "fra)", "mend it"},
      {R"({"version": 2})", "version 2 of the track format"},
      {R"({"joints": ["a"], "frames": [[]]})", "no \"fps\""},
      {R"({"fps": 0, "joints": ["a"], "frames": [[]]})", "fps must be from 0.1 to 1000"},
      {R"({"fps": 1, "joints": ["a", "a"], "frames": [[]]})", "\"a\" twice"},
      {with_frames("[]"), "frames must be a list of 1 to"},
      {with_frames("[[[1, 2], [1, 2], [1, 2]]]"), "frames[0] has 3 points for 2 joints"},
      {with_frames("[[], [[1, 2], [7]]]"), "frames[1][1] must be [x, y]"},
      {with_frames(R"([[["1", "2"]]])"), "without quotes"},
      {with_frames("[[[1e30, 2]]]"), "ten million"},
      {with_frames("[[[1, 2, -3]]]"), "confidence of 0 or more"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT(testing::complaint_of([&] { read_text(fault.first); }),
                AllOf(HasSubstr("track.json"), HasSubstr(fault.second)));
  }
}

}  // namespace
}  // namespace pegbar::formats
