# The code segment is made to overlap the next one.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
library
passes linkproof check libgeo.dylib

edit __TEXT 26 '\x10'
finds 1 linkproof check libgeo.dylib
