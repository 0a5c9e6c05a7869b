# Only the compiler is given --coverage.
put main.c 'int main(void) { return 0; }'
gcc -c --coverage main.c
fails_to_link gcc main.o
links gcc main.o --coverage
