file(GLOB tables CONFIGURE_DEPENDS target/data/*.txt)
add_custom_command(
  OUTPUT tables.cpp
  COMMAND "${CMAKE_COMMAND}" "-DDATA=${CMAKE_CURRENT_SOURCE_DIR}/target/data" -DOUTPUT=tables.cpp
          -P "${CMAKE_CURRENT_SOURCE_DIR}/target/Embed.cmake"
  DEPENDS ${tables} target/Embed.cmake
  COMMENT "Embedding the tables"
  VERBATIM)

# One library holds every layer but main(), so that the tests and fuzzers link the same code.
add_library(linkproof_core STATIC tables.cpp)
target_include_directories(linkproof_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(linkproof_core PUBLIC linkproof_options linkproof_dependencies)

# Compiles the layers that follow `options` as one file, so their private names must differ. Most of the time of a small
# file goes into the templates that all of them use. -DCMAKE_UNITY_BUILD=OFF compiles each file by itself.
function(add_layers name options)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE globs)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${globs})
  list(FILTER sources EXCLUDE REGEX "cli/main\\.cpp$")
  add_library(${name} OBJECT ${sources})
  target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE linkproof_options linkproof_dependencies)
  target_compile_definitions(${name} PRIVATE LINKPROOF_VERSION="${PROJECT_VERSION}")
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE ${options})
  endif()
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
  endif()
  set_target_properties(${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_sources(linkproof_core PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# A check spends its time in the first two. The others compile in two thirds of the time at -O1. Only the parsers of
# options and settings throw.
set(lightly "")
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-O2")
  set(lightly $<$<CONFIG:Release>:-O1>)
endif()
add_layers(linkproof_images -fno-exceptions base tree image target)
add_layers(linkproof_loaders -fno-exceptions package loader link finding deployment verdict)
add_layers(linkproof_causes "-fno-exceptions;${lightly}" explain)
add_layers(linkproof_builds "-fno-exceptions;${lightly}" build run consumers)
add_layers(linkproof_rules "-fno-exceptions;${lightly}" rules report)
add_layers(linkproof_commands "${lightly}" settings cli)
if(APPLE)
  # <spawn.h> defines macros with the names of LLVM's Mach-O constants.
  set_source_files_properties(link/execute.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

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
