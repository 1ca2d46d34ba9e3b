find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# RapidCheck's headers use std::aligned_storage.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
pegbar_unified(support_sources ${support_sources})
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC pegbar_core pegbar_model GTest::gmock rapidcheck PRIVATE PkgConfig::libzip
  PkgConfig::unpackers PkgConfig::pictures PkgConfig::turbojpeg)
target_compile_definitions(test_support PRIVATE PEGBAR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(test_support REUSE_FROM precompiled)

pegbar_precompiled(precompiled_for_tests <gmock/gmock.h> <rapidcheck.h>)
target_link_libraries(precompiled_for_tests PRIVATE GTest::gmock rapidcheck)
target_compile_options(precompiled_for_tests PRIVATE -O0)

# One program for each folder. The tests themselves are not optimised, which halves their build time.
function(pegbar_tests folder)
  file(GLOB tests CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  file(GLOB helpers CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(REMOVE_ITEM helpers ${tests})
  pegbar_unified(tests ${tests})
  add_executable(${folder}_tests ${tests} ${helpers})
  target_link_libraries(${folder}_tests PRIVATE test_support GTest::gmock_main ${ARGN})
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_precompile_headers(${folder}_tests REUSE_FROM precompiled_for_tests)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=25" TIMEOUT 600)
endfunction()

foreach(folder core image geometry rig raster formats builders motion paint render ops)
  pegbar_tests(${folder} pegbar_${folder})
endforeach()

foreach(folder paint render)
  target_link_libraries(${folder}_tests PRIVATE PkgConfig::hwy)
endforeach()

# They flatten the examples.
target_link_libraries(builders_tests PRIVATE pegbar_formats)

pegbar_tests(cli pegbar_ops nlohmann_json::nlohmann_json)
add_dependencies(cli_tests pegbar)
target_compile_definitions(cli_tests PRIVATE PEGBAR_PROGRAM="$<TARGET_FILE:pegbar>")

# This one measures whole meshes, which is too slow unoptimised.
set_source_files_properties(builders/built.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)

# The linker keeps the first copy of an inline function. With the library first, its solvers keep their optimised Eigen.
target_link_options(motion_tests PRIVATE LINKER:--whole-archive,$<TARGET_FILE:pegbar_motion>,--no-whole-archive)
