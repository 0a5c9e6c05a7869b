# The header of a universal file lists its first architecture twice.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
ARCH='x86_64 arm64' dylib libgeo.dylib 'int d;'
passes linkproof check libgeo.dylib

dd if=libgeo.dylib of=libgeo.dylib bs=1 skip=8 seek=28 count=20 conv=notrunc status=none
finds 1 linkproof check libgeo.dylib
