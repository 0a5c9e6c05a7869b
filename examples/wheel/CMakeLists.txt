# A macosx_11_0_arm64 wheel, cross-built. Every check on the build tree passes, because the builder's
# disk holds the right dylib. The wheel is checked as a test, so `cmake --workflow` is a whole CI job.
cmake_minimum_required(VERSION 3.22)
project(Wheel C)
find_package(LinkProof REQUIRED)
enable_testing()

add_library(tokenizer SHARED tokenizer.c)
add_library(ext MODULE ext.c)
set_target_properties(ext PROPERTIES PREFIX "" OUTPUT_NAME _ext.cpython-312-darwin INSTALL_RPATH @loader_path)
set_target_properties(ext tokenizer PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
target_link_libraries(ext PRIVATE tokenizer)
target_link_options(ext PRIVATE LINKER:-undefined,dynamic_lookup)
verify_arch_and_symbols(ext tokenizer)

set(shipped ext tokenizer)
if(FAULT STREQUAL "absolute-path")
  # The extension names the dylib by its place on the builder, and the wheel does not hold it.
  set_target_properties(tokenizer PROPERTIES INSTALL_NAME_DIR "${CMAKE_BINARY_DIR}" BUILD_WITH_INSTALL_NAME_DIR ON)
  set(shipped ext)
elseif(FAULT STREQUAL "intel-dylib")
  # The wheel gets the copy that was built for the runner.
  add_library(intel_tokenizer SHARED tokenizer.c)
  set_target_properties(intel_tokenizer PROPERTIES OSX_ARCHITECTURES x86_64 OUTPUT_NAME tokenizer
                                                   LIBRARY_OUTPUT_DIRECTORY intel)
  set(shipped ext intel_tokenizer)
endif()

set(wheel "${CMAKE_BINARY_DIR}/tokenizer-1.0-cp312-cp312-macosx_11_0_arm64.whl")
set(stage "${CMAKE_BINARY_DIR}/stage")
configure_file(WHEEL "${stage}/tokenizer-1.0.dist-info/WHEEL" COPYONLY)
file(MAKE_DIRECTORY "${stage}/tokenizer")
list(TRANSFORM shipped REPLACE ".+" "$<TARGET_FILE:\\0>")
add_custom_command(
  OUTPUT "${wheel}"
  COMMAND "${CMAKE_COMMAND}" -E copy ${shipped} tokenizer
  COMMAND "${CMAKE_COMMAND}" -E tar cf "${wheel}" --format=zip tokenizer tokenizer-1.0.dist-info
  DEPENDS ${shipped}
  WORKING_DIRECTORY "${stage}"
  COMMENT "Packing the wheel"
  VERBATIM)
add_custom_target(wheel ALL DEPENDS "${wheel}")

linkproof_add_test(NAME wheel_loads PATHS "${wheel}")
