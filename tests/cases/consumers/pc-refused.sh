# pkg-config refuses a file that lacks the required fields, or that asks for another version of its sibling.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
archive nav "$CALLS_NOTHING"
put prefix/lib/pkgconfig/nav.pc 'Libs: -lnav'
says error nav pc_user
finds 1 linkproof consumers prefix

pc core
pc nav 'Libs: -L@lib@ -lnav' 'Requires: core >= 2'
says error core pc_user
finds 1 linkproof consumers prefix

pc nav 'Libs: -L@lib@ -lnav' 'Requires: core >= 1'
pc_user
passes linkproof consumers prefix
