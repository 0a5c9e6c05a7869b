# LinkProof inside another project, by FetchContent or add_subdirectory. The verifier is built in a
# build of its own, while configuring: it is needed then, and must not get the consumer's toolchain.

function(_linkproof_build_verifier)
  get_property(built GLOBAL PROPERTY _linkproof_verifier)
  _linkproof_is_off(disabled)
  if(LINKPROOF_EXECUTABLE OR built OR disabled)
    return()
  endif()
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/verifier")
  set(cmake "${CMAKE_COMMAND}" -E env)
  foreach(name CC CXX AR CFLAGS CXXFLAGS CPPFLAGS LDFLAGS SDKROOT ARCHFLAGS MACOSX_DEPLOYMENT_TARGET MAKEFLAGS
               CMAKE_TOOLCHAIN_FILE CMAKE_OSX_ARCHITECTURES CMAKE_GENERATOR_PLATFORM)
    list(APPEND cmake --unset=${name})
  endforeach()
  list(APPEND cmake "${CMAKE_COMMAND}")
  set(generator "")
  if(CMAKE_GENERATOR MATCHES "^Ninja")
    set(generator -G Ninja "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}")
  endif()

  if(NOT EXISTS "${directory}/configured")
    message(STATUS "LinkProof: building the verifier for this machine, once")
    execute_process(
      COMMAND ${cmake} -S "${CMAKE_CURRENT_SOURCE_DIR}" -B "${directory}" ${generator} -DCMAKE_BUILD_TYPE=Release
              -DBUILD_TESTING=OFF ${LINKPROOF_CMAKE_ARGS}
      OUTPUT_QUIET ERROR_VARIABLE log RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
      string(REGEX REPLACE "^.*\\(message\\):\n|Call Stack.*$" "" log "${log}")
      message(FATAL_ERROR "${log}")
    endif()
    file(TOUCH "${directory}/configured")
  endif()
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  execute_process(COMMAND ${cmake} --build "${directory}" --config Release --target linkproof --parallel ${cores}
                  OUTPUT_VARIABLE log ERROR_VARIABLE log RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "LinkProof's verifier did not build:\n${log}")
  endif()
  set(path "${directory}/bin/linkproof")
  if(CMAKE_HOST_WIN32)
    string(APPEND path .exe)
  endif()
  set_property(GLOBAL PROPERTY _linkproof_verifier "${path}")
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/Load.cmake")
_linkproof_build_verifier()
