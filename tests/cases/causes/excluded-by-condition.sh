# The definition is behind a macro that the build does not set.
put main.c 'int area(void); int main(void) { return area(); }'
put geo.c '#ifdef WITH_AREA
int area(void) { return 0; }
#endif'
gcc -c main.c geo.c
fails_to_link gcc main.o geo.o

gcc -c geo.c -DWITH_AREA
links gcc main.o geo.o
