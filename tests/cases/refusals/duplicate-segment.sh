# __DATA_CONST is renamed to __DATA, which exists already.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
library
passes linkproof check libgeo.dylib

edit __DATA_CONST 6 '\0'
finds 1 linkproof check libgeo.dylib
