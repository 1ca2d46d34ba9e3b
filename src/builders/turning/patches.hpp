#pragma once

#include "builders/turning/passage.hpp"

namespace pegbar::builders {

/// As much of a shell and its course as one picture needs.
struct PicturePatch {
  int layer = 0;
  std::vector<int> vertices;        ///< For each of its own, the shell's.
  std::vector<Triangle> triangles;  ///< The farthest first, since one ear may pass behind the other.
  Course course;
};

/// For each end of a troupe's passage, a patch for each picture. A decal that both ends have is kept at one place and
/// size in both all the way, so that no eye shows twice.
std::array<std::vector<PicturePatch>, 2> cut_patches(const Turnaround& turnaround, int troupe, int station,
                                                     const std::array<PassageEnd, 2>& ends,
                                                     const std::array<Course, 2>& courses);

}  // namespace pegbar::builders
