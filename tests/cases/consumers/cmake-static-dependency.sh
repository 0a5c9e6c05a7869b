# A static library calls zlib, and its exported target does not link it.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
put src/nav.c "$CALLS_ZLIB"
exports nav ''
says error zlibVersion cmake_user
finds 1 linkproof consumers prefix

exports nav 'target_link_libraries(nav PRIVATE z)'
attempt 0 cmake_user
passes linkproof consumers prefix/lib/cmake/nav
