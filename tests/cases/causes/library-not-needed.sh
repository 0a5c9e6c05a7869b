# A link names a library that is not installed, and uses nothing of it.
obj main.o 'int main(void) { return 0; }'
fails_to_link gcc main.o -lsocket
links gcc main.o

# Here the link does need it.
obj main.o 'int socket_open(void); int main(void) { return socket_open(); }'
says error '[library-not-installed]' linkproof link -- gcc main.o -lsocket
