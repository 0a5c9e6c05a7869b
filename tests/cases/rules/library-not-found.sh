# A program's library is in a directory that the loader does not search.
lib dist/lib/libgeo.so 'int area(void) { return 0; }'
exe dist/bin/app 'int area(void); int main(void) { return area(); }' dist/lib/libgeo.so
says 127 'libgeo.so: cannot open' dist/bin/app
finds 1 linkproof check dist

exe dist/bin/app 'int area(void); int main(void) { return area(); }' dist/lib/libgeo.so -Wl,-rpath,\$ORIGIN/../lib
dist/bin/app
passes linkproof check dist
