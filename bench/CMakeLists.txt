# Each source here is one program: `cmake --build build --target bench_NAME`.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE pegbar_ops)
  target_precompile_headers(bench_${name} REUSE_FROM precompiled)
endforeach()
