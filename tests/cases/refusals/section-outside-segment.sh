# A section is made larger than its segment.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
library
passes linkproof check libgeo.dylib

edit __got 42 '\x10'
finds 1 linkproof check libgeo.dylib
