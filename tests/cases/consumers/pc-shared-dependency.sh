# A shared library calls zlib, and neither links it nor lists it.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
lib prefix/lib/libnav.so "$CALLS_ZLIB"
pc nav 'Libs: -L@lib@ -lnav'
says error zlibVersion pc_user
finds 1 linkproof consumers prefix

pc nav 'Libs: -L@lib@ -lnav -lz'
pc_user
passes linkproof consumers prefix
