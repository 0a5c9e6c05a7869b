# The header says that it is a bundle, and it still has an install name.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
library
passes linkproof check libgeo.dylib

poke libgeo.dylib 12 '\x08'
finds 1 linkproof check libgeo.dylib
