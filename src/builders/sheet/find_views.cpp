#include "builders/sheet/find_views.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "builders/sheet/aids.hpp"
#include "builders/sheet/paint.hpp"
#include "core/lists.hpp"
#include "core/math.hpp"
#include "core/text.hpp"

namespace pegbar::builders {
namespace {

constexpr float kLeastHeight = 0.6F;  // Of another view's on the same canvas. A prop or a detail is smaller.

/// A layer, group or file at one level of the tree, which may be a view.
struct Candidate {
  const Layer* layer = nullptr;
  LayerName name;
  LayerName stem;  ///< Without its angle, and the words that all at its level share.
  std::optional<NamedAngle> angle;
  bool hinted = false;
  cv::Rect bounds;

  [[nodiscard]] bool is_named() const { return hinted || angle.has_value(); }
};

cv::Size canvas_of(const Layer& layer) {
  for (const Layer& child : layer.children) {
    if (const cv::Size canvas = canvas_of(child); !canvas.empty()) return canvas;
  }
  return layer.canvas;
}

void gather(const Layer& group, Contents& contents) {
  for (const Layer& layer : group.children) {
    const LayerName name(layer.name);
    if (!layer.is_group || name.has(Sense::kPart)) contents.add(name);
    gather(layer, contents);
  }
}

Contents contents_of(const Layer& group) {
  Contents contents;
  gather(group, contents);
  return contents;
}

/// Whether two that no name tells of are each the whole character.
bool are_alike(const Candidate& one, const Candidate& other) {
  const auto names_a_piece = [](const Candidate& c) {
    return c.stem.has(Sense::kPart) || c.stem.side() != 0 || c.stem.has(Sense::kLine) || c.stem.has(Sense::kColour) ||
           c.stem.has(Sense::kShade);
  };
  if (names_a_piece(one) || names_a_piece(other)) return false;
  const bool own_canvases = canvas_of(*one.layer) != canvas_of(*other.layer);
  if (!own_canvases && size_ratio(one.bounds.height, other.bounds.height) < kLeastHeight) return false;
  if (!one.layer->is_group || !other.layer->is_group) return one.layer->is_file && other.layer->is_file;
  if (one.layer->is_file && other.layer->is_file) return true;
  const Contents contents = contents_of(*one.layer);
  const bool side_by_side =
      (one.bounds & other.bounds).empty() && one.bounds.y < other.bounds.br().y && other.bounds.y < one.bounds.br().y;
  return contents.is_like(contents_of(*other.layer)) && (contents.has_core() || side_by_side);
}

class Level {
 public:
  Level(const std::vector<Layer>& layers, const Hints& hints) {
    const auto names = mapped(layers, [](const Layer& layer) { return LayerName(layer.name).without_angle(); });
    const std::set<std::string> everywhere = shared_meanings(names, 1);
    for (const Layer& layer : layers) {
      const std::optional<float> hinted = hinted_yaw(layer.name, hints);
      std::string reason = hinted ? "" : reason_in_name(layer.name, everywhere);
      if (lists(hints.ignore, layer.name)) reason = "the hints say so";
      const bool is_bare =
          !layer.is_group && !layer.is_file && is_paper(layer.cel, layer.canvas) && !LayerName(layer.name).angle();
      if (reason.empty() && is_bare) reason = "it fills the canvas, like paper";
      if (reason.empty() && bounds_of(layer).empty()) reason = "nothing is painted on it";
      if (reason.empty()) {
        candidates_.push_back({&layer, LayerName(layer.name), {}, {}, hinted.has_value(), bounds_of(layer)});
      } else {
        left_out.push_back({stripped(layer.name), reason});
      }
    }
    read_names();
  }

  [[nodiscard]] const Layer* only_group() const {
    const auto groups = std::ranges::count_if(candidates_, [](const Candidate& c) { return c.layer->is_group; });
    return groups != 1 ? nullptr : std::ranges::find_if(candidates_, [](auto& c) { return c.layer->is_group; })->layer;
  }

  [[nodiscard]] bool is_alone() const { return candidates_.size() == 1; }

