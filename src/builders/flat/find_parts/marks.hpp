#pragma once

#include "builders/flat/find_parts/anatomy.hpp"

namespace pegbar::builders::parting {

/// A part that the user drew. A `radius` of 0 is measured. Throws InputError if the line is empty.
Member member_along(const Tracing& tracing, const std::string& name, const std::vector<Vec2>& line, float radius);

/// Each mark takes the place of the member that has its name, and of a limb that it lies along, or else is added.
/// Throws InputError past the limit on parts.
std::vector<Member> with_marks(const Tracing& tracing, const std::vector<Member>& found,
                               const std::vector<Member>& marks);

}  // namespace pegbar::builders::parting
