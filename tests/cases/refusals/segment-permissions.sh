# The code segment is made writable.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
library
passes linkproof check libgeo.dylib

library -Wl,-segprot,__TEXT,rwx,rwx
finds 1 linkproof check libgeo.dylib
