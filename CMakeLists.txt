cmake_minimum_required(VERSION 4.4)
project(Pegbar VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# There are no modules, and looking for them would preprocess every source twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(PEGBAR_TESTS "Build the tests" ON)
option(PEGBAR_BENCH "Offer the benchmarks as targets" ON)
option(PEGBAR_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(PEGBAR_UNIT "" CACHE STRING
  "What is compiled as one source: file, folder (if empty) or library. Larger is quicker from nothing, slower after one edit")
if(NOT PEGBAR_UNIT MATCHES "^(|file|folder|library)$")
  message(FATAL_ERROR "PEGBAR_UNIT is '${PEGBAR_UNIT}', and must be file, folder or library.")
endif()

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)
include(cmake/Precompiled.cmake)

pegbar_module(core PUBLIC Eigen3::Eigen fmt::fmt TBB::tbb PRIVATE PkgConfig::xxhash)
pegbar_module(image PUBLIC pegbar_core Pegbar::opencv)
pegbar_module(geometry PUBLIC pegbar_core PRIVATE CGAL::CGAL PkgConfig::hwy)
pegbar_module(model PUBLIC pegbar_image pegbar_geometry)
pegbar_module(rig PUBLIC pegbar_model)
pegbar_module(raster PUBLIC pegbar_model PRIVATE PkgConfig::hwy)
pegbar_module(formats PUBLIC pegbar_rig
  PRIVATE PkgConfig::spng PkgConfig::turbojpeg PkgConfig::libzip PkgConfig::tinygltf pugixml::pugixml
          PkgConfig::rsvg PkgConfig::pictures PkgConfig::unpackers
          nlohmann_json::nlohmann_json)
pegbar_module(builders PUBLIC pegbar_rig pegbar_raster)
pegbar_module(motion PUBLIC pegbar_rig PRIVATE pegbar_raster)
pegbar_module(paint PUBLIC pegbar_model PRIVATE pegbar_raster PkgConfig::hwy)
pegbar_module(render PUBLIC pegbar_rig pegbar_raster pegbar_paint pegbar_motion PRIVATE PkgConfig::hwy PkgConfig::rsvg)
pegbar_module(ops PUBLIC pegbar_formats pegbar_builders pegbar_motion pegbar_render
  PRIVATE nlohmann_json::nlohmann_json)

# Each kernel is compiled once for every instruction set, and those that work eight pixels at a time gain nothing by these.
foreach(folder raster paint)
  set_property(TARGET pegbar_${folder} APPEND PROPERTY COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3)")
endforeach()

# This unrolls the loops over a pixel's channels and samples.
set_source_files_properties(src/paint/media/kernels.cpp src/raster/samples.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fpeel-loops>)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
pegbar_unified(cli_sources ${cli_sources})
add_executable(pegbar ${cli_sources})
pegbar_expose_headers(pegbar cli PRIVATE)
target_link_libraries(pegbar PRIVATE pegbar_ops CLI11::CLI11)
target_compile_definitions(pegbar PRIVATE PEGBAR_VERSION="${PROJECT_VERSION}")

pegbar_precompiled(precompiled <opencv2/imgproc.hpp>)
foreach(folder image model rig raster formats builders motion paint render ops)
  target_precompile_headers(pegbar_${folder} REUSE_FROM precompiled)
endforeach()
target_precompile_headers(pegbar REUSE_FROM precompiled)
# CGAL brings options of its own.
target_precompile_headers(pegbar_geometry PRIVATE ${PEGBAR_COMMON_HEADERS})

if(PEGBAR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PEGBAR_SANITIZE)
  add_subdirectory(fuzz EXCLUDE_FROM_ALL)
endif()
if(PEGBAR_BENCH)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
