# The .pc file has the wrong directory, or the wrong name, for its own library.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
archive nav "$CALLS_NOTHING"
pc nav 'Libs: -L@lib@64 -lnav'
says error 'cannot find -lnav' pc_user
finds 1 linkproof consumers prefix
pc nav 'Libs: -L@lib@ -lnavigation'
finds 1 linkproof consumers prefix
pc nav 'Libs: -L@lib@ -lnav'
pc_user
passes linkproof consumers prefix

# A system library of the same name does not hide the fault.
mv prefix/lib/libnav.a prefix/lib/libz.a
pc nav 'Libs: -lz'
finds 1 linkproof consumers prefix
