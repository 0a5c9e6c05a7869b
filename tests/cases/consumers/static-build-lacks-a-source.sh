# The shared library has a source file that the static one lacks.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
source='int nav_route(void); int nav(void) { return nav_route(); }'
lib prefix/lib/libnav.so "$source int nav_route(void) { return 0; }"
archive nav "$source"
pc nav 'Libs: -L@lib@ -lnav'
says error nav_route gcc user/main.c prefix/lib/libnav.a
finds 1 linkproof consumers prefix

archive nav "$source int nav_route(void) { return 0; }"
passes linkproof consumers prefix
