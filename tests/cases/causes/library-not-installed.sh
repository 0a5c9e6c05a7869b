# A link needs a library that is nowhere on this machine.
obj main.o 'int area(void); int main(void) { return area(); }'
fails_to_link gcc main.o -lgeometry

lib lib/libgeometry.so 'int area(void) { return 0; }'
links gcc main.o -lgeometry -Llib -Wl,-rpath,lib
