# The checks of external projects: after one is configured, after it is built, and after it is installed.

# A step can be added only from its project's own directory, and nothing announces a directory. But adding a
# step reads CMAKE_COMMAND, and so does every external project.
function(_linkproof_watch_for_externals)
  variable_watch(CMAKE_COMMAND _linkproof_on_command_read)
  _linkproof_add_early_steps_later()
endfunction()

# A macro, to see which function is reading. It must set no variable there.
macro(_linkproof_on_command_read)
  if("_${CMAKE_CURRENT_FUNCTION}" STREQUAL "_ExternalProject_Add_Step")
    _linkproof_add_early_steps_later()
  endif()
endmacro()

function(_linkproof_add_early_steps_later)
  get_directory_property(waiting _linkproof_waits_for_externals)
  if(NOT waiting)
    set_property(DIRECTORY PROPERTY _linkproof_waits_for_externals TRUE)
    cmake_language(DEFER CALL _linkproof_add_early_steps)
  endif()
endfunction()

function(_linkproof_early_script project out)
  set(${out} "${CMAKE_BINARY_DIR}/CMakeFiles/LinkProof/configured-${project}.cmake" PARENT_SCOPE)
endfunction()

# Whether a project is covered is known only at the end, so its step runs a script that is written then.
function(_linkproof_add_early_steps)
  _linkproof_is_off(disabled)
  if(disabled OR NOT COMMAND ExternalProject_Add_Step)
    return()
  endif()
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(is_external TARGET "${target}" PROPERTY _EP_IS_EXTERNAL_PROJECT)
    if(is_external)
      _linkproof_early_script("${target}" script)
      file(WRITE "${script}" "")
      ExternalProject_Add_Step("${target}" linkproof COMMAND "${CMAKE_COMMAND}" -P "${script}" COMMENT ""
                               DEPENDEES configure DEPENDERS build WORKING_DIRECTORY "${CMAKE_BINARY_DIR}")
    endif()
  endforeach()
endfunction()

function(_linkproof_completion_file project out)
  get_property(directory TARGET "${project}" PROPERTY BINARY_DIR)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(${out} "${directory}/CMakeFiles/${project}-complete" PARENT_SCOPE)
  if(multi_config)
    set(${out} "${directory}/CMakeFiles/$<CONFIG>/${project}-complete" PARENT_SCOPE)
  endif()
endfunction()

# Whatever waits for the project waits for the check of what it built. It reads `all_targets` from its caller.
function(_linkproof_check_external project)
  set(command ${ARGN} "--external-project=${project}")
  _linkproof_early_script("${project}" script)
  list(JOIN command "]==] [==[" words)
  file(WRITE "${script}" "execute_process(COMMAND [==[${words}]==] --early RESULT_VARIABLE status)\n"
       "if(NOT status EQUAL 0)\n"
       "  message(FATAL_ERROR [==[LinkProof: ${project} is not built; see above.]==])\nendif()\n")

  set(name linkproof_external_${project})
  _linkproof_completion_file("${project}" complete)
  _linkproof_is_excluded("${project}" excluded)
  _linkproof_add_check_target(${name} EXCLUDED "${excluded}" COMMAND ${command} AFTER "${project}"
                              DEPENDS "${complete}" "${CMAKE_BINARY_DIR}/CMakeFiles/LinkProof/project.facts")
  get_directory_property(imported IMPORTED_TARGETS)
  foreach(target IN LISTS all_targets imported)
    get_property(needs TARGET "${target}" PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    if(project IN_LIST needs)
      add_dependencies("${target}" ${name})
    endif()
  endforeach()
endfunction()

# Checks what the projects that follow have installed, together. The options are in the caller's arg_<KEYWORD>.
function(_linkproof_check_installed name)
  _linkproof_command(check command)
  _linkproof_check_arguments(arguments files)
  foreach(project IN LISTS ARGN)
    _linkproof_completion_file("${project}" complete)
    list(APPEND files "${complete}")
    list(APPEND arguments "--installed-by=${project}")
  endforeach()
  _linkproof_is_excluded("${ARGV1}" excluded)
  _linkproof_add_check_target(${name} EXCLUDED "${excluded}" COMMAND ${command} ${arguments} AFTER ${ARGN}
                              DEPENDS ${files})
endfunction()
