# C calls a procedure by its name in the Fortran source.
put main.c 'int area(void); int main(void) { return area(); }'
gcc -c main.c
obj geo.o 'int area_(void) { return 0; }'
fails_to_link gcc main.o geo.o

sed -i s/area/area_/g main.c
gcc -c main.c
links gcc main.o geo.o
