# An archive has only the compiler's own code, so its symbols cannot be read.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
pc nav 'Libs: -L@lib@ -lnav'
archive nav "$CALLS_ZLIB" -flto
finds 0 linkproof consumers prefix

archive nav "$CALLS_ZLIB" -flto -ffat-lto-objects
says 1 'Libs.private: -lz' linkproof consumers prefix
