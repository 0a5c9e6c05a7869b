# Runs in a project's install script, and checks what that has installed.

cmake_policy(PUSH)
cmake_policy(VERSION 3.22...4.0)

# Under the old policy CMP0082 the rules of subdirectories come after all of the top directory's. The last thing
# that its script does in any case is to name the manifest.
function(_linkproof_check_at_end verifier directory configs)
  set(config "")
  string(TOUPPER "${CMAKE_INSTALL_CONFIG_NAME}" wanted)
  foreach(candidate IN LISTS configs)
    string(TOUPPER "${candidate}" upper)
    if(config STREQUAL "" OR upper STREQUAL wanted)
      set(config "${candidate}")
    endif()
  endforeach()
  foreach(name verifier directory config)
    set_property(GLOBAL PROPERTY _linkproof_install_${name} "${${name}}")
  endforeach()
  if(CMAKE_INSTALL_LOCAL_ONLY)
    message(STATUS "LinkProof: the installed files are not checked, because each directory is installed by itself")
  elseif(NOT DEFINED ENV{_LINKPROOF_INSTALL_TEST})
    variable_watch(CMAKE_INSTALL_MANIFEST _linkproof_on_manifest)
  endif()
endfunction()

function(_linkproof_on_manifest variable access)
  foreach(name verifier directory config)
    get_property(${name} GLOBAL PROPERTY _linkproof_install_${name})
  endforeach()
  if(NOT access MATCHES "MODIFIED" OR NOT verifier OR NOT CMAKE_INSTALL_MANIFEST_FILES)
    return()
  endif()
  set_property(GLOBAL PROPERTY _linkproof_install_verifier "")
  message(STATUS "Verifying the installed files")

  # Several installs of one build may run at once.
  set(text "prefix\t${CMAKE_INSTALL_PREFIX}\ncomponent\t${CMAKE_INSTALL_COMPONENT}\ndestdir\t$ENV{DESTDIR}\n")
  string(SHA1 unique "${text}${config}")
  set(list "${directory}/${unique}.installed")
  string(REPLACE ";" "\nfile\t" files "${CMAKE_INSTALL_MANIFEST_FILES}")
  file(WRITE "${list}" "${text}file\t${files}\n")
  execute_process(COMMAND "${verifier}" cmake-step "${directory}/requests" installed "config-${config}" "${list}"
                  RESULT_VARIABLE status)
  file(REMOVE "${list}")
  if(NOT status EQUAL 0)
    # The script must go on to write the manifest, by which the files can be removed again.
    message(SEND_ERROR "LinkProof: the files were installed, but they have errors; see above. "
                       "To make them warnings, configure with -DLINKPROOF_MODE=warn.")
  endif()
endfunction()

cmake_policy(POP)
