#pragma once

#include <string>
#include <vector>

#include <pugixml.hpp>

#include "core/files.hpp"
#include "formats/art_budget.hpp"

namespace pegbar::formats::svg {

/// Holds a document to the limits as it grows by linked pictures and clones.
class ElementBudget {
 public:
  /// Counts an element, which lies `depth` deep, and all within it. Throws InputError past the limits.
  void count(pugi::xml_node element, int depth);

 private:
  std::int64_t elements_ = 0;
  std::int64_t bytes_ = 0;
};

/// An SVG that refers to nothing outside itself, with no prefix on its elements or on `href`.
struct Source {
  pugi::xml_document document;
  ElementBudget size;
  std::vector<std::string> warnings;
  int widest_picture = 0;  ///< In its own pixels.
  bool has_shapes = false;
  bool has_many_pages = false;
};

/// Embeds the pictures that it links to within `folder`, and takes out every other link with a warning.
/// Throws InputError if it is not SVG, or is past the limits.
Source read_source(ByteView file, const std::filesystem::path& folder, ArtBudget& budget);

/// The element and all within it, in the file's order.
std::vector<pugi::xml_node> elements_of(pugi::xml_node element);

void set_attribute(pugi::xml_node element, const char* name, const std::string& value);

/// Adds declarations that win over the file's own.
void override_style(pugi::xml_node element, std::string_view property, std::string_view value);

bool is_shape(pugi::xml_node element);

}  // namespace pegbar::formats::svg
