#include "formats/bvh/hierarchy.hpp"

#include <map>
#include <optional>
#include <set>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "formats/bvh/numbers.hpp"

namespace pegbar::formats::bvh {
namespace {

constexpr std::array<std::string_view, 6> kColumnNames = {"Xposition", "Yposition", "Zposition",
                                                          "Xrotation", "Yrotation", "Zrotation"};
// Deeper joints are indented no further, so that a long chain's text grows linearly.
constexpr int kDeepestIndent = 32;

std::optional<Column> accept_column(Scanner& scanner) {
  for (int i = 0; i < count(kColumnNames); ++i) {
    if (scanner.accept(kColumnNames[i])) return Column{i >= 3, i % 3};
  }
  return std::nullopt;
}

void read_columns(Scanner& scanner, Node& node) {
  const Scanner start = scanner;
  const double stated = scanner.number();
  while (const std::optional<Column> column = accept_column(scanner)) node.columns.push_back(*column);
  if (count(node.columns) < stated) scanner.refuse_for_want_of("a position or rotation channel, such as 'Xrotation',");
  if (count(node.columns) > stated) {
    start.refuse("CHANNELS counts {} and lists {}; correct the count", stated, node.columns.size());
  }
}

/// Reads what follows a node's name, up to its first child.
void read_fields(Scanner& scanner, Node& node) {
  scanner.expect("{");
  const bool columns_first = scanner.accept("CHANNELS");
  if (columns_first) read_columns(scanner, node);
  scanner.expect("OFFSET");
  for (float& value : node.offset) value = static_cast<float>(scanner.number());
  if (!columns_first && scanner.accept("CHANNELS")) read_columns(scanner, node);
}

std::optional<Node> accept_node(Scanner& scanner, const std::vector<Node>& nodes, int parent) {
  Node node;
  node.parent = parent;
  if (scanner.accept("ROOT") || scanner.accept("JOINT")) {
    node.name = scanner.name();
  } else if (parent != kNone && scanner.accept("End")) {
    scanner.name();
    node.name = end_site_name(nodes[parent].name);
    node.end_site = true;
  } else {
    return std::nullopt;
  }
  read_fields(scanner, node);
  return node;
}

/// Writes nodes depth first, under names that no reader can take for syntax or for each other.
class HierarchyWriter {
 public:
  HierarchyWriter(const std::vector<Node>& nodes, std::string& text) : nodes_(nodes), text_(text) {
    for (int node = 0; node < count(nodes); ++node) children_[nodes[node].parent].push_back(node);
  }

  std::vector<int> write() && {
    text_ += "HIERARCHY\n";
    for (const int root : children_[kNone]) write_node(root, 0);
    return std::move(order_);
  }

 private:
  std::string free_name(std::string wanted) {
    std::ranges::replace_if(
        wanted, [](unsigned char letter) { return letter < ' ' || letter == '{' || letter == '}'; }, '_');
    wanted = stripped(wanted);
    if (wanted.empty()) wanted = "joint";
    std::string name = wanted;
    while (!taken_.insert(name).second) name = fmt::format("{}.{:03}", wanted, ++repeats_[wanted]);
    return name;
  }

  void write_node(int index, int depth) {
    const Node& node = nodes_[index];
    order_.push_back(index);
    const std::string indent(std::min(depth, kDeepestIndent), '\t');
    const std::string keyword = node.parent == kNone ? "ROOT " : "JOINT ";
    text_ +=
        fmt::format("{0}{1}\n{0}{{\n{0}\tOFFSET", indent, node.end_site ? "End Site" : keyword + free_name(node.name));
    for (const float value : node.offset) append_number(value, text_ += ' ');
    if (!node.end_site || !node.columns.empty()) text_ += fmt::format("\n{}\tCHANNELS {}", indent, node.columns.size());
    for (const Column& column : node.columns) (text_ += ' ') += kColumnNames[(column.turns ? 3 : 0) + column.axis];
    text_ += '\n';
    for (const int child : children_[index]) write_node(child, depth + 1);
    text_ += indent + "}\n";
  }

  const std::vector<Node>& nodes_;
  std::string& text_;
  std::map<int, std::vector<int>> children_;
  std::set<std::string> taken_;
  std::map<std::string, int> repeats_;
  std::vector<int> order_;
};

}  // namespace

std::string end_site_name(const std::string& parent) {
  return parent + "_end";
}

std::vector<Node> read_hierarchy(Scanner& scanner) {
  if (!scanner.accept("HIERARCHY"))
    scanner.refuse("it does not start with HIERARCHY, so it is not BVH; export it as BVH");
  std::vector<Node> nodes;
  int open = kNone;
  while (true) {
    if (std::optional<Node> node = accept_node(scanner, nodes, open)) {
      if (count(nodes) == limits::kBvhJoints) {
        scanner.refuse("the skeleton is past the limit of {} joints; export fewer", limits::kBvhJoints);
      }
      open = count(nodes);
      nodes.push_back(std::move(*node));
    } else if (open != kNone) {
      if (!scanner.accept("}")) scanner.refuse_for_want_of("'JOINT', 'End Site' or '}'");
      open = nodes[open].parent;
    } else {
      if (nodes.empty()) scanner.refuse_for_want_of("'ROOT'");
      return nodes;
    }
  }
}

std::vector<int> write_hierarchy(const std::vector<Node>& nodes, std::string& text) {
  return HierarchyWriter(nodes, text).write();
}

}  // namespace pegbar::formats::bvh
