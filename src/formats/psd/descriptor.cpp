#include "formats/psd/descriptor.hpp"

#include <algorithm>

#include "formats/psd/cursor.hpp"

namespace pegbar::formats::psd {
namespace {

/// A layer with every effect has a few thousand values, six deep.
constexpr int kMostValues = 100'000;
constexpr int kMostDepth = 32;

class DescriptorReader {
 public:
  explicit DescriptorReader(Cursor in) : in_(in) {}

  void read_object(Descriptor& object, int depth) {
    skip_text();
    identifier();
    read_items(object, true, depth);
  }

 private:
  std::uint32_t skip_text() { return in_.take(2 * in_.whole(4)).size() / 2; }

  std::string_view identifier() {
    const std::uint32_t length = in_.u32();
    return in_.text(length == 0 ? 4 : length);
  }

  void read_items(Descriptor& parent, bool keyed, int depth) {
    const std::uint32_t count = in_.u32();
    while (parent.items.size() < count) {
      if (++values_ > kMostValues || depth > kMostDepth) damaged("its settings have no end");
      Descriptor& item = parent.items.emplace_back();
      if (keyed) item.key = identifier();
      read_value(item, depth + 1);
    }
  }

  void read_value(Descriptor& value, int depth) {
    const std::string_view type = in_.key();
    if (type == "Objc" || type == "GlbO") {
      read_object(value, depth);
    } else if (type == "VlLs") {
      read_items(value, false, depth);
    } else if (type == "doub" || type == "UntF") {
      if (type == "UntF") value.word = in_.key();
      value.number = in_.real();
    } else if (type == "long") {
      value.number = in_.i32();
    } else if (type == "bool") {
      value.number = in_.u8();
    } else if (type == "enum") {
      identifier();
      value.word = identifier();
    } else if (type == "TEXT") {
      value.number = skip_text();
    } else {
      skip_value(type);
    }
  }

  void skip_value(std::string_view type) {
    if (type == "type" || type == "GlbC") {
      skip_text();
      identifier();
    } else if (type == "comp") {
      in_.take(8);
    } else if (type == "tdta" || type == "alis" || type == "Pth ") {
      in_.section();
    } else {
      damaged("a setting is of an unknown kind");
    }
  }

  Cursor in_;
  int values_ = 0;
};

}  // namespace

const Descriptor& Descriptor::operator[](std::string_view name) const {
  static const Descriptor kNone;
  const auto found = std::ranges::find(items, name, &Descriptor::key);
  return found == items.end() ? kNone : *found;
}

Descriptor read_descriptor(ByteView block, int skipped) {
  Cursor in(block);
  in.take(skipped + 4);
  Descriptor descriptor;
  DescriptorReader(in).read_object(descriptor, 0);
  return descriptor;
}

}  // namespace pegbar::formats::psd
