#include "formats/keyed_fields.hpp"

#include "core/lists.hpp"

namespace pegbar::formats {

Vec4 read_quantity(const Entry& entry, Quantity quantity) {
  using enum Quantity;
  if (quantity == kColour) return entry.colour();
  if (quantity == kSwitch) return {entry.flag() ? 1.0F : 0.0F, 0, 0, 0};
  if (quantity == kPlace) {
    entry.expect(entry.value.is_array() && entry.value.size() == 3, "three numbers, such as [0, 1, -2]");
    return Vec3(entry.numbers().data()).homogeneous();
  }
  if (quantity == kPair || (quantity == kScales && entry.value.is_array()))
    return {read_pair(entry).x(), read_pair(entry).y(), 0, 0};
  if (quantity == kScales) return Vec4::Constant(entry.number());
  const float number = quantity == kSize ? read_positive(entry) : entry.number();
  entry.expect(quantity != kAmount || number >= 0, "0 or more");
  entry.expect(quantity != kShare || (number >= 0 && number <= 1), "from 0 to 1");
  entry.expect(quantity != kAngleOfView || (number >= 0.1F && number <= 170), "from 0.1 to 170 degrees");
  return {number, 0, 0, 0};
}

Fields KeyReader::read(const Entry& object, const std::vector<Property>& properties,
                       std::vector<std::string_view> others, const std::vector<std::string_view>& others_in_keys) {
  std::vector<std::string_view> in_keys = mapped(properties, &Property::name);
  others.append_range(in_keys);
  others.emplace_back("keys");
  in_keys.insert(in_keys.end(), {"frame", "ease"});
  in_keys.append_range(others_in_keys);
  Fields fields(object, others);
  const std::vector<Entry> items = fields.several("keys");
  const std::vector<Fields> keys = mapped(items, [&](const Entry& item) { return Fields(item, in_keys); });
  for (const Property& property : properties) {
    const std::string name(property.name);
    std::map<int, Keyed::Key> by_frame;
    for (const Fields& key : keys) {
      const int frame = read_frames(key.needed("frame"));
      last_key = std::max(last_key, frame);
      const Entry* value = key[name];
      if (value == nullptr) continue;
      Easing pace = key["ease"] != nullptr ? read_easing(key.needed("ease")) : ease;
      pace.stepped = pace.stepped || property.quantity == Quantity::kSwitch;
      if (!by_frame.try_emplace(frame, frame, read_quantity(*value, property.quantity), pace).second) {
        throw InputError("{} is keyed twice at frame {}; remove one", value->path, frame);
      }
    }
    if (const Entry* value = fields[name]) by_frame.try_emplace(1, 1, read_quantity(*value, property.quantity));
    if (by_frame.empty()) continue;
    if (property.quantity == Quantity::kSwitch) by_frame.try_emplace(1);
    property.keyed->keys = mapped(by_frame, [](const auto& entry) { return entry.second; });
  }
  return fields;
}

}  // namespace pegbar::formats
