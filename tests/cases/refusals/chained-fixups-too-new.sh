# The minimum version of a file with chained fixups is lowered to 10.14, as vtool would.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
lower() { edit '2\0\0\0 \0\0\0\x01' 13 '\x0e\x0a'; }
VERSIONS=13.0,13.0 library -Wl,-no_fixup_chains
lower
passes linkproof check libgeo.dylib

VERSIONS=13.0,13.0 library -Wl,-fixup_chains
lower
finds 1 linkproof check libgeo.dylib
