#include <algorithm>
#include <charconv>
#include <map>

#include <pugixml.hpp>

#include "core/error.hpp"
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

/// Grey if it is not given as a colour.
Vec4 colour_in(std::string_view text, float opacity) {
  Vec4 colour(0.5F, 0.5F, 0.5F, opacity);
  if (text.starts_with("rgb")) {
    for (int channel = 0; channel < 3; ++channel) colour[channel] = take_number(text) / 100;
  }
  return colour;
}

/// Cairo writes only M, L, C and Z.
std::vector<PenPath> splines_of(std::string_view text) {
  std::vector<PenPath> splines;
  for (auto next = text.find('M'); next != std::string_view::npos; next = text.find_first_of("MLCZ")) {
    const char command = text[next];
    text.remove_prefix(next + 1);
    if (command == 'M') splines.push_back({{take_point(text)}});
    PenPath& spline = splines.back();
    if (command == 'L') spline.line_to(take_point(text));
    for (int point = 0; point < 3 && command == 'C'; ++point) spline.points.push_back(take_point(text));
    if (command != 'Z') continue;
    if (spline.points.back() != spline.points.front()) spline.line_to(spline.points.front());
    spline.closed = true;
  }
  std::erase_if(splines, [](const PenPath& spline) { return count(spline.points) == 1; });
  return splines;
}

PenPath rectangle_of(const pugi::xml_node& node) {
  const Vec2 corner(node.attribute("x").as_float(), node.attribute("y").as_float());
  const Vec2 size(node.attribute("width").as_float(), node.attribute("height").as_float());
  PenPath spline{{corner}, true};
  for (const Vec2& share : {Vec2(1, 0), Vec2(1, 1), Vec2(0, 1), Vec2(0, 0)})
    spline.line_to(corner + size.cwiseProduct(share));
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

  [[nodiscard]] std::optional<Vec4> paint_of(const pugi::xml_node& node, const std::string& paint,
                                             float opacity) const {
    const std::string_view text = property(node, paint);
    if (text.empty() || text == "none") return std::nullopt;
    opacity *= opacity_of(node, paint);
    Vec4 sum = Vec4::Zero();
    float stops = 0;
    for (const pugi::xml_node& stop : referred_to(text).children("stop")) {
      sum += colour_in(property(stop, "stop-color"), opacity * opacity_of(stop, "stop"));
      ++stops;
    }
    return stops > 0 ? sum / stops : colour_in(text, opacity);
  }

  void add(const pugi::xml_node& node, std::vector<PenPath> splines, const Matrix& matrix, float opacity) {
    Box2 box;
    for (PenPath& spline : splines) {
      for (Vec2& point : spline.points) {
        point = matrix * point;
        if (!std::isfinite(point.squaredNorm())) return;
        box.extend(point);
      }
    }
    std::string_view width = property(node, "stroke-width");
    SvgPath path{std::move(splines), paint_of(node, "fill", opacity), paint_of(node, "stroke", opacity),
                 take_number(width) * std::sqrt(std::abs(matrix.linear().determinant())),
                 property(node, "fill-rule") == "evenodd"};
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

SvgPaths paths_in(svg::Replay replay) {
  pugi::xml_document document;
  document.load_buffer_inplace(replay.text.data(), replay.text.size());
  SvgPaths found;
  found.page = replay.page;
  Collector(document.document_element(), found)
      .visit(document.document_element(), Matrix(Eigen::Scaling(1 / replay.zoom)), 1);
  return found;
}

}  // namespace

std::vector<Vec2> flattened(const PenPath& spline, float tolerance) {
  constexpr float kMostSteps = 64;
  std::vector<Vec2> line{spline.points.front()};
  for (int first = 0; first + 3 < count(spline.points); first += 3) {
    const Vec2* p = &spline.points[first];
    const float bend = std::max((p[0] - 2 * p[1] + p[2]).norm(), (p[1] - 2 * p[2] + p[3]).norm());
    const int steps = 1 + static_cast<int>(std::min(kMostSteps, std::sqrt(0.75F * bend / tolerance)));
    for (int step = 1; step <= steps; ++step) {
      const int curve = first / 3;
      line.push_back(
          spline.sample(static_cast<float>(curve) + static_cast<float>(step) / static_cast<float>(steps)).at);
    }
  }
  return line;
}

Box2 bounds_of(const SvgPath& path) {
  Box2 box;
  for (const PenPath& spline : path.splines) {
    for (const Vec2& point : spline.points) box.extend(point);
  }
  return box;
}

bool is_backdrop(const SvgPath& path, const Vec2& page) {
  const Box2 box = bounds_of(path);
  const auto is_on_edge = [&](const Vec2& point) {
    return (point - box.min()).cwiseMin(box.max() - point).minCoeff() < 0.01F * page.minCoeff();
  };
  return box.contains(Box2(0.06F * page, 0.94F * page)) && std::ranges::all_of(path.splines.front().points, is_on_edge);
}

SvgPaths read_svg_paths(ByteView file) {
  return paths_in(svg::replay(file));
}

SvgPaths read_exact_svg_paths(ByteView file) {
  // Cairo's coordinates wrap round at about 2,000 pages, to places that then depend on the size of its surface.
  constexpr float kOtherSide = 4001;
  SvgPaths found = read_svg_paths(file);
  const auto extent = [](const SvgPaths& of) {
    Box2 box(Vec2::Zero(), of.page);
    for (const SvgPath& path : of.paths) box.extend(bounds_of(path));
    return box;
  };
  const Box2 one = extent(found);
  const Box2 other = extent(paths_in(svg::replay(file, kOtherSide)));
  if ((one.min() - other.min()).norm() + (one.max() - other.max()).norm() > 2 * found.page.maxCoeff()) {
    throw InputError("a path reaches over 2,000 times as far as the page does; bring it nearer, or delete it");
  }
  return found;
}

}  // namespace pegbar::formats
