# Each folder of src/ is reached through an include directory that holds a link to it alone,
# so including a folder that a target does not link fails to compile.
function(pegbar_expose_headers target folder scope)
  set(root ${PROJECT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${folder} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} ${scope} ${root})
endfunction()

# A library from every source under src/<folder>; the other arguments are what it links.
function(pegbar_module folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${folder}/*.cpp src/${folder}/*.hpp)
  add_library(pegbar_${folder} STATIC ${sources} ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  set_target_properties(pegbar_${folder} PROPERTIES LINKER_LANGUAGE CXX)
  pegbar_expose_headers(pegbar_${folder} ${folder} PUBLIC)
  target_link_libraries(pegbar_${folder} ${ARGN})
endfunction()
