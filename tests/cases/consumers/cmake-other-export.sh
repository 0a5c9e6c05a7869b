# The exported target links one from a second export, which the config file does not include.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
put src/nav.c "$CALLS_NOTHING"
code='add_library(core INTERFACE)
target_link_libraries(nav PUBLIC core)
install(TARGETS core EXPORT coreTargets)
install(EXPORT coreTargets NAMESPACE nav:: DESTINATION lib/cmake/nav)'
exports nav "$code"
says error nav::core cmake_user
finds 1 linkproof consumers prefix

exports nav "$code" "include(\"\${CMAKE_CURRENT_LIST_DIR}/coreTargets.cmake\")"
attempt 0 cmake_user
passes linkproof consumers prefix
