# The backend, with its flags library built as an external project that is given `child_arguments`.
include(ExternalProject)
set(flags_library "${CMAKE_BINARY_DIR}/flags/libflags.dylib")
ExternalProject_Add(
  flags_project
  SOURCE_DIR "${CMAKE_CURRENT_LIST_DIR}/flags"
  BINARY_DIR flags
  CMAKE_ARGS ${child_arguments}
  INSTALL_COMMAND ""
  BUILD_BYPRODUCTS "${flags_library}")

add_library(backend SHARED "${CMAKE_CURRENT_LIST_DIR}/backend.cc")
target_link_libraries(backend PRIVATE "${flags_library}")
add_dependencies(backend flags_project)
