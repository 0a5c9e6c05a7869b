# The steps that LinkProof adds to a build. Each is `linkproof cmake-step`, under every generator.

# A step can be added only from its target's own directory, and the call that names the target may come later. So each
# directory gives all its targets a step, whose program is empty until it is wanted. CMake leaves such a command out.
function(_linkproof_watch_directories)
  set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
  while(directory)
    _linkproof_visit_later("${directory}")
    get_property(parent DIRECTORY "${directory}" PROPERTY PARENT_DIRECTORY)
    set(directory "${parent}")
  endwhile()
  variable_watch(CMAKE_FOLDER _linkproof_watch_directory)
endfunction()

# Nothing announces a target, but CMake reads this variable to give each new one its FOLDER. The generator makes some
# of its own, when nothing can be deferred any more.
function(_linkproof_watch_directory)
  get_directory_property(known _linkproof_has_steps)
  get_property(ended GLOBAL PROPERTY _linkproof_visited_top)
  if(NOT known AND NOT ended)
    _linkproof_visit_later("${CMAKE_CURRENT_BINARY_DIR}")
  endif()
endfunction()

function(_linkproof_visit_later directory)
  set_property(DIRECTORY "${directory}" PROPERTY _linkproof_has_steps TRUE)
  # Deferring twice lets the project's own deferred calls add their post-build steps first.
  cmake_language(DEFER DIRECTORY "${directory}" CALL cmake_language DEFER CALL _linkproof_visit_directory)
endfunction()

function(_linkproof_visit_directory)
  if(CMAKE_CURRENT_BINARY_DIR STREQUAL CMAKE_BINARY_DIR)
    set_property(GLOBAL PROPERTY _linkproof_visited_top TRUE)
  endif()
  _linkproof_is_off(disabled)
  if(disabled)
    return()
  endif()
  get_directory_property(calls _linkproof_calls)
  foreach(call IN LISTS calls)
    _linkproof_resolve_call(${call} own)
  endforeach()
  set(step cmake-step "${CMAKE_BINARY_DIR}/CMakeFiles/LinkProof/requests")
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(type TARGET "${target}" PROPERTY TYPE)
    if(type MATCHES "EXECUTABLE|SHARED|MODULE|STATIC")
      set(verifier "$<TARGET_PROPERTY:${target},_linkproof_verifier>")
      add_custom_command(TARGET "${target}" POST_BUILD COMMAND "${verifier}" ${step} built config-$<CONFIG> "${target}"
                         WORKING_DIRECTORY "${CMAKE_BINARY_DIR}" VERBATIM)
      # Xcode and Visual Studio run no launcher, so there the libraries that CMake knows are checked before the link.
      if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles" AND NOT type MATCHES "STATIC")
        add_custom_command(TARGET "${target}" PRE_LINK COMMAND "${verifier}" ${step} inputs config-$<CONFIG> "${target}"
                           WORKING_DIRECTORY "${CMAKE_BINARY_DIR}" VERBATIM)
      endif()
    elseif(type STREQUAL "UTILITY")
      _linkproof_add_external_steps("${target}" ${step})
    endif()
  endforeach()
endfunction()

function(_linkproof_add_external_steps project)
  get_property(is_external TARGET "${project}" PROPERTY _EP_IS_EXTERNAL_PROJECT)
  if(is_external)
    _linkproof_executable(verifier)
    _linkproof_finish_later()
    ExternalProject_Add_Step("${project}" linkproof_configured DEPENDEES configure DEPENDERS build COMMENT ""
      COMMAND "${verifier}" ${ARGN} configured config-$<CONFIG> "${project}" WORKING_DIRECTORY "${CMAKE_BINARY_DIR}")
    ExternalProject_Add_Step("${project}" linkproof_built DEPENDEES install COMMENT ""
      COMMAND "${verifier}" ${ARGN} built config-$<CONFIG> "${project}" WORKING_DIRECTORY "${CMAKE_BINARY_DIR}")
  endif()
endfunction()

# Turns on the steps of the `covered` targets, and adds the two that compare the records with the disk. It reads the
# lists of _linkproof_finish.
function(_linkproof_enable_steps covered)
  _linkproof_executable(verifier)
  set(step "${verifier}" cmake-step "${CMAKE_BINARY_DIR}/CMakeFiles/LinkProof/requests")
  # A plugin may be waiting for its host.
  _linkproof_intersect(with_output "${covered};${HOST}")
  set_property(TARGET ${with_output} PROPERTY _linkproof_verifier "${verifier}")

  get_property(waits_for GLOBAL PROPERTY _linkproof_waits_for)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(finish COMMAND ${step} finish config-$<CONFIG> WORKING_DIRECTORY "${CMAKE_BINARY_DIR}" COMMENT LinkProof VERBATIM)
  if(CMAKE_BINARY_DIR MATCHES "#" AND languages MATCHES "(^|;)(C|CXX)(;|$)")
    # CMake allows no custom target in such a directory. A library that is always removed is always built.
    string(TOLOWER "${CMAKE_MATCH_2}" extension)
    set(source "${CMAKE_BINARY_DIR}/CMakeFiles/LinkProof/finish.${extension}")
    file(CONFIGURE OUTPUT "${source}" CONTENT "extern int linkproof;\nint linkproof = 0;\n")
    add_library(linkproof_finish STATIC "${source}")
    add_custom_command(TARGET linkproof_finish POST_BUILD
                       COMMAND "${CMAKE_COMMAND}" -E rm "$<TARGET_FILE:linkproof_finish>" ${finish})
  else()
    add_custom_target(linkproof_finish ALL ${finish})
  endif()
  set_property(TARGET linkproof_finish PROPERTY FOLDER LinkProof)
  if(in_default OR waits_for)
    add_dependencies(linkproof_finish ${in_default} ${waits_for})
  endif()
  _linkproof_intersect(linked "${covered}")
  if(NOT linked OR NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    return()
  endif()

  foreach(target IN LISTS linked)
    # Before CMake 3.27, a launcher cannot be told the configuration.
    foreach(language IN LISTS languages)
      get_property(own TARGET "${target}" PROPERTY ${language}_LINKER_LAUNCHER)
      set_property(TARGET "${target}" PROPERTY ${language}_LINKER_LAUNCHER ${step} link any "${target}" -- ${own})
    endforeach()
  endforeach()
  if(CMAKE_BINARY_DIR MATCHES "#")
    return()
  endif()
  # The first step has a target linked again by touching its trigger.
  set(directory "${CMAKE_BINARY_DIR}/CMakeFiles/LinkProof/config-$<CONFIG>")
  list(TRANSFORM linked PREPEND "${directory}/" OUTPUT_VARIABLE triggers)
  list(TRANSFORM triggers APPEND .trigger)
  add_custom_target(linkproof_start COMMAND ${step} start config-$<CONFIG> BYPRODUCTS ${triggers} COMMENT LinkProof
                    WORKING_DIRECTORY "${CMAKE_BINARY_DIR}" VERBATIM)
  set_property(TARGET ${linked} APPEND PROPERTY LINK_DEPENDS "${directory}/$<TARGET_PROPERTY:NAME>.trigger")
  foreach(target IN LISTS linked)
    add_dependencies("${target}" linkproof_start)
  endforeach()
endfunction()
