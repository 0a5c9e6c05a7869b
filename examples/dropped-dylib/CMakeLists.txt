# A subdirectory builds for x86_64. With -undefined dynamic_lookup the arm64 link passes all the same,
# and Apple's linker drops the dylib without a trace.
cmake_minimum_required(VERSION 3.22)
project(DroppedDylib CXX)

if(NOT FIXED)
  set(FLAGS_FOR_INTEL ON)
endif()
add_subdirectory(../lazy-backend/flags flags)
add_library(backend SHARED ../lazy-backend/backend.cc)
target_link_libraries(backend PRIVATE flags)
target_link_options(backend PRIVATE LINKER:-undefined,dynamic_lookup)

find_package(LinkProof REQUIRED)
verify_arch_and_symbols(backend)