  /// None if this level does not hold the views.
  std::vector<ViewDraft> views() {
    const bool by_name = has_named_views();
    if (!by_name && !has_unnamed_views()) return {};
    std::vector<ViewDraft> views;
    for (const Candidate& candidate : candidates_) {
      if (by_name ? candidate.is_named() || is_unnamed_view(candidate) : is_unnamed_view(candidate)) {
        add(views, candidate);
      } else {
        const bool plain_to_see = candidate.layer->visible && candidate.layer->is_group;
        left_out.push_back({stripped(candidate.layer->name), "it is in no view", plain_to_see});
      }
    }
    return views;
  }

  std::vector<Ignored> left_out;

 private:
  void read_names() {
    const auto bare_names = mapped(candidates_, [](const Candidate& c) { return c.name.without_angle(); });
    const std::set<std::string> shared = shared_meanings(bare_names, 1);
    for (int k = 0; k < count(candidates_); ++k) {
      Candidate& candidate = candidates_[k];
      candidate.stem = bare_names[k].without(shared);
      if (candidate.stem.has(Sense::kPart)) {
        candidate.stem = candidate.name.without(shared);
      } else {
        candidate.angle = candidate.name.angle();
      }
      // `arm_left` and `arm_right` share a word too, and a loose layer called `10` is a part.
      const bool loose = !candidate.layer->is_group && !candidate.layer->is_file;
      const bool numbered = !candidate.name.has(Sense::kView) && !candidate.name.has(Sense::kAngle);
      if (comes_in_pairs(candidate.name) ||
          (loose && numbered && candidate.name.is_blank() && candidate.name.angle() != NamedAngle{45}))
        candidate.angle.reset();
    }
  }

  /// Groups called `left` and `right` may be limbs, and `front` and `back` what lies before and behind a body.
  [[nodiscard]] bool has_named_views() const {
    cv::Rect named;
    bool sure = false;
    for (const Candidate& c : candidates_) {
      if (c.is_named()) named |= c.bounds;
      const bool holds_core = c.layer->is_group && contents_of(*c.layer).has_core();
      sure = sure || (c.hinted && !c.angle) || (c.angle && holds_core && c.stem.words().size() < 3);
    }
    const auto is_rest_of_body = [&](const Candidate& c) {
      if (c.is_named() || !c.layer->visible) return false;
      if (c.stem.has(Sense::kPart)) return true;
      const bool beside_files =
          c.layer->is_file && (!c.stem.is_blank() || c.stem.has(Sense::kDefault) || c.stem.words().empty());
      return !beside_files &&
             (contents_of(*c.layer).has_core() || c.bounds.height * 10 > named.height * 12 || names_could_be_parts());
    };
    return !named.empty() && (sure || std::ranges::none_of(candidates_, is_rest_of_body));
  }

  /// As `blade_left` and `wheel_front` are.
  [[nodiscard]] bool names_could_be_parts() const {
    return std::ranges::all_of(
        candidates_, [](const Candidate& c) { return !c.angle || (!c.stem.is_blank() && !c.layer->is_group); });
  }

  [[nodiscard]] bool has_unnamed_views() const {
    const auto views = std::ranges::count_if(candidates_, [&](const Candidate& c) { return is_unnamed_view(c); });
    const auto is_part = [](const Candidate& c) {
      return c.layer->visible && (c.stem.has(Sense::kPart) || c.layer->is_file);
    };
    return views > 1 &&
           std::ranges::all_of(candidates_, [&](const Candidate& c) { return !is_part(c) || is_unnamed_view(c); });
  }

  [[nodiscard]] bool is_unnamed_view(const Candidate& candidate) const {
    const auto dwarfs = [&](const Candidate& other) {
      return canvas_of(*other.layer) == canvas_of(*candidate.layer) &&
             kLeastHeight * static_cast<float>(other.bounds.height) > static_cast<float>(candidate.bounds.height);
    };
    if (!candidate.layer->visible || std::ranges::any_of(candidates_, dwarfs)) return false;
    return std::ranges::any_of(candidates_, [&](const Candidate& other) {
      Candidate whole = other;
      if (other.angle) whole.stem = {};
      return &other != &candidate && are_alike(candidate, whole);
    });
  }

