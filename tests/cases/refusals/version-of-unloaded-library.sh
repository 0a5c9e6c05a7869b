# patchelf removes a library, and leaves the need for its symbol versions.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
put map 'V1 { v; };'
lib libv.so 'int v;' -Wl,--version-script=map
module 'extern int v __attribute__((weak)); int* p = &v;' libv.so -Wl,-rpath,\$ORIGIN
loads geo.so
passes linkproof check geo.so

patchelf --remove-needed libv.so geo.so
finds 1 linkproof check geo.so
