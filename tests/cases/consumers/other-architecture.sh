# The library is for another architecture than the compiler builds for.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
CC=aarch64-linux-gnu-gcc archive nav 'double cos(double); double nav(double x) { return cos(x); }'
pc nav 'Libs: -L@lib@ -lnav'
finds 0 linkproof consumers prefix

export CC=aarch64-linux-gnu-gcc
says 1 'Libs.private: -lm' linkproof consumers prefix
pc nav 'Libs: -L@lib@ -lnav' 'Libs.private: -lm'
passes linkproof consumers prefix
