# The steps that LinkProof adds to a build.

function(_linkproof_command subcommand out)
  _linkproof_executable(linkproof)
  set(${out} "${linkproof}" ${subcommand} --quiet "--build=${CMAKE_BINARY_DIR}/CMakeFiles/LinkProof" PARENT_SCOPE)
endfunction()

# Puts `linkproof link` in front of a target's link, and of any launcher that it has. The first call wins.
function(_linkproof_add_launcher target)
  get_property(type TARGET "${target}" PROPERTY TYPE)
  get_property(done GLOBAL PROPERTY _linkproof_launched_${target})
  if(done OR NOT type MATCHES "EXECUTABLE|SHARED|MODULE" OR NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles" OR MSVC)
    return()
  endif()
  set_property(GLOBAL PROPERTY _linkproof_launched_${target} TRUE)
  _linkproof_command(link command)
  set(arguments ${ARGN})
  list(FILTER arguments EXCLUDE REGEX "[$]<") # not expanded in a launcher before CMake 3.27
  foreach(language C CXX OBJC OBJCXX)
    get_property(launcher TARGET "${target}" PROPERTY ${language}_LINKER_LAUNCHER)
    set_property(TARGET "${target}" PROPERTY ${language}_LINKER_LAUNCHER ${command} ${arguments} -- ${launcher})
  endforeach()
endfunction()

# Xcode and Visual Studio run no launcher, so there the libraries that CMake knows are checked before the link.
function(_linkproof_add_pre_link target)
  get_property(type TARGET "${target}" PROPERTY TYPE)
  if(NOT type MATCHES "EXECUTABLE|SHARED|MODULE" OR (CMAKE_GENERATOR MATCHES "Ninja|Makefiles" AND NOT MSVC))
    return()
  endif()
  _linkproof_command(propagation command)
  add_custom_command(TARGET "${target}" PRE_LINK
                     COMMAND ${command} "--config=config-$<CONFIG>" "--inputs-of=${target}" ${ARGN} VERBATIM)
endfunction()

# A target that runs the verifier when one of DEPENDS changes, and again after each failure.
function(_linkproof_add_check_target name)
  cmake_parse_arguments(PARSE_ARGV 1 step "" "EXCLUDED" "COMMAND;DEPENDS")
  set(directory "${CMAKE_BINARY_DIR}/CMakeFiles/LinkProof")
  set(stamp "${directory}/${name}-$<CONFIG>.stamp")
  # Makefiles do not notice a changed command, so the command is a file too.
  file(GENERATE OUTPUT "${stamp}.command" CONTENT "${step_COMMAND}")
  add_custom_command(
    OUTPUT "${stamp}"
    COMMAND ${step_COMMAND}
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS ${step_DEPENDS} "${stamp}.command"
    WORKING_DIRECTORY "${CMAKE_BINARY_DIR}"
    COMMENT "Verifying"
    VERBATIM)
  set(in_all ALL)
  if(step_EXCLUDED)
    set(in_all "")
  endif()
  add_custom_target(${name} ${in_all} DEPENDS "${stamp}")
  set_target_properties(${name} PROPERTIES FOLDER LinkProof)
endfunction()

function(_linkproof_check_command target out out_host_files)
  _linkproof_command(check command)
  _linkproof_check_arguments(arguments host_files)
  set(${out} ${command} "--config=config-$<CONFIG>" ${arguments} "$<TARGET_FILE:${target}>" PARENT_SCOPE)
  set(${out_host_files} "${host_files}" PARENT_SCOPE)
endfunction()

function(_linkproof_has_output target out)
  get_property(type TARGET "${target}" PROPERTY TYPE)
  get_property(imported TARGET "${target}" PROPERTY IMPORTED)
  set(${out} FALSE PARENT_SCOPE)
  if(NOT imported AND type MATCHES "EXECUTABLE|SHARED|MODULE|STATIC")
    set(${out} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Deferring once more lets the project's own deferred calls add their post-build steps first.
function(_linkproof_attach_last request)
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _linkproof_attach ${request})")
endfunction()

# Makes a request of verify_arch_and_symbols a post-build step, if it can be one. What is left gets a
# target of its own at the end.
function(_linkproof_attach request)
  get_property(requests GLOBAL PROPERTY _linkproof_requests)
  list(GET requests ${request} target)
  _linkproof_real_target("${target}" target)
  _linkproof_is_off(disabled)
  if(disabled OR NOT TARGET "${target}")
    return()
  endif()
  _linkproof_has_output("${target}" has_output)
  get_property(imported TARGET "${target}" PROPERTY IMPORTED)
  if(imported) # it may not be visible from the top directory
    _linkproof_check_imported("${target}" ${request})
  endif()
  get_property(directory TARGET "${target}" PROPERTY SOURCE_DIR)
  if(NOT has_output OR NOT directory STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    return()
  endif()
  _linkproof_load_options(request_${request})
  _linkproof_verdict_arguments(arguments)
  _linkproof_add_pre_link("${target}" ${arguments})
  # A host that this build makes may itself depend on the plugin, so the plugin cannot wait for it.
  foreach(host IN LISTS arg_HOST)
    _linkproof_is_host_name("${host}" is_name)
    set(is_imported FALSE)
    if(TARGET "${host}")
      get_property(is_imported TARGET "${host}" PROPERTY IMPORTED)
    elseif(is_name OR (IS_ABSOLUTE "${host}" AND EXISTS "${host}" AND NOT host MATCHES "[$]<"))
      continue()
    endif()
    if(NOT is_imported)
      return()
    endif()
  endforeach()
  _linkproof_check_command("${target}" command host_files)
  add_custom_command(TARGET "${target}" POST_BUILD COMMAND ${command} VERBATIM)
  set_property(TARGET "${target}" APPEND PROPERTY LINK_DEPENDS ${host_files})
  set_property(GLOBAL PROPERTY _linkproof_attached_${request} TRUE)
endfunction()

function(_linkproof_check_imported target request)
  set_property(GLOBAL PROPERTY _linkproof_attached_${request} imported)
  get_property(type TARGET "${target}" PROPERTY TYPE)
  if(type MATCHES "INTERFACE|OBJECT")
    return()
  endif()
  _linkproof_load_options(request_${request})
  _linkproof_check_command("${target}" command host_files)
  _linkproof_add_check_target(linkproof_${request}_imported COMMAND ${command} DEPENDS "$<TARGET_FILE:${target}>"
                              ${host_files})
  get_property(needs TARGET "${target}" PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  if(needs)
    add_dependencies(linkproof_${request}_imported ${needs})
  endif()
endfunction()
