#pragma once

#include "formats/psd/cursor.hpp"
#include "formats/psd/document.hpp"

namespace pegbar::formats::psd {

inline constexpr int kMostChannels = 56;  ///< The format's own limit.

/// Reads the layer records and finds their channels. Every group in the result has its top and its bottom.
std::vector<Record> read_records(Cursor& in, int count, bool is_big, ArtBudget& budget);

/// Runs `work`, and puts the layer's name before the message of any InputError from it.
template <class Work>
void concerning_layer(const Record& record, const Work& work) {
  concerning(fmt::format("layer '{}'", record.name), work);
}

}  // namespace pegbar::formats::psd
