#include "formats/shot.hpp"

#include <gmock/gmock.h>

#include "core/files.hpp"
#include "formats/mouth_cues.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"

namespace pegbar::formats::shot_tests {
namespace {

using ::testing::HasSubstr;

class ShotFile : public ::testing::Test {
 protected:
  [[nodiscard]] std::filesystem::path holding(std::string_view text) const {
    write_file(folder_ / "file", bytes_of(text));
    return folder_ / "file";
  }

  testing::ScratchFolder folder_;
};

TEST_F(ShotFile, EachOfRhubarbsFormatsGivesTheSameCues) {
  for (const char* text :
       {"0.00\tX\n0.25\tD\n0.50\tE\n1.00\tX\n", "\xEF\xBB\xBFtime;shape\r\n0;x\r\n0,25;d\r\n\r\n\"0,5\";\"e\"\r\n1;x",
        "MohoSwitch1\n1 X\n7 D\n13 E\n25 X\n", "MohoSwitch1\n1 rest\n7 AI\n13 O\n25 rest\n",
        R"({"metadata": {"duration": 1}, "mouthCues": [{"start": 0, "end": 0.25, "value": "X"},
            {"start": 0.25, "end": 0.5, "value": "D"}, {"start": 0.5, "end": 1.00, "value": "E"}]})",
        R"(<?xml version="1.0"?><rhubarbResult><mouthCues><mouthCue start="0.00" end="0.25">X</mouthCue>
           <mouthCue start="0.25" end="0.50">D</mouthCue><mouthCue start="0.50" end="1.00">E</mouthCue>
           </mouthCues></rhubarbResult>)"}) {
    EXPECT_EQ(mouth_cues_text(read_mouth_cues(holding(text), 24)), "0.00\tX\n0.25\tD\n0.50\tE\n1.00\tX\n") << text;
  }
}

TEST_F(ShotFile, CuesThatCannotBeUsedNameTheirLine) {
  for (const auto& [text, message] : {std::pair("0 X\n0.5 Q\n", "line 2 has 'Q' for a shape"),
                                      {"0 X\nsoon D\n", "line 2 has 'soon' for a time"},
                                      {"1 D\n0.5 X\n", "line 2 is earlier"},
                                      {"hello\n", "holds no mouth cues"}}) {
    EXPECT_THAT(testing::complaint_of([&] { read_mouth_cues(holding(text), 24); }), HasSubstr(message));
  }
}

TEST_F(ShotFile, AMaterialTakesItsParentsParametersAndOverridesItsOwn) {
  const auto file = holding(R"({"sky": true, "materials": {"a": {"parent": "B", "glow": 0.5},
    "b": {"parent": "c", "colour": "#ff0000"}, "c": {"colour": "#0000ff", "glow": 1, "softness": 0.25}}})");
  const ShotMaterial material = read_shot(file).content.look.materials[0];
  EXPECT_EQ(material.colour.value(1), Vec4(1, 0, 0, 1));
  EXPECT_EQ(material.glow.number(1), 0.5);
  EXPECT_EQ(material.softness.number(1), 0.25);
  EXPECT_TRUE(material.opacity.keys.empty());
}

TEST_F(ShotFile, AnyValueMayVaryByLanguage) {
  write_file(folder_ / "cy.wav", bytes_of("-"));
  const auto file = holding(R"({"languages": ["en", "cy", "fr"], "sky": {}, "frames": {"en": 10, "CY": 12},
    "sound": {"cy": "{language}.wav", "other": null}})");
  EXPECT_EQ(read_shot(file).content.frames, 10);
  EXPECT_TRUE(read_shot(file).content.sounds.empty());
  EXPECT_EQ(read_shot(file, "cy").content.frames, 12);
  EXPECT_EQ(read_shot(file, "Cy").content.sounds.at(0).file, folder_ / "cy.wav");
  EXPECT_THAT(testing::complaint_of([&] { read_shot(file, "fr"); }),
              HasSubstr("frames has nothing for the language 'fr'"));
}

}  // namespace
}  // namespace pegbar::formats::shot_tests
