# Two static libraries need each other, so moving either one does not help.
obj main.o 'int start(void); int main(void) { return start(); }'
obj start.o 'int middle(void); int start(void) { return middle(); }'
obj middle.o 'int finish(void); int middle(void) { return finish(); }'
obj finish.o 'int finish(void) { return 0; }'
ar rc liba.a start.o finish.o
ar rc libb.a middle.o
fails_to_link gcc main.o -L. -la -lb
links gcc main.o -L. -la -lb -la
