# Only the file with a version in its name is installed.
obj main.o 'int area(void); int main(void) { return area(); }'
lib lib/libgeo.so.1 'int area(void) { return 0; }'
fails_to_link gcc main.o -Llib -lgeo -Wl,-rpath,lib
links gcc main.o -Llib -l:libgeo.so.1 -Wl,-rpath,lib

# One for another CPU would not do.
bare aarch64-linux-gnu lib/libgeo.so.1 'int area(void) { return 0; }'
says error '[library-not-installed]' linkproof link -- gcc main.o -Llib -lgeo
