# Each folder of src/ is reached through an include directory that holds a link to it alone,
# so including a folder that a target does not link fails to compile.
function(pegbar_expose_headers target folder scope)
  set(root ${PROJECT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${folder} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} ${scope} ${root})
endfunction()

# Sets `result` to one source for each PEGBAR_UNIT of the sources given, which includes them all. Most of the time to
# compile a file goes on templates that its neighbours use too. Clang's analyser looks into included sources only from a
# file with "UnifiedSource" in its name.
function(pegbar_unified result)
  foreach(source ${ARGN})
    # Highway includes a source again for each instruction set, and CGAL takes long enough alone.
    file(STRINGS ${source} apart REGEX "^#include <(hwy/foreach_target|CGAL/)")
    if(apart OR PEGBAR_UNIT STREQUAL "file")
      list(APPEND sources ${source})
      continue()
    endif()
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    if(PEGBAR_UNIT STREQUAL "library")
      string(REGEX MATCH "^[^/]+/[^/]+" folder ${folder})
    endif()
    list(APPEND folders ${folder})
    string(APPEND text_${folder} "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  list(REMOVE_DUPLICATES folders)
  foreach(folder ${folders})
    set(unified ${PROJECT_BINARY_DIR}/unified/${folder}/UnifiedSource.cpp)
    file(CONFIGURE OUTPUT ${unified} CONTENT "${text_${folder}}" @ONLY)
    list(APPEND sources ${unified})
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# A library from every source under src/<folder>; the other arguments are what it links.
function(pegbar_module folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS src/${folder}/*.cpp)
  pegbar_unified(compiled ${files})
  add_library(pegbar_${folder} STATIC ${compiled} ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  set_target_properties(pegbar_${folder} PROPERTIES LINKER_LANGUAGE CXX)
  pegbar_expose_headers(pegbar_${folder} ${folder} PUBLIC)
  target_link_libraries(pegbar_${folder} ${ARGN})
endfunction()
