# A static library comes before the object that uses it.
put main.c 'int area(void); int main(void) { return area(); }'
put geo.c 'int area(void) { return 0; }'
gcc -c main.c geo.c
ar rc libgeo.a geo.o
fails_to_link gcc -L. -lgeo main.o
links gcc -L. main.o -lgeo
