# Run with -P: installs the project in BINARY_DIR to a scratch directory, and checks it there.
set(directory "${BINARY_DIR}/CMakeFiles/LinkProof")
set(ENV{DESTDIR} "${directory}/install-${CALL}")
file(REMOVE_RECURSE "$ENV{DESTDIR}")
file(MAKE_DIRECTORY "$ENV{DESTDIR}")
set(ENV{_LINKPROOF_INSTALL_TEST} 1) # the test's own check takes the place of the install's
set(config_arguments "")
if(CONFIG)
  set(config_arguments --config "${CONFIG}")
endif()

# The manifest records the user's own install, for uninstalling.
set(manifest "${BINARY_DIR}/install_manifest.txt")
file(LOCK "${directory}/install.lock")
file(RENAME "${manifest}" "${manifest}.kept" RESULT unused)
execute_process(COMMAND "${CMAKE_COMMAND}" --install "${BINARY_DIR}" ${config_arguments}
                OUTPUT_QUIET RESULT_VARIABLE status)
file(REMOVE "${manifest}")
file(RENAME "${manifest}.kept" "${manifest}" RESULT unused)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "LinkProof could not check the installed files, because cmake --install failed.")
endif()

execute_process(COMMAND "${VERIFIER}" cmake-step "${directory}/requests" test "config-${CONFIG}" ${CALL}
                RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "LinkProof found errors in the installed files; see above.")
endif()