  /// Whether two with one angle make a view together, as line and colour do, or are each a drawing of it.
  static bool belong_together(const Candidate& one, const Candidate& other) {
    if (!one.angle || one.angle != other.angle || canvas_of(*one.layer) != canvas_of(*other.layer)) return false;
    const auto is_coat = [](const Candidate& c) { return c.stem.has(Sense::kLine) || c.stem.has(Sense::kShade); };
    if (is_coat(one) || is_coat(other)) return true;
    const bool same_box = std::min(share_in(one.bounds, other.bounds), share_in(other.bounds, one.bounds)) > 0.7F;
    return !one.layer->is_group && !other.layer->is_group &&
           one.stem.without({Sense::kNumber}).key() != other.stem.without({Sense::kNumber}).key() &&
           !(one.layer->is_file && same_box);
  }

  void add(std::vector<ViewDraft>& views, const Candidate& candidate) {
    const Layer& layer = *candidate.layer;
    const auto first = std::ranges::find_if(firsts_, [&](auto* other) { return belong_together(*other, candidate); });
    const auto place = static_cast<std::size_t>(first - firsts_.begin());
    if (place == views.size()) {
      std::string source = stripped(layer.name);
      for (int number = 2; !layer.is_file && std::ranges::contains(views, source, &ViewDraft::source); ++number) {
        source = fmt::format("{} {}", stripped(layer.name), number);
      }
      const bool is_pure = candidate.angle && candidate.name.without_angle().text().empty();
      views.push_back({is_pure || (!candidate.angle && !layer.is_file) ? source : "", source, "", canvas_of(layer),
                       candidate.angle});
      views.back().is_file = layer.is_file;
      firsts_.push_back(&candidate);
    }
    std::vector<Layer>& layers = views[place].layers;
    if (layer.is_group && !candidate.stem.has(Sense::kLine) && !candidate.stem.has(Sense::kShade) &&
        !candidate.stem.has(Sense::kColour)) {
      layers.insert(layers.end(), layer.children.begin(), layer.children.end());
    } else {
      layers.emplace_back(layer).name = candidate.stem.text();
      layers.back().visible = true;
    }
  }

  std::vector<Candidate> candidates_;
  std::vector<const Candidate*> firsts_;  ///< What began each view.
};

}  // namespace

std::optional<float> hinted_yaw(const std::string& source, const Hints& hints) {
  for (const auto& [view, yaw] : hints.views) {
    if (folded(view) == folded(source)) return wrapped_yaw(yaw);
  }
  return std::nullopt;
}

cv::Rect bounds_of(const Layer& layer) {
  cv::Rect bounds = layer.cel.rect();
  for (const Layer& child : layer.children) {
    const bool is_aid = !reason_in_name(child.name).empty() && layer.children.size() > 1;
    if (!is_aid) bounds |= bounds_of(child);
  }
  return bounds;
}

std::vector<ViewDraft> find_views(const Artwork& artwork, const Hints& hints, std::vector<Ignored>& ignored) {
  std::vector<Ignored> passed;
  const bool is_picture = artwork.layers.size() == 1 && !artwork.layers.front().is_group;
  for (const std::vector<Layer>* layers = &artwork.layers; !is_picture;) {
    Level level(*layers, hints);
    std::vector<ViewDraft> views = level.views();
    passed.insert(passed.end(), level.left_out.begin(), level.left_out.end());
    if (!views.empty()) {
      ignored.insert(ignored.end(), passed.begin(), passed.end());
      return views;
    }
    const Layer* wrapper = level.only_group();
    if (wrapper == nullptr || (!level.is_alone() && LayerName(wrapper->name).has(Sense::kPart))) break;
    layers = &wrapper->children;
  }
  ViewDraft whole{"", "front"};
  whole.layers = artwork.layers;
  // A group round everything is not a part, and neither is a file's name.
  while (whole.layers.size() == 1 && whole.layers.front().is_group &&
         !LayerName(whole.layers.front().name).has(Sense::kPart)) {
    whole.layers = std::vector<Layer>(whole.layers.front().children);
  }
  const LayerName name(is_picture && artwork.layers.front().is_file ? artwork.layers.front().name : artwork.name);
  if (name.has(Sense::kView) || name.side() != 0) whole.angle = name.angle();
  if (is_picture && (artwork.layers.front().is_file || artwork.layers.front().name == artwork.name))
    whole.layers.front().name.clear();
  return {std::move(whole)};
}

}  // namespace pegbar::builders
