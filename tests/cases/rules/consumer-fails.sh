# A static library uses zlib, and its .pc file does not say so.
obj geo.o 'const char* zlibVersion(void); int area(void) { return !zlibVersion(); }'
put prefix/lib/pkgconfig/geo.pc "Name: geo
Description: geo
Version: 1
Libs: -L\${pcfiledir}/.. -lgeo"
ar rc prefix/lib/libgeo.a geo.o
finds 1 linkproof consumers prefix

sed -i 's/-lgeo/-lgeo -lz/' prefix/lib/pkgconfig/geo.pc
passes linkproof consumers prefix
