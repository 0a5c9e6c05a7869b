# The arm64 slice of a universal file starts on a 4 KB boundary.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
dylib arm.dylib 'int d;'
llvm-lipo-19 -create arm.dylib -output libgeo.dylib
passes linkproof check libgeo.dylib

llvm-lipo-19 -create arm.dylib -segalign arm64 1000 -output libgeo.dylib
finds 1 linkproof check libgeo.dylib
