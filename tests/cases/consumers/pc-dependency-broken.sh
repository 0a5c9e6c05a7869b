# `route` needs `nav`, whose own .pc file is wrong. The fault is reported for the file that has it.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
archive nav "$CALLS_ZLIB"
archive route 'int nav(void); int route(void) { return nav(); }'
pc nav 'Libs: -L@lib@ -lnav'
pc route 'Libs: -L@lib@ -lroute' 'Requires.private: nav'
finds 1 linkproof consumers prefix
finds 0 linkproof consumers prefix/lib/pkgconfig/route.pc

# A file that lists the library itself must list that library's dependencies too.
pc route 'Libs: -L@lib@ -lroute' 'Libs.private: -lnav'
finds 1 linkproof consumers prefix/lib/pkgconfig/route.pc
pc route 'Libs: -L@lib@ -lroute' 'Libs.private: -lnav -lz'
passes linkproof consumers prefix/lib/pkgconfig/route.pc
