# Another file calls a static function.
put main.c 'int area(void); int main(void) { return area(); }'
put geo.c 'static int area(void) { return 0; }'
gcc -c main.c geo.c
fails_to_link gcc main.o geo.o

sed -i 's/static //' geo.c
gcc -c geo.c
links gcc main.o geo.o
