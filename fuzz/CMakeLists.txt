# libFuzzer programs, in the sanitize preset: `fuzz/run.sh NAME`. They have their own copy of the few sources that they
# need, instrumented for coverage.
set(src ${PROJECT_SOURCE_DIR}/src)
set(patterns core/files core/parallel core/text core/words image/blending image/cel
  formats/art_budget formats/colour_profile formats/psd/* formats/kra/* formats/layer_facts formats/zip
  # Krita's vector layers are SVG, which may hold pictures.
  formats/svg/la* formats/svg/excerpts formats/svg/source formats/art_folder formats/picture formats/png formats/jpeg formats/webp)
list(TRANSFORM patterns REPLACE "(.+)" "${src}/\\1.cpp")
file(GLOB readers CONFIGURE_DEPENDS ${patterns})

add_library(fuzzed STATIC ${readers})
target_include_directories(fuzzed PUBLIC ${src})
target_compile_options(fuzzed PRIVATE -fsanitize=fuzzer-no-link)
target_link_libraries(fuzzed PUBLIC Eigen3::Eigen fmt::fmt TBB::tbb Pegbar::opencv PkgConfig::libzip PkgConfig::pictures
  PkgConfig::rsvg PkgConfig::spng PkgConfig::turbojpeg PkgConfig::unpackers pugixml::pugixml)
target_precompile_headers(fuzzed PRIVATE ${PEGBAR_COMMON_HEADERS} <opencv2/imgproc.hpp>)
# Or clang-tidy would check each of them twice.
set_target_properties(fuzzed PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

foreach(name psd kra)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzzed)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_precompile_headers(fuzz_${name} REUSE_FROM precompiled)
endforeach()
