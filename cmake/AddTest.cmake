# linkproof_add_test(NAME <name> TARGETS <target>... | PATHS <path>... | INSTALL_TREE [<options>])
#
# Adds a CTest test. Unlike a build, it also lists what could not be verified. INSTALL_TREE installs the
# project to a scratch directory and checks it there, where the build tree cannot help.
function(linkproof_add_test)
  _linkproof_parse_options(linkproof_add_test INSTALL_TREE NAME "TARGETS;PATHS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "linkproof_add_test: unknown argument '${arg_UNPARSED_ARGUMENTS}'")
  endif()
  set(subjects "")
  foreach(keyword TARGETS PATHS INSTALL_TREE)
    if(arg_${keyword})
      list(APPEND subjects ${keyword})
    endif()
  endforeach()
  if(NOT arg_NAME OR NOT subjects MATCHES "^[A-Z_]+$")
    message(FATAL_ERROR "linkproof_add_test: give NAME, and one of TARGETS, PATHS and INSTALL_TREE")
  endif()
  get_property(tests GLOBAL PROPERTY _linkproof_tests)
  list(LENGTH tests index)
  set_property(GLOBAL APPEND PROPERTY _linkproof_tests "${arg_NAME}")
  _linkproof_store_options(test_${index})
  _linkproof_absolute_paths(arg_PATHS)
  set_property(GLOBAL PROPERTY _linkproof_test_${index}_PATHS "${arg_PATHS}")
  set_property(GLOBAL PROPERTY _linkproof_test_${index}_TARGETS "${arg_TARGETS}")
  _linkproof_is_off(disabled)
  if(disabled)
    return()
  endif()

  # Hosts and targets may be declared later, so the test runs a script that is written at the end.
  add_test(NAME "${arg_NAME}"
           COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_BINARY_DIR}/CMakeFiles/LinkProof/test-${index}-$<CONFIG>.cmake")
  _linkproof_finish_later()
endfunction()

function(_linkproof_write_test index name)
  _linkproof_load_options(test_${index})
  get_property(paths GLOBAL PROPERTY _linkproof_test_${index}_PATHS)
  get_property(targets GLOBAL PROPERTY _linkproof_test_${index}_TARGETS)
  _linkproof_check_arguments(arguments host_targets)
  set(directory "${CMAKE_BINARY_DIR}/CMakeFiles/LinkProof")
  set(script "")
  if(targets)
    foreach(target IN LISTS targets)
      _linkproof_require_target(linkproof_add_test "${target}")
      list(APPEND paths "$<TARGET_FILE:${target}>")
    endforeach()
    list(APPEND arguments --build "${directory}" "--config=config-$<CONFIG>")
  else()
    _linkproof_shipping_arguments(arguments)
  endif()
  if(NOT paths)
    set(paths "${directory}/install-${index}")
    list(APPEND arguments --destdir "${paths}" --without "${CMAKE_BINARY_DIR}")
    string(APPEND script
           "file(REMOVE_RECURSE [==[${paths}]==])\n"
           "file(MAKE_DIRECTORY [==[${paths}]==])\n"
           "set(ENV{DESTDIR} [==[${paths}]==])\n"
           # The manifest records the user's own install, for uninstalling.
           "set(manifest [==[${CMAKE_BINARY_DIR}/install_manifest.txt]==])\n"
           "file(LOCK [==[${directory}/install.lock]==])\n"
           "file(RENAME \"\${manifest}\" \"\${manifest}.kept\" RESULT unused)\n"
           "execute_process(COMMAND [==[${CMAKE_COMMAND}]==] --install [==[${CMAKE_BINARY_DIR}]==]\n"
           "  $<$<NOT:$<CONFIG:>>:--config $<CONFIG>> OUTPUT_QUIET RESULT_VARIABLE status)\n"
           "file(REMOVE \"\${manifest}\")\n"
           "file(RENAME \"\${manifest}.kept\" \"\${manifest}\" RESULT unused)\n"
           "if(NOT status EQUAL 0)\n  message(FATAL_ERROR \"the install failed\")\nendif()\n")
  endif()
  _linkproof_executable(linkproof)
  list(JOIN arguments "]==] [==[" arguments)
  list(JOIN paths "]==] [==[" paths)
  if(arguments)
    set(arguments "[==[${arguments}]==]")
  endif()
  string(APPEND script
         "execute_process(COMMAND [==[${linkproof}]==] check ${arguments} [==[${paths}]==] RESULT_VARIABLE status)\n"
         "if(NOT status EQUAL 0)\n  message(FATAL_ERROR [==[${name} failed]==])\nendif()\n")
  file(GENERATE OUTPUT "${directory}/test-${index}-$<CONFIG>.cmake" CONTENT "${script}")
endfunction()

# What is shipped is judged without the build's directories, but for the build's target.
function(_linkproof_shipping_arguments list)
  set(arguments "${${list}}")
  _linkproof_asked_architectures(asked)
  if(NOT arg_ARCHITECTURES AND asked AND NOT asked MATCHES "[$]|overwritten")
    list(JOIN asked "," asked)
    list(APPEND arguments "--arch=${asked}")
  endif()
  if(APPLE AND CMAKE_OSX_DEPLOYMENT_TARGET)
    list(APPEND arguments "--min-os=${CMAKE_OSX_DEPLOYMENT_TARGET}")
  endif()
  _linkproof_sysroot(sysroot)
  if(IS_DIRECTORY "${sysroot}")
    list(APPEND arguments --sysroot "${sysroot}")
  endif()
  set(${list} "${arguments}" PARENT_SCOPE)
endfunction()
