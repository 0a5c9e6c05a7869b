cmake_minimum_required(VERSION 3.22)
project(Flags CXX)

if(FLAGS_FOR_INTEL)
  set(CMAKE_OSX_ARCHITECTURES x86_64)
endif()
add_library(flags SHARED flags.cc)
