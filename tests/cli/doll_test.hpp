#pragma once

#include <nlohmann/json.hpp>

#include "command_test.hpp"
#include "support/doll.hpp"

namespace pegbar::testing {

/// The folder holds `my doll`: a front and a left, as loose pictures.
class DollTest : public CommandTest {
 protected:
  DollTest() { redraw(biped()); }

  void redraw(const Doll& doll, const Pen& pen = {}) const {
    std::filesystem::remove_all(folder_ / "my doll");
    for (const Layer& view : {draw_view(doll, "front", 0, pen), draw_view(doll, "left", 90, pen)}) {
      std::filesystem::create_directories(folder_ / "my doll" / view.name);
      for (int k = 0; k < count(view.children); ++k) {
        const Layer& layer = view.children[k];
        const Cel whole = image::composite({Image(layer.canvas, Pixel::all(0)), {}}, layer.cel);
        write_file(folder_ / "my doll" / view.name / (std::to_string(k) + "_" + layer.name + ".png"),
                   formats::encode_png(whole.pixels));
      }
    }
  }

  [[nodiscard]] nlohmann::json report(const std::string& arguments) const {
    const std::string printed = shell("pegbar inspect --json " + arguments);
    return nlohmann::json::parse(printed.substr(0, printed.size() - 1));
  }

  void write_hints(const std::string& text) const { write_file(folder_ / "my doll.hints.json", bytes_of(text)); }
};

}  // namespace pegbar::testing
