# An old copy of a library comes first on the search path.
put main.c 'int area(void); int main(void) { return area(); }'
gcc -c main.c
lib old/libgeo.so 'int length(void) { return 0; }'
lib new/libgeo.so 'int area(void) { return 0; }'
fails_to_link gcc main.o -Lold -Lnew -lgeo -Wl,-rpath,new
links gcc main.o new/libgeo.so -Wl,-rpath,new
