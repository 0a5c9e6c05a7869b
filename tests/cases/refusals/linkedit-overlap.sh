# __LINKEDIT is made smaller than its tables.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
library
passes linkproof check libgeo.dylib

edit __LINKEDIT 40 '\x08\0'
finds 1 linkproof check libgeo.dylib
