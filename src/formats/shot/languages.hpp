#pragma once

#include "formats/shot.hpp"
#include "formats/typed_fields.hpp"

namespace pegbar::formats {

/// The file's "languages".
std::vector<std::string> read_languages(const Entry& root);

/// A copy in which each object whose keys are all languages, or "other", is its value for this one, and each
/// `{language}` in a text is its code. Throws InputError if it is not among those listed, or a value lacks it.
Json in_language(const Entry& root, const std::vector<std::string>& languages, const std::string& language);

/// What `read` makes of a file in a language.
template <class Read>
auto read_localised(const std::filesystem::path& file, std::string_view format, int newest_version,
                    const std::string& language, const Read& read) {
  return read_typed(file, format, newest_version, [&](const Entry& root) {
    const std::vector<std::string> languages = read_languages(root);
    Json chosen = in_language(root, languages, language);
    auto content = read(Entry{chosen, ""});
    chosen.erase("sound");
    return Localised{std::move(content), languages, chosen.dump()};
  });
}

}  // namespace pegbar::formats
