# A static link is given the path of a shared library.
obj main.o 'int area(void); int main(void) { return area(); }'
lib libgeo.so 'int area(void) { return 0; }'
fails_to_link gcc -static main.o ./libgeo.so -Wl,-rpath,.
links gcc main.o ./libgeo.so -Wl,-rpath,.
