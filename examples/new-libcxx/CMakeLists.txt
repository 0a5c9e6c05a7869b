# A library for macOS 11 is compiled with LLVM's own C++ headers. Unlike Apple's, they take every function of the
# newest libc++ to be there. It links, because the SDK is new too, and on macOS 11 it dies with "Symbol not found".
cmake_minimum_required(VERSION 3.22)
project(NewLibcxx CXX)

add_library(tokens SHARED tokens.cc)
target_compile_features(tokens PRIVATE cxx_std_20)
target_compile_definitions(tokens PRIVATE _LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_DEBUG)
if(CMAKE_HOST_APPLE)
  target_compile_definitions(tokens PRIVATE _LIBCPP_DISABLE_AVAILABILITY) # as LLVM's headers are configured
else()
  target_compile_options(tokens PRIVATE -nostdinc++ "SHELL:-isystem /usr/lib/llvm-19/include/c++/v1")
  target_compile_definitions(tokens PRIVATE _LIBCPP_REMOVE_TRANSITIVE_INCLUDES) # the stub SDK has no C headers
  target_link_libraries(tokens PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/libc++.tbd")
endif()
if(FIXED)
  # Apple's headers do this by themselves below macOS 13.3.
  target_compile_options(tokens PRIVATE "-D_LIBCPP_VERBOSE_ABORT(...)=__builtin_trap()")
endif()

find_package(LinkProof REQUIRED)
verify_arch_and_symbols(tokens)
