# An object for a program goes into a shared library.
put geo.c 'int scale; int area(void) { return scale; }'
gcc -c geo.c
fails_to_link gcc -shared geo.o -o libgeo.so

gcc -c -fPIC geo.c
passes linkproof link -- gcc -shared geo.o -o libgeo.so
loads libgeo.so
