# The parts of LLVM, libarchive, the decompressors, pugixml and OpenSSL that the verifier links, built from the sources
# that scripts/release unpacks into LINKPROOF_SOURCES. Their own builds would probe each target system for minutes, and
# compile ten times as much.

set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
set(CMAKE_UNITY_BUILD OFF)
add_compile_options(-w -ffunction-sections -fdata-sections)

# A static library of the sources that the globs after `directory` match.
function(add_part name directory)
  list(TRANSFORM ARGN PREPEND "${LINKPROOF_SOURCES}/${directory}/" OUTPUT_VARIABLE globs)
  file(GLOB sources ${globs})
  add_library(${name} STATIC ${sources})
endfunction()

include(Llvm.cmake)
include(Archive.cmake)
include(Sha256.cmake)

add_part(part_pugixml pugixml/src pugixml.cpp)
target_compile_definitions(part_pugixml PUBLIC PUGIXML_NO_XPATH PUGIXML_NO_STL)
target_include_directories(part_pugixml SYSTEM PUBLIC "${LINKPROOF_SOURCES}/pugixml/src")

add_library(linkproof_dependencies INTERFACE)
target_include_directories(linkproof_dependencies SYSTEM INTERFACE "${LINKPROOF_SOURCES}/headers/usr/include")
target_link_libraries(linkproof_dependencies INTERFACE part_llvm part_archive part_pugixml part_sha256)
