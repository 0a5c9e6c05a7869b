# A reproducible build leaves out the UUID.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
library
passes linkproof check libgeo.dylib

library -Wl,-no_uuid
finds 1 linkproof check libgeo.dylib
