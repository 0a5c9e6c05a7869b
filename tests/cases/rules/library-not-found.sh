# shellcheck shell=bash
# A program's library is in a directory that the loader does not search.
lib lib/libgeo.so 'int area(void) { return 0; }'
exe bin/app 'int area(void); int main(void) { return area(); }' lib/libgeo.so
says 127 'libgeo.so: cannot open' bin/app
finds 1 linkproof check bin lib

exe bin/app 'int area(void); int main(void) { return area(); }' lib/libgeo.so -Wl,-rpath,\$ORIGIN/../lib
bin/app
passes linkproof check bin lib
