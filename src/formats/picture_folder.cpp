#include "formats/picture_folder.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <set>

#include "core/error.hpp"
#include "formats/layer_pictures.hpp"

namespace pegbar::formats {
namespace {

namespace fs = std::filesystem;

Layer read_layer(const fs::path& file, const std::string& shown_as, LayerPictures& pictures) {
  Layer layer;
  layer.name = file.stem();
  layer.canvas = pictures.add(shown_as, read_file(file));
  return layer;
}

std::vector<Layer> read_layers(const fs::path& root, const fs::path& folder, int depth, LayerPictures& pictures,
                               std::vector<std::string>& warnings) {
  static const std::set<std::string> kOtherPictures{".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".psd"};
  std::error_code cause;
  const fs::directory_iterator listing(folder, cause);
  if (cause) throw InputError("cannot be read ({}); check its permissions", cause.message());
  std::vector<Layer> layers;
  for (const fs::path& path : std::set<fs::path>(fs::begin(listing), fs::end(listing))) {
    const std::string name = path.filename();
    const std::string shown_as = path.lexically_relative(root);
    if (name.starts_with('.') || name == "__MACOSX") continue;
    if (fs::is_directory(path)) {
      pictures.count_layer(depth);
      Layer& group = layers.emplace_back();
      group.name = name;
      group.is_group = true;
      group.children = read_layers(root, path, depth + 1, pictures, warnings);
    } else if (extension_of(path) == ".png") {
      pictures.count_layer(depth);
      layers.push_back(read_layer(path, shown_as, pictures));
    } else if (kOtherPictures.contains(extension_of(path))) {
      warnings.push_back(fmt::format("'{}' is not a PNG, and is left out; export it as one to use it", shown_as));
    }
  }
  return layers;
}

/// Takes a leading number off a picture's name. A name that is only a number keeps it.
int take_number(Layer& layer) {
  const std::string& name = layer.name;
  const std::size_t digits = name.find_first_not_of("0123456789");
  const std::size_t rest = name.find_first_not_of("_-. ", digits);
  int number = std::numeric_limits<int>::max();
  if (layer.is_group || digits == 0 || rest == digits || rest == std::string::npos) return number;
  std::from_chars(name.data(), name.data() + digits, number);
  layer.name = name.substr(rest);
  return number;
}

void stack(std::vector<Layer>& layers) {
  std::vector<std::pair<std::pair<int, int>, Layer>> ranked;
  for (Layer& layer : layers) {
    stack(layer.children);
    const int painted = layer.cel.empty() ? 0 : cv::countNonZero(image::alpha_of(layer.cel.pixels));
    const int number = take_number(layer);
    ranked.emplace_back(std::pair(number, -painted), std::move(layer));
  }
  std::stable_sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  for (std::size_t i = 0; i < layers.size(); ++i) layers[i] = std::move(ranked[i].second);
}

}  // namespace

Artwork read_picture_folder(const fs::path& folder) {
  return concerning(folder, [&] {
    Artwork artwork;
    artwork.name = fs::weakly_canonical(folder / "x").parent_path().filename();
    LayerPictures pictures;
    artwork.layers = read_layers(folder, folder, 0, pictures, artwork.warnings);
    pictures.decode_into(artwork.layers);
    stack(artwork.layers);
    return artwork;
  });
}

Artwork read_picture(const fs::path& file) {
  Artwork artwork;
  artwork.name = file.stem();
  LayerPictures pictures;
  artwork.layers.push_back(read_layer(file, file, pictures));
  pictures.decode_into(artwork.layers);
  return artwork;
}

}  // namespace pegbar::formats
