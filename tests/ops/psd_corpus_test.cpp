#include <fstream>

#include <gmock/gmock.h>

#include "builders/layers/flatten.hpp"
#include "core/subprocess.hpp"
#include "formats/psd.hpp"
#include "support/paths.hpp"

namespace pegbar::ops {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> corpus_files() {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(testing::corpus_path())) {
    if (extension_of(entry) == ".psd" || extension_of(entry) == ".psb") files.push_back(entry);
  }
  std::ranges::sort(files);
  return files;
}

/// Where a resource's data starts, if it has no name; or the end.
Bytes::iterator resource(Bytes& file, int id) {
  const Bytes start{'8', 'B', 'I', 'M', static_cast<std::uint8_t>(id >> 8), static_cast<std::uint8_t>(id), 0, 0};
  const auto found = std::ranges::search(file, start);
  return found.empty() ? file.end() : found.end() + 4;
}

/// ag-psd gives colours as they are stored.
Bytes without_profile(Bytes file) {
  if (const auto profile = resource(file, 1039); profile != file.end()) std::fill_n(profile, 128, 0);
  return file;
}

/// With "maximise compatibility" off, Photoshop stores a blank and says so.
bool stores_its_picture(Bytes file) {
  const auto version = resource(file, 1057);
  return version == file.end() || version[4] != 0;
}

/// For each pixel, the most that any channel differs by once colour is weighted by alpha.
Mask differences(const Image& one, const Image& other) {
  std::vector<Mask> a;
  std::vector<Mask> b;
  cv::split(one, a);
  cv::split(other, b);
  Mask most;
  cv::absdiff(a[3], b[3], most);
  for (int c = 0; c < 3; ++c) {
    Mask gap;
    cv::absdiff(Mask(a[c].mul(a[3], 1.0 / 255)), Mask(b[c].mul(b[3], 1.0 / 255)), gap);
    gap.copyTo(most, gap > most);
  }
  return most;
}

/// ag-psd shows inks by a formula of its own and not by the file's profile, so of CMYK only the alpha can be compared.
double largest_difference(const Image& one, const Image& other, bool is_cmyk) {
  if (is_cmyk) return cv::norm(image::alpha_of(one), image::alpha_of(other), cv::NORM_INF);
  return cv::norm(differences(one, other), cv::NORM_INF);
}

std::string line_from(std::istream& in) {
  std::string line;
  std::getline(in, line);
  return line;
}

Cel cel_from(std::istream& in) {
  cv::Rect rect;
  in >> rect.x >> rect.y >> rect.width >> rect.height;
  line_from(in);
  Cel cel{Image(rect.size()), rect.tl()};
  in.read(reinterpret_cast<char*>(cel.pixels.data), static_cast<std::streamsize>(4 * cel.pixels.total()));
  return cel;
}

/// The layer's paint as its mask leaves it.
Image shown(const Cel& cel, const std::optional<LayerMask>& mask, const cv::Rect& window) {
  Layer layer;
  layer.cel = cel;
  layer.mask = mask;
  return builders::flatten({layer}, window).pixels;
}

void expect_layers(std::istream& in, std::span<const Layer> layers, bool is_cmyk);

