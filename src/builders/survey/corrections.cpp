#include "builders/survey/corrections.hpp"

#include <set>

namespace pegbar::builders {
namespace {

template <class Value>
Value value_at(const std::map<std::string, Value>& values, const std::string& key) {
  const auto found = values.find(key);
  return found == values.end() ? Value() : found->second;
}

template <class Value>
bool holds(const std::map<std::string, Value>& values, const std::string& key, const Value& value) {
  const auto found = values.find(key);
  return found != values.end() && found->second == value;
}

std::set<std::string> views_with_changed_line(const PartHints& written, const PartHints& found) {
  std::set<std::string> views;
  const auto compare = [&](const Marks& now, const Marks& then) {
    for (const auto& [view, pixel] : now) {
      if (!holds(then, view, pixel)) views.insert(view);
    }
  };
  compare(written.joint, found.joint);
  compare(written.tip, found.tip);
  for (std::size_t k = 0; k < written.bends.size(); ++k) {
    compare(written.bends[k], written.bends.size() == found.bends.size() ? found.bends[k] : Marks());
  }
  return views;
}

std::vector<Marks> missing_from(const std::vector<Marks>& others, std::vector<Marks> landmarks) {
  std::erase_if(landmarks, [&](const Marks& marks) { return std::ranges::contains(others, marks); });
  return landmarks;
}

PartHints corrections_in(PartHints written, const PartHints& found) {
  if (written.form == found.form) written.form.reset();
  if (written.parent == found.parent) written.parent.reset();
  const std::set<std::string> changed = views_with_changed_line(written, found);
  const auto keep_changed = [&](Marks& marks) {
    std::erase_if(marks, [&](const auto& mark) { return !changed.contains(mark.first); });
  };
  keep_changed(written.joint);
  keep_changed(written.tip);
  std::ranges::for_each(written.bends, keep_changed);
  std::erase(written.bends, Marks());
  if (written.landmarks && !written.landmarks->empty() && found.landmarks) {
    written.struck = missing_from(*written.landmarks, *found.landmarks);
    written.landmarks = missing_from(*found.landmarks, *written.landmarks);
    if (written.landmarks->empty()) written.landmarks.reset();
  }
  return written;
}

void lay_over(Marks& marks, const Marks& over) {
  for (const auto& [view, pixel] : over) marks[view] = pixel;
}

/// Takes out of `found` what the corrections themselves caused.
PartHints with_corrections(PartHints& found, const PartHints& corrections) {
  PartHints written = found;
  written.layers = corrections.layers;
  written.swaps = corrections.swaps;
  written.views = corrections.views;
  written.shared = corrections.shared;
  written.depth = corrections.depth;
  if (corrections.form) std::tie(written.form, found.form) = std::pair(corrections.form, std::nullopt);
  if (corrections.parent) std::tie(written.parent, found.parent) = std::pair(corrections.parent, std::nullopt);
  lay_over(written.joint, corrections.joint);
  lay_over(written.tip, corrections.tip);
  if (!corrections.bends.empty() && corrections.bends.size() != written.bends.size()) written.bends = corrections.bends;
  for (std::size_t k = 0; k < corrections.bends.size(); ++k) lay_over(written.bends[k], corrections.bends[k]);

  std::vector<Marks> landmarks = missing_from(corrections.struck, found.landmarks.value_or(std::vector<Marks>()));
  if (corrections.landmarks) {
    if (corrections.landmarks->empty()) landmarks.clear();
    landmarks.insert(landmarks.begin(), corrections.landmarks->begin(), corrections.landmarks->end());
  }
  if (corrections.landmarks || found.landmarks) written.landmarks = landmarks;
  return written;
}

}  // namespace

Hints corrections_in(const Hints& written, const Hints& found) {
  Hints corrections = written;
  std::erase_if(corrections.views, [&](const auto& view) { return holds(found.views, view.first, view.second); });
  for (auto& [name, part] : corrections.parts) part = corrections_in(part, value_at(found.parts, name));
  std::erase_if(corrections.parts,
                [&](const auto& part) { return found.parts.contains(part.first) && part.second == PartHints(); });
  return corrections;
}

Hints without_marks(const Hints& corrections, const Hints& found) {
  const auto is_added = [&](const std::string& name) {
    const PartHints part = value_at(corrections.parts, name);
    return !found.parts.contains(name) && !part.joint.empty() && !part.tip.empty() && part.layers.empty();
  };
  Hints plain = corrections;
  std::erase_if(plain.parts, [&](const auto& part) { return is_added(part.first); });
  for (auto& [name, part] : plain.parts) {
    part.joint.clear();
    part.bends.clear();
    part.tip.clear();
    part.struck.clear();
    if (part.landmarks && !part.landmarks->empty()) part.landmarks.reset();
    if (part.parent && is_added(*part.parent)) part.parent.reset();
  }
  return plain;
}

void hold_rig(Hints& corrections, const Hints& found, const Figure& figure) {
  const auto is_drawn = [&](const std::string& name) {
    return std::ranges::contains(figure.parts, name, &FigurePart::name);
  };
  // A parent that the user changed may well have changed those of its neighbours.
  if (std::ranges::any_of(corrections.parts, [](const auto& part) { return part.second.parent || part.second.form; }))
    return;
  for (const FigurePart& part : figure.parts) {
    const PartHints then = value_at(found.parts, part.name);
    if (!then.parent || !then.form || (!then.parent->empty() && !is_drawn(*then.parent))) continue;
    const std::string parent = part.parent == kNone ? "" : figure.parts[part.parent].name;
    // A new part may come between two old ones, as a neck does.
    if ((then.parent == parent && then.form == part.form) || (!parent.empty() && !found.parts.contains(parent)))
      continue;
    corrections.parts[part.name].form = then.form;
    corrections.parts[part.name].parent = then.parent;
  }
}

HintsFile with_corrections(Hints plain, const Hints& corrections) {
  Hints written = corrections;
  written.views = plain.views;
  for (const auto& [view, yaw] : corrections.views) {
    const auto is_same = [key = name_key(view)](const auto& other) { return name_key(other.first) == key; };
    std::erase_if(plain.views, is_same);
    std::erase_if(written.views, is_same);
    written.views[view] = yaw;
  }
  for (auto& [name, part] : plain.parts) {
    // The user may have spelt it another way.
    const auto own =
        std::ranges::find(written.parts, name_key(name), [](auto& other) { return name_key(other.first); });
    const PartHints corrected = own == written.parts.end() ? PartHints() : written.parts.extract(own).mapped();
    written.parts[name] = with_corrections(part, corrected);
  }
  return {std::move(written), std::move(plain)};
}

}  // namespace pegbar::builders
