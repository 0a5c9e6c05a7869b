# The package refers to an include directory, and then to a library, that is not installed.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
put src/nav.c "$CALLS_NOTHING"
exports nav 'target_include_directories(nav INTERFACE $<INSTALL_INTERFACE:include>)'
says error 'non-existent path' cmake_user
finds 1 linkproof consumers prefix
mkdir prefix/include
passes linkproof consumers prefix

rm prefix/lib/libnav.a
says error 'references the file' cmake_user
finds 1 linkproof consumers prefix
