#pragma once

#include "formats/keyed_fields.hpp"
#include "model/shot.hpp"

/// The parts of a shot's file. Paths are from `folder`.
namespace pegbar::formats {

/// From the members of a character or a prop.
Acting read_acting(const Fields& fields, const std::filesystem::path& folder, KeyReader& keys);

/// From the members of the whole file.
Look read_look(const Fields& fields, const std::filesystem::path& folder, KeyReader& keys);

/// Of a shot or a sequence: each is a name, or an object.
std::vector<ShotSound> read_sounds(const Fields& fields, const std::filesystem::path& folder);

/// The first and the last frame.
std::pair<int, int> read_trim(const Entry& entry);

/// The place among `names` of the one that an entry gives, whatever its case.
int read_reference(const Entry& entry, const std::vector<std::string>& names, std::string_view kind);

}  // namespace pegbar::formats