void expect_layer(std::istream& in, const Layer& layer, bool is_cmyk) {
  static const std::map<std::string, LayerBlend> kModes{
      {"normal", LayerBlend::kNormal},   {"pass through", LayerBlend::kNormal}, {"darken", LayerBlend::kDarken},
      {"lighten", LayerBlend::kLighten}, {"multiply", LayerBlend::kMultiply},   {"screen", LayerBlend::kScreen},
      {"overlay", LayerBlend::kOverlay}, {"linear dodge", LayerBlend::kAdd}};
  SCOPED_TRACE(layer.name);
  EXPECT_EQ(layer.name, line_from(in));
  const std::string mode = line_from(in);
  float opacity = 0;
  bool is_group = false;
  bool visible = false;
  bool clipped = false;
  bool is_artboard = false;
  bool is_redrawn = false;
  int outside = 0;
  in >> opacity >> is_group >> visible >> clipped >> is_artboard >> is_redrawn >> outside;
  EXPECT_EQ(layer.blend, kModes.at(mode));
  EXPECT_EQ(layer.passes_through, mode == "pass through" && !is_artboard);
  EXPECT_NEAR(layer.opacity, opacity, 1e-4);
  EXPECT_EQ(std::tuple(layer.is_group, layer.visible, layer.clipped), std::tuple(is_group, visible, clipped));
  const Cel paint = cel_from(in);
  const Cel grey = cel_from(in);
  LayerMask mask{{}, grey.offset, static_cast<std::uint8_t>(outside)};
  if (!grey.empty()) cv::extractChannel(grey.pixels, mask.values, 0);
  const cv::Rect window = paint.rect() | layer.cel.rect();
  if (!is_redrawn && !window.empty()) {
    EXPECT_EQ(largest_difference(shown(layer.cel, layer.mask, window), shown(paint, mask, window), is_cmyk), 0);
  }
  // An artboard's colour is a layer of ours.
  expect_layers(in, std::span(layer.children).subspan(is_artboard ? 1 : 0), is_cmyk);
}

void expect_layers(std::istream& in, std::span<const Layer> layers, bool is_cmyk) {
  ASSERT_EQ(std::to_string(layers.size()), line_from(in));
  for (const Layer& layer : layers) expect_layer(in, layer, is_cmyk);
}

TEST(PsdCorpus, LayersAndPixelsAgreeWithAgPsd) {
  PEGBAR_NEEDS_CORPUS();
  const testing::ScratchFolder folder;
  const std::vector<fs::path> files = corpus_files();
  for (const fs::path& file : files) fs::create_symlink(fs::absolute(file), folder / file.filename());
  const auto refusals =
      Subprocess({"node", testing::source_path("tests/support/ag_psd.js"), "read", folder.path()}).finish();
  ASSERT_TRUE(refusals.succeeded) << refusals.output;
  std::size_t compared = 0;
  for (const fs::path& file : files) {
    SCOPED_TRACE(file);
    std::ifstream text(folder / (file.filename().string() + ".txt"), std::ios::binary);
    if (!text) continue;
    ++compared;
    const Bytes content = without_profile(read_file(file));
    formats::ArtBudget budget;
    const Artwork artwork = formats::read_psd(content, budget);
    const bool is_cmyk = content.at(25) == 4;
    EXPECT_LE(largest_difference(formats::read_psd_picture(content, budget), cel_from(text).pixels, is_cmyk), 1);
    if (text.peek() != '0') expect_layers(text, artwork.layers, is_cmyk);
  }
  std::cout << compared << " of " << files.size() << " files compared; ag-psd refused:\n" << refusals.output;
  EXPECT_GT(compared, files.size() * 9 / 10);
}

TEST(PsdCorpus, TheFlattenedPictureIsTheStoredOneUnlessAWarningSaysWhy) {
  PEGBAR_NEEDS_CORPUS();
  for (const fs::path& file : corpus_files()) {
    SCOPED_TRACE(file);
    const Bytes content = read_file(file);
    formats::ArtBudget budget;
    const Artwork artwork = formats::read_psd(content, budget);
    const Image flat = builders::flatten(artwork.layers, {{}, artwork.canvas}).pixels;
    const Mask gaps = differences(flat, formats::read_psd_picture(content, budget));
    const double largest = cv::norm(gaps, cv::NORM_INF);
    std::cout << file.filename().string() << ": at most " << largest << ", mean " << cv::mean(gaps)[0] << ", "
              << artwork.warnings.size() << " warnings"
              << (stores_its_picture(content) ? "\n" : ", stores no picture\n");
    if (artwork.warnings.empty() && stores_its_picture(content)) {
      EXPECT_LE(largest, 4);  // Rounding gives 2, and a feathered mask 4.
      EXPECT_LT(cv::mean(gaps)[0], 0.5);
    }
  }
}

}  // namespace
}  // namespace pegbar::ops
