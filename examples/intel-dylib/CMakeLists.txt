# The dylib that an arm64 extension loads is there, but a step that does not know of
# CMAKE_OSX_ARCHITECTURES built it for x86_64.
cmake_minimum_required(VERSION 3.22)
project(IntelDylib C)

add_library(tokenizer SHARED ../wheel/tokenizer.c)
if(NOT FIXED)
  set_target_properties(tokenizer PROPERTIES OSX_ARCHITECTURES x86_64)
endif()

add_library(_ext MODULE ../wheel/ext.c)
set_target_properties(_ext PROPERTIES PREFIX "")
target_link_libraries(_ext PRIVATE tokenizer)
target_link_options(_ext PRIVATE LINKER:-undefined,dynamic_lookup)

find_package(LinkProof REQUIRED)
verify_arch_and_symbols(_ext)
