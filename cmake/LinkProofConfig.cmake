# The entry point of find_package(LinkProof). Every path is relative to this file, so an install can move.

if(CMAKE_VERSION VERSION_LESS 3.22)
  set(LinkProof_FOUND FALSE)
  set(LinkProof_NOT_FOUND_MESSAGE "LinkProof needs CMake 3.22 or later, and this is ${CMAKE_VERSION}.")
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/private/Load.cmake")
