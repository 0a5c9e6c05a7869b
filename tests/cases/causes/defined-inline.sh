# A C header has an inline function, and the build does not optimise.
put geo.h 'inline int area(void) { return 0; }'
put main.c '#include "geo.h"
int main(void) { return area(); }'
gcc -c main.c
fails_to_link gcc main.o

sed -i 's/inline/static inline/' geo.h
gcc -c main.c
links gcc main.o
