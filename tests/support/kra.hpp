#pragma once

#include <map>
#include <string>

#include "core/files.hpp"
#include "model/artwork.hpp"

namespace pegbar::testing {

/// Stored pixels of any type as Krita's file of tiles, with their corner at the origin and zeros round them.
Bytes kra_tiles(const cv::Mat& pixels, bool is_packed = true);

/// The entries of a Krita file. `layers` is the XML of the list, and `files` are named as that names them.
std::map<std::string, Bytes> kra_entries(const std::string& layers, cv::Size canvas,
                                         const std::map<std::string, Bytes>& files);

/// The same for art with nothing but names, groups, paint, opacity and visibility.
std::map<std::string, Bytes> kra_entries(const Artwork& artwork, cv::Size canvas);

}  // namespace pegbar::testing
