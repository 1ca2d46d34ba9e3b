#pragma once

#include <string>
#include <vector>

#include "formats/bvh/scanner.hpp"
#include "model/character.hpp"

namespace pegbar::formats::bvh {

/// One number of each frame.
struct Column {
  bool turns = false;  ///< Degrees about the axis, or else a position along it, which replaces the offset's.
  int axis = 0;

  bool operator==(const Column&) const = default;
};

/// A ROOT, a JOINT or an End Site.
struct Node {
  std::string name;
  int parent = kNone;  ///< Comes before its children.
  Vec3 offset = Vec3::Zero();
  std::vector<Column> columns;  ///< Of the turns, the first is the outermost.
  bool end_site = false;
};

/// The name that an End Site goes by.
std::string end_site_name(const std::string& parent);

/// Reads up to the MOTION section, or to the end of a file that has none.
std::vector<Node> read_hierarchy(Scanner& scanner);

/// Appends the HIERARCHY section, and gives the nodes' indices in the order in which it lists them.
std::vector<int> write_hierarchy(const std::vector<Node>& nodes, std::string& text);

}  // namespace pegbar::formats::bvh
