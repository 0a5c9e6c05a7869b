# GCC is given an LTO object of Clang's.
put main.c 'int main(void) { return 0; }'
clang-19 -flto -c main.c
fails_to_link gcc main.o

clang-19 -c main.c
links gcc main.o
