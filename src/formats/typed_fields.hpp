#pragma once

#include <filesystem>
#include <map>

#include <opencv2/core.hpp>

#include "core/easing.hpp"
#include "core/error.hpp"
#include "formats/json_entry.hpp"

/// What the files that animators type have in common.
namespace pegbar::formats {

/// The members of an object, whatever the case of their keys.
class Fields {
 public:
  /// Throws InputError for a key that is not `known`.
  Fields(const Entry& object, const std::vector<std::string_view>& known);

  /// Null if it is not given.
  [[nodiscard]] const Entry* operator[](const std::string& key) const;
  /// Throws InputError if it is not given.
  [[nodiscard]] const Entry& needed(const std::string& key) const;
  /// The items of a list. One that stands alone counts as a list of one.
  [[nodiscard]] std::vector<Entry> several(const std::string& key) const;

 private:
  std::string path_;
  std::map<std::string, Entry> members_;
};

/// What `read` makes of a file of one of our formats. Throws InputError, naming the file.
template <class Read>
auto read_typed(const std::filesystem::path& file, std::string_view format, int newest_version, const Read& read) {
  const Bytes text = read_file(file);
  return concerning(file, [&] { return read(Entry{parse_json(text, format, newest_version), ""}); });
}

/// Whether a file is named like `NAME.kind.json`.
bool is_json_of_kind(const std::filesystem::path& file, std::string_view kind);

/// A whole number from `least` to the limit on frames.
int read_frames(const Entry& entry, int least = 1);
double read_rate(const Entry& entry);
float read_positive(const Entry& entry);
Vec2 read_pair(const Entry& entry);
cv::Size read_size(const Entry& entry);  ///< Of a picture.
Easing read_easing(const Entry& entry);

/// From `folder`. Throws InputError, naming the key, if nothing is there.
std::filesystem::path read_path(const Entry& entry, const std::filesystem::path& folder);

}  // namespace pegbar::formats
