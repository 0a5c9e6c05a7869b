# No library defines a function, so it may be one that the program must define.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
archive nav 'int nav_on_error(void); int nav(void) { return nav_on_error(); }'
pc nav 'Libs: -L@lib@ -lnav'
finds 0 linkproof consumers prefix
attempt 1 linkproof consumers prefix --strict
passes linkproof consumers prefix --allow-undefined 'nav_on_*'

# No library leaves one of its gflags flags to the program.
X=c++ archive nav 'namespace fLI { extern int FLAGS_port; } int nav() { return fLI::FLAGS_port; }'
finds 1 linkproof consumers prefix
