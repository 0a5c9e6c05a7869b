# Two sources include a header that defines a function.
put geo.h 'int area(void) { return 0; }'
put other.c '#include "geo.h"'
put main.c '#include "geo.h"
int main(void) { return area(); }'
gcc -c main.c other.c
fails_to_link gcc main.o other.o

sed -i 's/^/static inline /' geo.h
gcc -c main.c other.c
links gcc main.o other.o
