# One library holds every layer but main(), so that the tests and fuzzers link the same code.
file(GLOB sources CONFIGURE_DEPENDS "*/*.cpp" "*/*/*.cpp")
list(FILTER sources EXCLUDE REGEX "cli/main\\.cpp$")
file(GLOB tables CONFIGURE_DEPENDS target/data/*.txt)
add_custom_command(
  OUTPUT tables.cpp
  COMMAND "${CMAKE_COMMAND}" "-DDATA=${CMAKE_CURRENT_SOURCE_DIR}/target/data" -DOUTPUT=tables.cpp
          -P "${CMAKE_CURRENT_SOURCE_DIR}/target/Embed.cmake"
  DEPENDS ${tables} target/Embed.cmake
  COMMENT "Embedding the tables"
  VERBATIM)
add_library(linkproof_core STATIC ${sources} tables.cpp)
target_include_directories(linkproof_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(linkproof_core PUBLIC linkproof_options linkproof_dependencies)
target_compile_definitions(linkproof_core PRIVATE LINKPROOF_VERSION="${PROJECT_VERSION}")
# Each layer is compiled as one file, which takes less than half of the time. Private names are unique in a layer.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(linkproof_core PROPERTIES UNITY_BUILD ON)
endif()
set_target_properties(linkproof_core PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  string(REGEX REPLACE "^.*/verifier/([^/]+)/.+$" "\\1" layer "${source}")
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${layer})
endforeach()
target_precompile_headers(
  linkproof_core PRIVATE <functional> <map> <mutex> <set> <llvm/ADT/StringExtras.h> <llvm/Support/Error.h>
  <llvm/Support/MemoryBuffer.h>)

add_executable(linkproof cli/main.cpp)
target_link_libraries(linkproof PRIVATE linkproof_core)
# The build tree has the layout of an install, for every generator.
set_target_properties(linkproof PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>" UNITY_BUILD OFF)

# The verifier starts twice for each link, so start-up is most of its cost. It must also run where
# its libraries are not installed.
if(APPLE)
  target_link_options(linkproof PRIVATE LINKER:-dead_strip LINKER:-dead_strip_dylibs)
elseif(ZIG)
  target_link_options(linkproof PRIVATE LINKER:--gc-sections)
elseif(NOT MSVC)
  target_link_options(linkproof PRIVATE LINKER:--gc-sections LINKER:--as-needed)
  if(NOT LINKPROOF_SANITIZE)
    target_link_options(linkproof PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endif()
