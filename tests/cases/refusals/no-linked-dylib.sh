# A library links nothing, not even libSystem.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
library
passes linkproof check libgeo.dylib

ARCH=x86_64 dylib libgeo.dylib 'int d;' -nostdlib -Wl,-platform_version,macos,27.0,27.0
finds 1 linkproof check libgeo.dylib
