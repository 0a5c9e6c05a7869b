# A native library with real gflags. It declares a flag and does not link the library that defines
# it, which a Linux linker allows.
cmake_minimum_required(VERSION 3.22)
project(Gflags CXX)
find_package(gflags REQUIRED)

add_library(options SHARED options.cc)
target_link_libraries(options PUBLIC gflags)

add_library(server SHARED server.cc)
target_link_libraries(server PRIVATE gflags)
if(FIXED)
  target_link_libraries(server PRIVATE options)
endif()

find_package(LinkProof REQUIRED)
verify_arch_and_symbols(options server)
