# A link for Linux has an option of Apple's linker.
obj main.o 'int main(void) { return 0; }'
fails_to_link gcc main.o -Wl,-dead_strip
links gcc main.o -Wl,--gc-sections

# No linker has this one.
says error 'the cause of the failed link of a.out was not found' linkproof link -- gcc main.o -Wl,--dead-strip-all
