# The library builds and installs, and nobody can link it: its exported target does not link the library that it calls.
cmake_minimum_required(VERSION 3.22)
project(Nav C)

add_library(geo STATIC geo.c)
add_library(nav STATIC nav.c)
if(FIXED)
  target_link_libraries(nav PRIVATE geo)
endif()

install(TARGETS nav geo EXPORT NavConfig)
install(EXPORT NavConfig NAMESPACE Nav:: DESTINATION lib/cmake/Nav)

find_package(LinkProof REQUIRED)
enable_testing()
linkproof_add_test(NAME installed INSTALL_TREE)
