# The exported target gives its users a source file, which may define what the library needs.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
put src/nav.c 'int glue(void); int nav(void) { return glue(); }'
put src/glue.c 'int glue(void) { return 0; }'
exports nav 'target_sources(nav INTERFACE $<INSTALL_INTERFACE:share/glue.c>)
install(FILES glue.c DESTINATION share)'
attempt 0 cmake_user
finds 0 linkproof consumers prefix
