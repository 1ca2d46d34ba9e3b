// Reads pages and tells angles for pages.py, which scores them. Answers each line of input with a line of JSON.
//   page<TAB>PICTURE<TAB>PREFIX   writes each figure to PREFIX<number>.png
//   angles<TAB>FIGURE<TAB>...     each a picture on transparency
#include "builders/flat/page.hpp"

#include <fmt/format.h>

#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

#include "builders/flat/angles.hpp"
#include "builders/layers/flatten.hpp"
#include "core/lists.hpp"
#include "formats/art.hpp"
#include "formats/png.hpp"
#include "timing.hpp"

namespace {

using namespace pegbar;

Cel load(const std::string& file) {
  return builders::flatten(formats::read_art({file}).layers);
}

std::string yaws_of(const std::vector<Cel>& figures) {
  const auto yaws =
      builders::tell_angles(mapped(figures, [](const Cel& figure) { return builders::AngleClue{figure, {}, {}}; }));
  return fmt::format("[{}]",
                     fmt::join(mapped(yaws, [](auto yaw) { return yaw ? fmt::to_string(*yaw) : "null"; }), ","));
}

std::string read(const std::string& file, const std::string& prefix) {
  const Cel picture = load(file);
  builders::PageContents contents;
  const double time = bench::milliseconds([&] { contents = builders::read_page(picture); }, 1);
  int number = 0;
  const auto corners = mapped(contents.figures, [&](const Cel& figure) {
    const Bytes png = formats::encode_png(figure.pixels);
    std::ofstream out(fmt::format("{}{}.png", prefix, number++), std::ios::binary);
    std::ranges::copy(png, std::ostreambuf_iterator(out));
    return fmt::format("[{},{}]", figure.offset.x, figure.offset.y);
  });
  const auto names = mapped(contents.ignored, [](const Ignored& thing) { return fmt::format(R"("{}")", thing.name); });
  return fmt::format(R"({{"ms":{:.0f},"corners":[{}],"yaws":{},"ignored":[{}]}})", time, fmt::join(corners, ","),
                     yaws_of(contents.figures), fmt::join(names, ","));
}

}  // namespace

int main() try {
  std::map<std::string, Cel> loaded;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream stream(line);
    std::vector<std::string> words;
    for (std::string word; std::getline(stream, word, '\t');) words.push_back(word);
    if (words.size() == 3 && words[0] == "page") {
      std::cout << read(words[1], words[2]) << '\n' << std::flush;
    } else if (words.size() > 1) {
      words.erase(words.begin());
      const auto figure = [&](const std::string& file) {
        return loaded.contains(file) ? loaded[file] : loaded[file] = load(file);
      };
      std::cout << yaws_of(mapped(words, figure)) << '\n' << std::flush;
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
