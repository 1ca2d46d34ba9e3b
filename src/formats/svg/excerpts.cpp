#include "formats/svg/excerpts.hpp"

#include <set>
#include <sstream>

#include <fmt/core.h>

#include "formats/svg/source.hpp"

namespace pegbar::formats::svg {
namespace {

/// All that might be ids after a `#`. A colour is among them, but names nothing.
void gather_ids(std::string_view text, std::vector<std::string_view>& ids) {
  for (std::size_t mark = text.find('#'); mark != std::string_view::npos; mark = text.find('#')) {
    text.remove_prefix(mark + 1);
    ids.push_back(text.substr(0, text.find_first_of(")'\"#")));
  }
}

}  // namespace

Excerpts::Excerpts(pugi::xml_node root) : styles_(elements_of(root)) {
  for (const pugi::xml_node element : elements_of(root)) {
    by_id_.emplace(element.attribute("id").value(), element);
    if (std::string_view(element.name()) == "style") sheets_.push_back(element);
  }
  by_id_.erase("");
}

std::vector<pugi::xml_node> Excerpts::referred_to(std::vector<pugi::xml_node> pending) const {
  std::set<pugi::xml_node> seen(pending.begin(), pending.end());
  std::vector<pugi::xml_node> targets;
  std::vector<std::string_view> ids;
  for (const std::string& block : styles_.unmatched_blocks()) gather_ids(block, ids);
  while (!pending.empty()) {
    const pugi::xml_node element = pending.back();
    pending.pop_back();
    for (const pugi::xml_attribute attribute : element.attributes()) gather_ids(attribute.value(), ids);
    for (const std::string_view block : styles_.blocks_for(element)) gather_ids(block, ids);
    for (const std::string_view id : std::exchange(ids, {})) {
      const auto found = by_id_.find(id.substr(0, id.find_last_not_of(' ') + 1));
      if (found == by_id_.end() || seen.contains(found->second)) continue;
      targets.push_back(found->second);
      const std::vector<pugi::xml_node> within = elements_of(found->second);
      seen.insert(within.begin(), within.end());
      pending.insert(pending.end(), within.begin(), within.end());
    }
  }
  return targets;
}

std::string Excerpts::text_of(const std::vector<pugi::xml_node>& siblings, const cv::Rect2d& view) const {
  pugi::xml_document document;
  pugi::xml_node frame = document.append_child("svg");
  set_attribute(frame, "xmlns", "http://www.w3.org/2000/svg");
  set_attribute(frame, "xmlns:inkscape", "http://www.inkscape.org/namespaces/inkscape");
  set_attribute(frame, "viewBox", fmt::format("{} {} {} {}", view.x, view.y, view.width, view.height));
  set_attribute(frame, "preserveAspectRatio", "none");
  std::vector<pugi::xml_node> used;
  for (pugi::xml_node group = siblings.at(0).parent(); group.type() == pugi::node_element; group = group.parent()) {
    used.insert(used.begin(), group);
  }
  pugi::xml_node parent = frame;
  for (const pugi::xml_node group : used) {
    parent = parent.append_child(group.name());
    for (const pugi::xml_attribute attribute : group.attributes()) parent.append_copy(attribute);
  }
  for (const pugi::xml_node sibling : siblings) {
    parent.append_copy(sibling);
    std::ranges::copy(elements_of(sibling), std::back_inserter(used));
  }
  pugi::xml_node definitions = frame.first_child().append_child("defs");
  for (const pugi::xml_node sheet : sheets_) definitions.append_copy(sheet);
  for (const pugi::xml_node target : referred_to(std::move(used))) definitions.append_copy(target);
  return printed(frame);
}

std::string printed(pugi::xml_node element) {
  std::ostringstream text;
  element.print(text, "", pugi::format_raw);
  return std::move(text).str();
}

}  // namespace pegbar::formats::svg
