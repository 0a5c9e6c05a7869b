# What holds for the whole build: the mode, the verifier and the sysroot.

function(_linkproof_declare_settings)
  set(LINKPROOF_MODE error CACHE STRING "What a LinkProof finding does: error, warn or off")
  set(LINKPROOF_FORMAT text CACHE STRING "The format of LinkProof's reports in the build log")
  mark_as_advanced(LINKPROOF_FORMAT)
  _linkproof_is_off(unused)
  # It may be a variable of a subdirectory, which the work at the top would not see.
  set_property(GLOBAL PROPERTY _linkproof_verifier "${LINKPROOF_EXECUTABLE}")
endfunction()

function(_linkproof_is_off out)
  string(TOLOWER "${LINKPROOF_MODE}" mode)
  if(NOT mode MATCHES "^(error|warn|off)$")
    message(FATAL_ERROR "LINKPROOF_MODE is '${LINKPROOF_MODE}'. It must be error, warn or off.")
  endif()
  string(COMPARE EQUAL "${mode}" off disabled)
  set(${out} ${disabled} PARENT_SCOPE)
endfunction()

# The verifier runs on the build machine, so no find command may look for it in the target's root.
function(_linkproof_executable out)
  get_property(path GLOBAL PROPERTY _linkproof_verifier)
  if(LINKPROOF_EXECUTABLE)
    set(path "${LINKPROOF_EXECUTABLE}")
  elseif(NOT path)
    cmake_path(SET prefix NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../../")
    set(path "${prefix}bin/linkproof")
    if(CMAKE_HOST_WIN32 AND EXISTS "${prefix}Scripts/linkproof.exe") # a Python environment
      set(path "${prefix}Scripts/linkproof.exe")
    elseif(CMAKE_HOST_WIN32)
      string(APPEND path .exe)
    endif()
  endif()
  if(NOT EXISTS "${path}" OR IS_DIRECTORY "${path}")
    message(FATAL_ERROR "LinkProof's verifier is not at '${path}'. Set LINKPROOF_EXECUTABLE to its absolute path.")
  endif()
  set(${out} "${path}" PARENT_SCOPE)
endfunction()

function(_linkproof_sysroot out)
  set(${out} "${CMAKE_SYSROOT}" PARENT_SCOPE)
  if(APPLE AND CMAKE_OSX_SYSROOT)
    set(${out} "${CMAKE_OSX_SYSROOT}" PARENT_SCOPE)
  elseif(CMAKE_HOST_APPLE AND APPLE)
    # Since CMake 4.0 the compiler is left to choose the SDK.
    execute_process(COMMAND xcrun --show-sdk-path OUTPUT_VARIABLE sdk OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    set(${out} "${sdk}" PARENT_SCOPE)
  endif()
endfunction()

function(_linkproof_toolchain_file out)
  if(CMAKE_TOOLCHAIN_FILE AND NOT IS_ABSOLUTE "${CMAKE_TOOLCHAIN_FILE}")
    find_file(_linkproof_toolchain "${CMAKE_TOOLCHAIN_FILE}" PATHS "${CMAKE_BINARY_DIR}" "${CMAKE_SOURCE_DIR}"
              NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
    set(CMAKE_TOOLCHAIN_FILE "${_linkproof_toolchain}")
  endif()
  set(${out} "${CMAKE_TOOLCHAIN_FILE}" PARENT_SCOPE)
endfunction()
