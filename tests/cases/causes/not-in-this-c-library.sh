# Code for glibc is linked with musl.
put main.c 'int backtrace(void**, int);
int main(void) { return backtrace(0, 0); }'
musl-gcc -c main.c
fails_to_link musl-gcc main.o

put main.c 'int main(void) { return 0; }'
musl-gcc -c main.c
links musl-gcc main.o
