#include <algorithm>
#include <charconv>
#include <map>

#include <pugixml.hpp>

#include "formats/svg/replay.hpp"
#include "formats/svg_paths.hpp"

namespace pegbar::formats {
namespace {

using Matrix = Eigen::AffineCompact2f;

/// The next number, wherever it is; 0 if there is none.
float take_number(std::string_view& text) {
  text.remove_prefix(std::min(text.size(), text.find_first_of("-0123456789")));
  float value = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), value).ptr;
  text.remove_prefix(end - text.data());
  return value;
}

Vec2 take_point(std::string_view& text) {
  const float x = take_number(text);
  return {x, take_number(text)};
}

Matrix matrix_of(const pugi::xml_node& node) {
  std::string_view text = node.attribute("transform").value();
  Matrix matrix = Matrix::Identity();
  if (!text.starts_with("matrix")) return matrix;
  for (int column = 0; column < 3; ++column) matrix.matrix().col(column) = take_point(text);
  return matrix;
}

/// Older versions of Cairo write a style, and newer ones an attribute for each property.
std::string_view property(const pugi::xml_node& node, const std::string& name) {
  const std::string_view style = node.attribute("style").value();
  const std::size_t start = style.find(name + ":");
  if (start == std::string_view::npos) return node.attribute(name.c_str()).value();
  const std::string_view value = style.substr(start + name.size() + 1);
  return value.substr(0, value.find(';'));
}

float opacity_of(const pugi::xml_node& node, const std::string& paint) {
  std::string_view text = property(node, paint + "-opacity");
  return text.empty() ? 1 : take_number(text);
}

std::optional<Vec4> paint_of(const pugi::xml_node& node, const std::string& paint, float opacity) {
  std::string_view text = property(node, paint);
  if (text.empty() || text == "none") return std::nullopt;
  Vec4 colour(0.5F, 0.5F, 0.5F, opacity * opacity_of(node, paint));
  if (text.starts_with("rgb")) {
    for (int channel = 0; channel < 3; ++channel) colour[channel] = take_number(text) / 100;
  }
  return colour;
}

void line_to(Spline& spline, const Vec2& end) {
  const Vec2 start = spline.points.back();
  spline.points.insert(spline.points.end(), {(2 * start + end) / 3, (start + 2 * end) / 3, end});
}

/// Cairo writes only M, L, C and Z.
std::vector<Spline> splines_of(std::string_view text) {
  std::vector<Spline> splines;
  for (auto next = text.find('M'); next != std::string_view::npos; next = text.find_first_of("MLCZ")) {
    const char command = text[next];
    text.remove_prefix(next + 1);
    if (command == 'M') splines.push_back({{take_point(text)}});
    Spline& spline = splines.back();
    if (command == 'L') line_to(spline, take_point(text));
    for (int point = 0; point < 3 && command == 'C'; ++point) spline.points.push_back(take_point(text));
    if (command != 'Z') continue;
    if (spline.points.back() != spline.points.front()) line_to(spline, spline.points.front());
    spline.closed = true;
  }
  std::erase_if(splines, [](const Spline& spline) { return count(spline.points) == 1; });
  return splines;
}

Spline rectangle_of(const pugi::xml_node& node) {
  const Vec2 corner(node.attribute("x").as_float(), node.attribute("y").as_float());
  const Vec2 size(node.attribute("width").as_float(), node.attribute("height").as_float());
  Spline spline{{corner}, true};
  for (const Vec2& share : {Vec2(1, 0), Vec2(1, 1), Vec2(0, 1), Vec2(0, 0)})
    line_to(spline, corner + size.cwiseProduct(share));
  return spline;
}

bool stands_for_picture(const SvgPath& path) {
  const Vec3 marker = Eigen::Vector3i(svg::kPictureColour.data()).cast<float>();
  return path.fill && (path.fill->head<3>() * 255 - marker).norm() < 0.5F;
}

class Collector {
 public:
  Collector(const pugi::xml_node& root, SvgPaths& found) : found_(found) {
    for (const pugi::xml_node& node : root.child("defs").children()) definitions_[node.attribute("id").value()] = node;
  }

  void visit(const pugi::xml_node& node, Matrix matrix, float opacity) {
    const std::string_view name = node.name();
    matrix = matrix * matrix_of(node);
    // A group's opacity arrives as a mask of one rectangle.
    const pugi::xml_node mask = referred_to(node.attribute("mask").value());
    opacity *= opacity_of(mask.child("g").child("rect"), "fill");
    if (name == "path") add(node, splines_of(node.attribute("d").value()), matrix, opacity);
    if (name == "rect") add(node, {rectangle_of(node)}, matrix, opacity);
    if (name == "use") visit(referred_to(node.attribute("xlink:href").value()), matrix, opacity);
    if (name != "g" && name != "svg") return;
    for (const pugi::xml_node& child : node.children()) visit(child, matrix, opacity);
  }

 private:
  /// By `#id` or `url(#id)`.
  [[nodiscard]] pugi::xml_node referred_to(std::string_view reference) const {
    reference.remove_prefix(reference.find('#') + 1);
    const auto found = definitions_.find(reference.substr(0, reference.find(')')));
    return reference.empty() || found == definitions_.end() ? pugi::xml_node() : found->second;
  }

  void add(const pugi::xml_node& node, std::vector<Spline> splines, const Matrix& matrix, float opacity) {
    Box2 box;
    for (Spline& spline : splines) {
      for (Vec2& point : spline.points) {
        point = matrix * point;
        if (!std::isfinite(point.squaredNorm())) return;
        box.extend(point);
      }
    }
    std::string_view width = property(node, "stroke-width");
    SvgPath path{std::move(splines), paint_of(node, "fill", opacity), paint_of(node, "stroke", opacity),
                 take_number(width) * std::sqrt(std::abs(matrix.linear().determinant()))};
    if (path.splines.empty()) return;
    if (stands_for_picture(path)) {
      found_.pictures.push_back(box);
    } else {
      found_.paths.push_back(std::move(path));
    }
  }

  std::map<std::string_view, pugi::xml_node> definitions_;
  SvgPaths& found_;
};

}  // namespace

std::vector<Vec2> flattened(const Spline& spline, float tolerance) {
  constexpr float kMostSteps = 64;
  std::vector<Vec2> line{spline.points.front()};
  for (int first = 0; first + 3 < count(spline.points); first += 3) {
    const Vec2* p = &spline.points[first];
    const float bend = std::max((p[0] - 2 * p[1] + p[2]).norm(), (p[1] - 2 * p[2] + p[3]).norm());
    const int steps = 1 + static_cast<int>(std::min(kMostSteps, std::sqrt(0.75F * bend / tolerance)));
    for (int step = 1; step <= steps; ++step) {
      const float t = static_cast<float>(step) / static_cast<float>(steps);
      const float s = 1 - t;
      line.emplace_back(s * s * (s * p[0] + 3 * t * p[1]) + t * t * (3 * s * p[2] + t * p[3]));
    }
  }
  return line;
}

SvgPaths read_svg_paths(ByteView file) {
  svg::Replay replay = svg::replay(file);
  pugi::xml_document document;
  document.load_buffer_inplace(replay.text.data(), replay.text.size());
  SvgPaths found;
  found.page = replay.page;
  Collector(document.document_element(), found)
      .visit(document.document_element(), Matrix(Eigen::Scaling(1 / replay.zoom)), 1);
  return found;
}

}  // namespace pegbar::formats
