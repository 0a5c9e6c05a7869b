# Two C files each define a variable of one name.
put log.c 'int verbose;'
put main.c 'int verbose = 0;
int main(void) { return verbose; }'
gcc -c main.c log.c
fails_to_link gcc main.o log.o

put log.c 'extern int verbose;'
gcc -c log.c
links gcc main.o log.o
