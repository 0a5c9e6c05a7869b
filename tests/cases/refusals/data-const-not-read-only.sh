# As an old linker would, this clears the read-only flag of __DATA_CONST.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
library
passes linkproof check libgeo.dylib

edit __DATA_CONST 60 '\0'
finds 1 linkproof check libgeo.dylib
