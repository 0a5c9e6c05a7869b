# A prebuilt library calls a helper that glibc no longer offers to new links.
put main.c 'int area(void); int main(void) { return area(); }'
gcc -c main.c
obj geo.o 'double __exp_finite(double), zero; int area(void) { return __exp_finite(zero) - 1; }'
ar rc libgeo.a geo.o
fails_to_link gcc main.o libgeo.a -lm

obj geo.o 'double exp(double), zero; int area(void) { return exp(zero) - 1; }'
ar rc libgeo.a geo.o
links gcc main.o libgeo.a -lm
