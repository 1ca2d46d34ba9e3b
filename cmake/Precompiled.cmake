# Nearly every source starts with the same few libraries, and parsing them is a third of its compile time.
# Only other people's headers are here, so editing ours rebuilds no more than it must and the layering still holds.
set(PEGBAR_COMMON_HEADERS
  <algorithm> <array> <cmath> <filesystem> <functional> <map> <numeric> <optional> <set> <span> <string> <vector>
  <Eigen/Core> <Eigen/Geometry> <fmt/core.h>)

# A target that holds only the common headers and any others named, precompiled. Targets with the same compiler
# options share it through `target_precompile_headers(TARGET REUSE_FROM name)`.
function(pegbar_precompiled name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE Eigen3::Eigen fmt::fmt Pegbar::opencv)
  target_precompile_headers(${name} PRIVATE ${PEGBAR_COMMON_HEADERS} <opencv2/core.hpp> ${ARGN})
  # Its source is empty, so there is nothing for clang-tidy to check.
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()
