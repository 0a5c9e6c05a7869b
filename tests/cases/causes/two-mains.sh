# A demo is among the sources of a program.
put main.c 'int main(void) { return 0; }'
put demo.c 'int main(void) { return 1; }'
gcc -c main.c demo.c
fails_to_link gcc main.o demo.o
links gcc main.o
