# A static link names a library that exists only as a shared one.
obj main.o 'int area(void); int main(void) { return area(); }'
lib lib/libgeo.so 'int area(void) { return 0; }'
fails_to_link gcc -static main.o -Llib -lgeo -Wl,-rpath,lib
links gcc main.o -Llib -lgeo -Wl,-rpath,lib
