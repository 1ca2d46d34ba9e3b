#pragma once

#include "model/sequence.hpp"
#include "model/shot.hpp"

namespace pegbar::formats {

/// Whether a file is named `NAME.shot.json`.
bool names_a_shot(const std::filesystem::path& file);

/// Whether a file is named `NAME.sequence.json`.
bool names_a_sequence(const std::filesystem::path& file);

/// A file as it is in one language.
template <class Content>
struct Localised {
  Content content;
  std::vector<std::string> languages;  ///< Those that it lists; none if it is the same in all.
  std::string text;                    ///< What it says of the picture in this one, whatever its layout and comments.
};

/// An empty language is the first that the file lists. These throw InputError, naming the file and the key, if it
/// cannot be used, names a file that is missing, or lists other languages.
Localised<Shot> read_shot(const std::filesystem::path& file, const std::string& language = "");
Localised<Sequence> read_sequence(const std::filesystem::path& file, const std::string& language = "");

}  // namespace pegbar::formats
