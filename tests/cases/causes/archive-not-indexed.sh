# A static library has no index.
put main.c 'int area(void); int main(void) { return area(); }'
put geo.c 'int area(void) { return 0; }'
gcc -c main.c geo.c
ar rcS libgeo.a geo.o
fails_to_link gcc main.o libgeo.a

ranlib libgeo.a
links gcc main.o libgeo.a
