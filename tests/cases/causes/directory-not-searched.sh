# A library is in a directory of the project that the linker does not search.
obj main.o 'int area(void); int main(void) { return area(); }'
obj vendor/geo.o 'int area(void) { return 0; }'
ar rc vendor/libgeo.a vendor/geo.o
fails_to_link gcc main.o -lgeo
links gcc main.o -lgeo -Lvendor
