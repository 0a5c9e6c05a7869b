# The link asks for a linker that this machine does not have.
obj main.o 'int main(void) { return 0; }'
fails_to_link clang-19 main.o -fuse-ld=wild
links clang-19 main.o
