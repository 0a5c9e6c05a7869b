# A library is built again without its version script.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
put map 'V1 { v; };'
lib libv.so 'int v;' -nostdlib -Wl,--version-script=map
module 'extern int v; int* p = &v;' libv.so -Wl,-rpath,\$ORIGIN
loads geo.so
passes linkproof check geo.so

lib libv.so 'int v;' -nostdlib
finds 1 linkproof check geo.so
