# One library calls a function. A second hides it, a third has other parameters, and a fourth has it.
export X=c++
lib libuser.so 'namespace geo { int area(int); } int use() { return geo::area(1); }' -nostdlib
lib libhidden.so 'namespace geo { int area(int) { return 0; } }' -nostdlib -fvisibility=hidden
lib libnear.so 'namespace geo { int area(long) { return 0; } }' -nostdlib
lib libgeo.so 'namespace geo { int area(int) { return 0; } }' -nostdlib
shows 0 linkproof why 'geo::area(int)' libuser.so libhidden.so libnear.so --ignore symbol-unresolved
shows 0 linkproof why 'geo::area(int)' libgeo.so
shows 2 linkproof why '"' libgeo.so
shows 2 linkproof why area libgeo.so --format json
