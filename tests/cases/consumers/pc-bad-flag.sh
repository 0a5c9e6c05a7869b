# The .pc file has a flag that the compiler does not know.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
archive nav "$CALLS_NOTHING"
pc nav 'Libs: -L@lib@ -lnav --no-such-flag'
says error no-such-flag pc_user
CC=gcc finds 1 linkproof consumers prefix

pc nav 'Libs: -L@lib@ -lnav'
passes linkproof consumers prefix
