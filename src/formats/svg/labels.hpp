#pragma once

#include <map>
#include <string>
#include <vector>

#include <pugixml.hpp>

/// What an SVG says of an element besides its shape.
namespace pegbar::formats::svg {

/// The name that the artist sees in the list of layers; empty if a program made it up, as `g4732` or `Vector 3`.
std::string name_of(pugi::xml_node element);

/// Finds an element's own properties. It knows selectors of one tag, class or id, which are all that drawing programs
/// write; librsvg paints whatever others set into the layers.
class StyleSheet {
 public:
  explicit StyleSheet(const std::vector<pugi::xml_node>& elements);

  /// In lower case; empty if it is not set.
  [[nodiscard]] std::string value(pugi::xml_node element, const char* property) const;

  /// The declarations of the rules that are known to select it, the weakest first.
  [[nodiscard]] std::vector<std::string_view> blocks_for(pugi::xml_node element) const;

  /// Those of the rules whose selectors are not understood.
  [[nodiscard]] const std::vector<std::string>& unmatched_blocks() const { return unmatched_; }

 private:
  void add_rules(std::string text);

  std::vector<std::string> blocks_;
  std::vector<std::string> unmatched_;
  std::multimap<std::string, int> blocks_by_selector_;
};

}  // namespace pegbar::formats::svg
