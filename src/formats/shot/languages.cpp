#include "formats/shot/languages.hpp"

#include <fmt/format.h>

#include "core/lists.hpp"
#include "core/text.hpp"
#include "core/words.hpp"

namespace pegbar::formats {
namespace {

constexpr std::string_view kLanguageMark = "{language}";

class Translator {
 public:
  Translator(const std::vector<std::string>& languages, std::string language)
      : keys_(mapped(languages, name_key)), language_(std::move(language)) {}

  [[nodiscard]] Json translated(const Entry& entry) const {
    if (entry.value.is_string()) return with_code(entry.text());
    if (entry.value.is_array()) {
      const std::vector<Entry> items = entry.list();
      return mapped(items, [&](const Entry& item) { return translated(item); });
    }
    if (!entry.value.is_object()) return entry.value;
    const auto members = entry.members();
    const auto is_language = [&](const auto& member) {
      return folded(member.first) == "other" || std::ranges::contains(keys_, name_key(member.first));
    };
    const auto stranger = std::ranges::find_if_not(members, is_language);
    if (!members.empty() && stranger == members.end()) return chosen(entry);
    if (std::ranges::any_of(members,
                            [&](const auto& member) { return std::ranges::contains(keys_, name_key(member.first)); })) {
      throw InputError(R"({} varies by language, and '{}' is not in "languages"; correct it, or add it there)",
                       entry.path, stranger->first);
    }
    Json object = Json::object();
    for (const auto& [key, value] : members) object[key] = translated(value);
    return object;
  }

 private:
  [[nodiscard]] Json chosen(const Entry& entry) const {
    for (const std::string& wanted : {name_key(language_), std::string("other")}) {
      for (const auto& [key, value] : entry.members()) {
        if (name_key(key) == wanted) return translated(value);
      }
    }
    throw InputError(R"({} has nothing for the language '{}'; add "{}", or "other" for all the rest)", entry.path,
                     language_, language_);
  }

  [[nodiscard]] std::string with_code(std::string text) const {
    for (std::size_t at = text.find(kLanguageMark); at != std::string::npos;
         at = text.find(kLanguageMark, at + language_.size()))
      text.replace(at, kLanguageMark.size(), language_);
    return text;
  }

  std::vector<std::string> keys_;
  std::string language_;
};

}  // namespace

std::vector<std::string> read_languages(const Entry& root) {
  for (const auto& [key, entry] : root.members()) {
    if (folded(key) != "languages") continue;
    const std::vector<std::string> codes = entry.value.is_string() ? std::vector{entry.text()} : entry.names();
    return mapped(codes, stripped);
  }
  return {};
}

Json in_language(const Entry& root, const std::vector<std::string>& languages, const std::string& language) {
  if (languages.empty()) {
    if (root.value.dump().contains(kLanguageMark))
      throw InputError(R"(it uses {}, and lists no "languages"; add them, such as ["en", "cy"])", kLanguageMark);
    return root.value;
  }
  const auto found = language.empty() ? languages.begin() : std::ranges::find(languages, name_key(language), name_key);
  if (found == languages.end()) {
    throw InputError(R"(it has no language '{}'; choose one of {}, or add it to "languages")", language,
                     fmt::join(languages, ", "));
  }
  return Translator(languages, *found).translated(root);
}

}  // namespace pegbar::formats
