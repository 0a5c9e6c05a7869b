// The CMake code of the scratch project. Names and paths reach it only as the values of variables. It writes
// "key<TAB>value" lines to `report.txt`.
#pragma once

#include "base/text.h"

namespace linkproof {

/// The empty programs are declared here, where nothing that the package sets can reach them.
constexpr StringRef kTopList = R"cmake(
cmake_minimum_required(VERSION 3.22)
if(NOT _linkproof_languages)
  set(_linkproof_languages C CXX)
endif()
project(Consumer LANGUAGES ${_linkproof_languages})

function(_linkproof_say key value)
  string(REPLACE "\n" " " value "${value}")
  file(APPEND "${CMAKE_BINARY_DIR}/report.txt" "${key}\t${value}\n")
endfunction()

foreach(language IN LISTS _linkproof_languages)
  # These words are in CMake's rules, and not among the flags that the file API shows.
  separate_arguments(driver NATIVE_COMMAND "${CMAKE_${language}_COMPILER_ARG1}")
  list(PREPEND driver "${CMAKE_${language}_COMPILER}")
  foreach(pair "TARGET;CMAKE_${language}_COMPILER_TARGET" "SYSROOT;CMAKE_SYSROOT"
               "EXTERNAL_TOOLCHAIN;CMAKE_${language}_COMPILER_EXTERNAL_TOOLCHAIN")
    list(POP_FRONT pair option variable)
    if(CMAKE_${language}_COMPILE_OPTIONS_${option} AND ${variable})
      string(REPLACE " " ";" option "${CMAKE_${language}_COMPILE_OPTIONS_${option}}")
      list(APPEND driver "${option}${${variable}}")
    endif()
  endforeach()
  _linkproof_say(compiler-${language} "${driver}")
  if(MSVC)
    set(driver "${CMAKE_LINKER};/nologo")
  endif()
  _linkproof_say(linker-${language} "${driver}")
  string(REPLACE XX pp source "main.${language}")
  string(TOLOWER "${source}" source)
  set(source "${CMAKE_BINARY_DIR}/${source}")
  file(WRITE "${source}" "")
  add_executable(empty_${language} "${source}")
  if(NOT _linkproof_source)
    set(_linkproof_source "${source}")
  endif()
endforeach()

if(NOT _linkproof_package STREQUAL "")
  add_subdirectory(package)
endif()
)cmake";

constexpr StringRef kPackageList = R"cmake(
list(PREPEND CMAKE_PREFIX_PATH "${_linkproof_prefix}")
if(CMAKE_FIND_ROOT_PATH OR CMAKE_SYSROOT OR CMAKE_OSX_SYSROOT)
  list(PREPEND CMAKE_FIND_ROOT_PATH "${_linkproof_prefix}")
endif()
# Debian's CMake skips lib64, and the system that the package is for may not.
set_property(GLOBAL PROPERTY FIND_LIBRARY_USE_LIB64_PATHS TRUE)
if(_linkproof_searches)
  find_package("${_linkproof_package}" CONFIG PATHS "${_linkproof_prefix}" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH QUIET)
endif()
if(NOT ${_linkproof_package}_CONSIDERED_CONFIGS)
  _linkproof_say(outside-search "${_linkproof_searches}")
  set_property(GLOBAL PROPERTY PACKAGES_NOT_FOUND "")
  find_package("${_linkproof_package}" CONFIG PATHS "${_linkproof_directory}" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH QUIET)
endif()

function(_linkproof_report_package)
  get_property(absent GLOBAL PROPERTY PACKAGES_NOT_FOUND)
  list(REMOVE_ITEM absent "${_linkproof_package}")
  _linkproof_say(packages-not-found "${absent}")
  if(${_linkproof_package}_FOUND)
    _linkproof_say(found 1)
  elseif(${_linkproof_package}_NOT_FOUND_MESSAGE)
    _linkproof_say(message "${${_linkproof_package}_NOT_FOUND_MESSAGE}")
  elseif(NOT ${_linkproof_package}_CONFIG)
    _linkproof_say(message "its version file rejects this compiler or architecture: ${${_linkproof_package}_CONSIDERED_VERSIONS}")
  endif()
endfunction()

