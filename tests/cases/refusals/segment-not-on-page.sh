# The last segment is moved by 256 bytes in memory.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
library
passes linkproof check libgeo.dylib

edit __LINKEDIT 17 '\x41'
finds 1 linkproof check libgeo.dylib
