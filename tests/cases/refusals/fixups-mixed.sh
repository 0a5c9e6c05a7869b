# LC_DYSYMTAB is given a local relocation, in a file that has chained fixups.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
library
passes linkproof check libgeo.dylib

edit '\x0b\0\0\0P\0\0\0' 76 '\1'
finds 1 linkproof check libgeo.dylib
