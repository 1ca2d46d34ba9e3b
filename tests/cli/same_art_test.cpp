#include <gmock/gmock.h>

#include "formats/png.hpp"
#include "ops/build.hpp"
#include "support/doll.hpp"
#include "support/kra.hpp"
#include "support/paths.hpp"
#include "support/psd.hpp"
#include "support/zip.hpp"

namespace pegbar {
namespace {

void write_ora(const Artwork& art, const std::filesystem::path& file) {
  std::map<std::string, Bytes> entries;
  std::string views;
  for (const Layer& view : art.layers) {
    std::string layers;
    for (const Layer& layer : view.children) {
      const std::string source = fmt::format("{}.png", entries.size());
      entries[source] = formats::encode_png(layer.cel.pixels);
      layers.insert(0, fmt::format("<layer name='{}' src='{}' x='{}' y='{}'/>", layer.name, source, layer.cel.offset.x,
                                   layer.cel.offset.y));
    }
    views.insert(0, fmt::format("<stack name='{}' visibility='{}'>{}</stack>", view.name,
                                view.visible ? "visible" : "hidden", layers));
  }
  const std::string list =
      fmt::format("<image w='{}' h='{}'><stack>{}</stack></image>", art.canvas.width, art.canvas.height, views);
  entries["stack.xml"] = {list.begin(), list.end()};
  testing::write_zip(file, entries);
}

/// Each layer is a picture that is linked from beside the file.
void write_svg(const Artwork& art, const std::filesystem::path& file) {
  std::string text = fmt::format("<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}'>", art.canvas.width,
                                 art.canvas.height);
  for (const Layer& view : art.layers) {
    text += fmt::format("<g data-name='{}' display='{}'>", view.name, view.visible ? "inline" : "none");
    for (const Layer& layer : view.children) {
      const std::string source = fmt::format("{} {}.png", view.name, layer.name);
      write_file(file.parent_path() / source, formats::encode_png(layer.cel.pixels));
      const cv::Rect box = layer.cel.rect();
      text += fmt::format("<image data-name='{}' href='{}' x='{}' y='{}' width='{}' height='{}'/>", layer.name, source,
                          box.x, box.y, box.width, box.height);
    }
    text += "</g>";
  }
  write_file(file, bytes_of(text + "</svg>"));
}

TEST(SameArt, GivesTheSameCharacterInEveryLayeredFormat) {
  Artwork art = testing::draw(testing::biped(), {0, 90}, {.pixels_per_unit = 100, .ink = 1});
  art.canvas = art.layers.at(0).children.at(0).canvas;
  art.layers.at(1).visible = false;
  for (Layer& view : art.layers) std::erase_if(view.children, [](const Layer& layer) { return layer.cel.empty(); });
  const testing::ScratchFolder folder;
  write_ora(art, folder / "doll.ora");
  write_file(folder / "doll.psd", testing::psd_of(art));
  testing::write_zip(folder / "doll.kra", testing::kra_entries(art, art.canvas));
  write_svg(art, folder / "doll.svg");
  const auto built_from = [&](const std::string& file) {
    ops::BuildRequest request;
    request.files.art = {folder / file};
    request.output = folder / "doll.glb";
    request.triangles = 1000;
    EXPECT_THAT(ops::build_file(request), ::testing::IsEmpty()) << file;
    return read_file(request.output);
  };
  const Bytes expected = built_from("doll.ora");
  for (const char* file : {"doll.psd", "doll.kra", "doll.svg"}) EXPECT_TRUE(built_from(file) == expected) << file;
}

}  // namespace
}  // namespace pegbar
