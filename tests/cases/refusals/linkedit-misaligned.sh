# llvm-strip moves the string table.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
dylib libgeo.dylib 'int puts(const char*); void* f(void) { return puts; }' -g -Wl,-platform_version,macos,27.0,27.0
passes linkproof check libgeo.dylib

llvm-strip-19 -S libgeo.dylib
finds 1 linkproof check libgeo.dylib
