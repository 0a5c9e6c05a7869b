# The architectures are passed on, but "arm64;x86_64" splits at its semicolon, and the child gets arm64 alone.
cmake_minimum_required(VERSION 3.22)
set(CMAKE_OSX_ARCHITECTURES "arm64;x86_64")
project(SplitList CXX)
find_package(LinkProof REQUIRED)

if(FIXED)
  linkproof_forward_toolchain(child_arguments CMAKE)
else()
  set(child_arguments "-DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}" -DCMAKE_OSX_DEPLOYMENT_TARGET=11.0
                      -DCMAKE_OSX_ARCHITECTURES=${CMAKE_OSX_ARCHITECTURES})
endif()
include(../lazy-backend/ExternalFlags.cmake)

verify_arch_propagation()
verify_arch_and_symbols(backend)
