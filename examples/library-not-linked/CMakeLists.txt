# The architecture is right, and the library that defines the flag is not linked.
cmake_minimum_required(VERSION 3.22)
project(LibraryNotLinked CXX)

add_subdirectory(../lazy-backend/flags flags)
add_library(backend SHARED ../lazy-backend/backend.cc)
target_link_options(backend PRIVATE LINKER:-undefined,dynamic_lookup)
if(FIXED)
  target_link_libraries(backend PRIVATE flags)
endif()

find_package(LinkProof REQUIRED)
verify_arch_and_symbols(backend)
