# Builds real Mach-O files: with the system's tools on a Mac, and elsewhere with clang, lld and a stub
# SDK. The defaults there are those of an Intel runner with macOS 14.
if(CMAKE_HOST_APPLE)
  return()
endif()

set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_OSX_SYSROOT "${CMAKE_CURRENT_LIST_DIR}/MacOSX.sdk" CACHE PATH "The SDK")
set(CMAKE_OSX_DEPLOYMENT_TARGET 14.0 CACHE STRING "The oldest macOS to run on")
set(CMAKE_INSTALL_NAME_TOOL llvm-install-name-tool-19 CACHE FILEPATH "Edits install names")
set(CMAKE_USER_MAKE_RULES_OVERRIDE "${CMAKE_CURRENT_LIST_DIR}/rules.cmake")

# EXAMPLE_LD64 in the environment names Apple's own linker, to use in place of lld.
set(linker "-fuse-ld=lld")
if(DEFINED ENV{EXAMPLE_LD64})
  set(linker "\"--ld-path=$ENV{EXAMPLE_LD64}\" -mlinker-version=956")
endif()
set(tools "\"-B${CMAKE_CURRENT_LIST_DIR}/bin\"")
foreach(language C CXX ASM)
  set(CMAKE_${language}_COMPILER_TARGET x86_64-apple-macos)
  set(CMAKE_${language}_FLAGS_INIT "${tools}")
endforeach()
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "${linker} -nostdlib++ -Wno-unused-command-line-argument")
endforeach()
