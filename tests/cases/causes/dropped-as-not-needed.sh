# A shared library comes before the object that uses it.
put main.c 'int area(void); int main(void) { return area(); }'
gcc -c main.c
lib libgeo.so 'int area(void) { return 0; }'
fails_to_link gcc -Wl,--as-needed,-rpath,. -L. -lgeo main.o
links gcc -Wl,--as-needed,-rpath,. -L. main.o -lgeo