# CMake stops at the first target that it cannot use, and all must be tried in one run. So what it would refuse is
# reported, and taken out of its way.
function(_linkproof_report_target target unknown_out)
  foreach(property LINK_LIBRARIES LINK_DIRECTORIES LINK_OPTIONS INCLUDE_DIRECTORIES SOURCES COMPILE_OPTIONS)
    get_property(${property} TARGET "${target}" PROPERTY INTERFACE_${property})
    _linkproof_say(property "INTERFACE_${property}\t${${property}}")
  endforeach()
  get_property(configurations TARGET "${target}" PROPERTY IMPORTED_CONFIGURATIONS)
  string(TOUPPER ";${configurations}" suffixes)
  string(REPLACE ";" ";_" suffixes "${suffixes}")
  foreach(suffix IN LISTS suffixes)
    foreach(property LOCATION LINK_INTERFACE_LANGUAGES LINK_INTERFACE_LIBRARIES)
      get_property(value TARGET "${target}" PROPERTY IMPORTED_${property}${suffix})
      _linkproof_say(property "IMPORTED_${property}\t${value}")
    endforeach()
    list(APPEND LINK_LIBRARIES "${value}")
  endforeach()

  string(GENEX_STRIP "${INCLUDE_DIRECTORIES}" directories)
  foreach(directory IN LISTS directories)
    if(IS_ABSOLUTE "${directory}" AND NOT EXISTS "${directory}" AND directory IN_LIST INCLUDE_DIRECTORIES)
      _linkproof_say(absent-directory "${directory}")
      list(REMOVE_ITEM INCLUDE_DIRECTORIES "${directory}")
      set_property(TARGET "${target}" PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${INCLUDE_DIRECTORIES}")
    endif()
  endforeach()

  string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)+" names "${LINK_LIBRARIES}")
  set(unknown "${${unknown_out}}")
  foreach(name IN LISTS names)
    string(FIND "${LINK_LIBRARIES}" "EXISTS:${name}>" optional)
    if(NOT TARGET "${name}" AND optional EQUAL -1)
      _linkproof_say(unknown-target "${name}")
      list(APPEND unknown "${name}")
    endif()
  endforeach()
  set(${unknown_out} "${unknown}" PARENT_SCOPE)
endfunction()

function(_linkproof_use_targets)
  # A package that is older than imported targets sets variables.
  get_directory_property(targets IMPORTED_TARGETS)
  string(TOUPPER "${_linkproof_package}" upper)
  foreach(stem "${_linkproof_package}" "${upper}")
    if(NOT targets AND ${stem}_LIBRARIES)
      set(targets "${stem}_LIBRARIES")
      add_library("${targets}" INTERFACE IMPORTED)
      target_link_libraries("${targets}" INTERFACE ${${stem}_LIBRARIES})
      target_link_directories("${targets}" INTERFACE ${${stem}_LIBRARY_DIRS})
      _linkproof_say(variable "${targets}")
    endif()
  endforeach()

  set(index 0)
  set(unknown_targets "")
  foreach(target IN LISTS targets)
    get_property(type TARGET "${target}" PROPERTY TYPE)
    if(NOT type MATCHES "^(EXECUTABLE|MODULE_LIBRARY)$")
      _linkproof_say(target "${target}")
      _linkproof_say(type "${type}")
      _linkproof_report_target("${target}" unknown_targets)
      add_executable(user_${index} "${_linkproof_source}")
      target_link_libraries(user_${index} PRIVATE "${target}")
      math(EXPR index "${index} + 1")
    endif()
  endforeach()

  list(REMOVE_DUPLICATES unknown_targets)
  if(unknown_targets)
    add_subdirectory(owners)
  endif()
  # Whether a generator expression leaves it in the link is for CMake to say.
  foreach(target IN LISTS unknown_targets)
    if(NOT TARGET "${target}")
      add_library("${target}" INTERFACE IMPORTED)
    endif()
    string(REPLACE "::" "/" flag "-lunknown-target-${target}")
    set_property(TARGET "${target}" APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${flag}")
  endforeach()
endfunction()

_linkproof_report_package()
if(${_linkproof_package}_FOUND)
  _linkproof_use_targets()
endif()
)cmake";

/// Which package defines each unknown target. What is imported here stays in this directory.
constexpr StringRef kOwnersList = R"cmake(
foreach(_linkproof_target IN LISTS unknown_targets)
  string(REPLACE "::" ";" _linkproof_names "${_linkproof_target}")
  list(REMOVE_ITEM _linkproof_names "${_linkproof_package}" PkgConfig)
  foreach(_linkproof_name IN LISTS _linkproof_names)
    find_package("${_linkproof_name}" QUIET)
    if(TARGET "${_linkproof_target}")
      _linkproof_say(owner "${_linkproof_target}\t${_linkproof_name}")
      break()
    endif()
  endforeach()
endforeach()
)cmake";

}  // namespace linkproof
