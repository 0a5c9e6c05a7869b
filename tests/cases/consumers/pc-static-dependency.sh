# A static library calls zlib, and its .pc file does not say so.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
archive nav "$CALLS_ZLIB"
pc nav 'Libs: -L@lib@ -lnav'
says error zlibVersion pc_user --static
finds 1 linkproof consumers prefix
says 1 'Libs.private: -lz' linkproof consumers prefix/lib/pkgconfig/nav.pc
says 0 'warning[consumer-fails]' linkproof consumers prefix --warn-only
passes linkproof consumers prefix --ignore consumer-fails:nav.pc
finding linkproof consumers prefix --format json | jq -c '.findings[] | {rule, symbol, cause}'

pc nav 'Libs: -L@lib@ -lnav' 'Libs.private: -lz'
pc_user --static
passes linkproof consumers prefix
pc nav 'Libs: -L@lib@ -lnav' 'Requires.private: zlib'
passes linkproof consumers prefix
