if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Pegbar needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

# Contraction is off so that a result does not depend on where the compiler chose to fuse.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off -fno-math-errno)
# Some libraries ask for this, and a precompiled header serves only sources that agree with it.
add_compile_options(-pthread)
add_link_options(-Wl,--as-needed)

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # Left to themselves, Clang and clang-tidy take the standard library of the system's GCC, which may be older.
  execute_process(COMMAND g++ -print-libgcc-file-name OUTPUT_VARIABLE libgcc COMMAND_ERROR_IS_FATAL ANY)
  cmake_path(GET libgcc PARENT_PATH gcc_folder)
  cmake_path(NORMAL_PATH gcc_folder)
  add_compile_options(--gcc-install-dir=${gcc_folder})
  add_link_options(--gcc-install-dir=${gcc_folder})
endif()

if(PEGBAR_SANITIZE)
  # The preset uses Clang, which instruments Eigen in half the time that GCC takes.
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
  # On Eigen the checks of pointers are two fifths of the compile time, so only the readers of files have them.
  add_compile_options("$<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,pegbar_formats>>:SHELL:\
-fno-sanitize=alignment,null,object-size,pointer-overflow,vptr,function>")
endif()

# The compilers are about a tenth quicker with this allocator. What they build does not use it.
find_library(JEMALLOC libjemalloc.so.2)
if(JEMALLOC)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env LD_PRELOAD=${JEMALLOC} MALLOC_CONF=thp:always)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # Without these, nothing that uses a precompiled header is cached.
  list(APPEND CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
    CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()
