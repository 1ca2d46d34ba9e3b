#include "formats/art.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "core/words.hpp"
#include "formats/art_folder.hpp"
#include "formats/kra.hpp"
#include "formats/ora.hpp"
#include "formats/picture.hpp"
#include "formats/psd.hpp"
#include "formats/signature.hpp"
#include "formats/svg_layers.hpp"
#include "formats/zip.hpp"

namespace pegbar::formats {
namespace {

namespace fs = std::filesystem;

Artwork read_picture(ByteView file, ArtBudget& budget) {
  const DecodedPicture picture = decode_picture(file);
  budget.count_painted(picture.paint.pixels.size());
  Artwork artwork;
  artwork.canvas = picture.size;
  Layer& layer = artwork.layers.emplace_back();
  layer.cel = picture.paint;
  layer.canvas = picture.size;
  if (picture.is_animated) artwork.warnings.emplace_back("the picture is animated, and only its first frame is used");
  return artwork;
}

Artwork read_by_content(ByteView content, const fs::path& folder, ArtBudget& budget) {
  if (is_picture(content)) return read_picture(content, budget);
  if (holds_at(content, 0, "8BPS")) return read_psd(content, budget);
  if (may_be_svg(content)) return read_svg_layers(content, folder, budget);
  if (is_zip(content)) {
    const ZipArchive archive(content);
    if (archive.holds("stack.xml")) return read_ora(content, budget);
    if (archive.holds("maindoc.xml")) return read_kra(content, budget);
    throw InputError("is an archive, but not a Krita or OpenRaster file; unpack it and give the art inside");
  }
  throw InputError(
      "is damaged, or is not art that Pegbar reads; save it as PSD, Krita, OpenRaster, SVG, PNG, JPEG or WebP");
}

/// Whether the file has no layers of its own.
bool is_one_drawing(const Artwork& artwork) {
  return artwork.layers.size() == 1 && !artwork.layers[0].is_group && artwork.layers[0].name == artwork.name;
}

Artwork read_one(const fs::path& file, ArtBudget& budget) {
  const Bytes content = read_file(file);
  Artwork artwork =
      concerning(file, [&] { return read_by_content(content, fs::absolute(file).parent_path(), budget); });
  artwork.name = file.stem();
  if (artwork.layers.size() == 1 && artwork.layers[0].name.empty()) artwork.layers[0].name = artwork.name;
  return artwork;
}

/// Refuses too many pixels before any is decoded.
void count_pictures(const std::vector<ArtEntry>& entries, ArtBudget& budget) {
  for (const ArtEntry& entry : entries) {
    count_pictures(entry.entries, budget);
    if (entry.is_folder) continue;
    const Bytes content = read_file(entry.path);
    if (is_picture(content)) concerning(entry.path, [&] { budget.count_stored(picture_size(content)); });
  }
}

std::string folder_name(const fs::path& folder) {
  return (fs::absolute(folder) / "x").lexically_normal().parent_path().filename();
}

/// The number that gives a file its place in the stack, and the name after it. `45`, `45-left` and `3-4` are views.
std::optional<std::pair<int, std::string>> numbered(const Layer& layer) {
  const std::string& name = layer.name;
  const std::size_t digits = name.find_first_not_of("0123456789");
  const std::size_t rest = name.find_first_not_of("_-. ", digits);
  if (!layer.is_file || digits == 0 || rest == digits || rest == std::string::npos) return std::nullopt;
  if (name.starts_with('3') && digits == 1 && name[rest] == '4') return std::nullopt;
  int number = 0;
  std::from_chars(name.data(), name.data() + digits, number);
  constexpr int kAngleStep = 15;
  if (number > 0 && number % kAngleStep == 0 && side_of(folded(name.substr(rest))) != 0) return std::nullopt;
  return std::pair(number, name.substr(rest));
}

std::int64_t painted_pixels(const Layer& layer) {
  std::int64_t pixels = layer.cel.empty() ? 0 : cv::countNonZero(image::alpha_of(layer.cel.pixels));
  for (const Layer& child : layer.children) pixels += painted_pixels(child);
  return pixels;
}

/// By their leading numbers, which come off, or else with larger drawings under smaller ones.
std::vector<Layer> stacked(std::vector<Layer> layers) {
  auto ranked = mapped(layers, [](Layer& layer) {
    std::pair<int, std::int64_t> rank(std::numeric_limits<int>::max(), layer.is_file ? -painted_pixels(layer) : 0);
    if (const auto parts = numbered(layer)) std::tie(rank.first, layer.name) = *parts;
    return std::pair(rank, &layer);
  });
  std::ranges::sort(ranked);
  return mapped(ranked, [](const auto& entry) { return std::move(*entry.second); });
}

Artwork read_entries(const std::vector<ArtEntry>& entries, ArtBudget& budget) {
  std::vector<Artwork> pieces(entries.size());
  parallel_for(count(entries), [&](int i) {
    pieces[i] = entries[i].is_folder ? read_entries(entries[i].entries, budget) : read_one(entries[i].path, budget);
    if (entries[i].is_folder) pieces[i].name = folder_name(entries[i].path);
  });
  Artwork whole;
  for (int i = 0; i < count(pieces); ++i) {
    Artwork& piece = pieces[i];
    Layer& layer = whole.layers.emplace_back();
    if (!entries[i].is_folder && is_one_drawing(piece)) {
      layer = std::move(piece.layers[0]);
    } else {
      layer.is_group = true;
      layer.children = std::move(piece.layers);
    }
    layer.name = piece.name;
    layer.canvas = piece.canvas;
    layer.is_file = !entries[i].is_folder;
    whole.canvas = (cv::Rect({}, whole.canvas) | cv::Rect({}, piece.canvas)).size();
    const std::string source = entries[i].is_folder ? piece.name : entries[i].path.filename().string();
    for (const std::string& warning : piece.warnings) whole.warnings.push_back(fmt::format("{}: {}", source, warning));
  }
  whole.layers = stacked(std::move(whole.layers));
  return whole;
}

/// The words that the files' names begin with, or else their folder's name.
std::string shared_name(const std::vector<ArtEntry>& entries) {
  std::string name = entries.front().path.stem();
  for (const ArtEntry& entry : entries) {
    name.erase(std::ranges::mismatch(name, entry.path.stem().native()).in1, name.end());
  }
  const std::size_t last = name.find_last_not_of("_-. ", name.find_last_of("_-. "));
  if (last == std::string::npos || last + 1 == name.size()) return folder_name(entries.front().path / "..");
  return name.substr(0, last + 1);
}

}  // namespace

Artwork read_art(const std::vector<fs::path>& files) {
  ArtBudget budget;
  std::vector<std::string> left_out;
  const std::vector<ArtEntry> entries = list_art(files, budget, left_out);
  for (const ArtEntry& entry : entries) {
    if (!entry.is_folder || !entry.entries.empty()) continue;
    throw InputError("{}: holds no art; put PSD, Krita, OpenRaster, SVG, PNG, JPEG or WebP files in it{}",
                     entry.path.string(), left_out.empty() ? "" : fmt::format(" ({})", left_out.front()));
  }
  const ArtEntry& first = entries.at(0);
  Artwork artwork;
  if (entries.size() == 1 && !first.is_folder) {
    artwork = read_one(first.path, budget);
  } else {
    count_pictures(entries, budget);
    artwork = read_entries(entries.size() == 1 ? first.entries : entries, budget);
    artwork.name = entries.size() == 1 ? folder_name(first.path) : shared_name(entries);
  }
  artwork.warnings.insert(artwork.warnings.begin(), left_out.begin(), left_out.end());
  return artwork;
}

}  // namespace pegbar::formats
