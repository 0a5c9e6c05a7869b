# A method is defined without its class.
put box.h 'struct Box { int get(int); };'
put box.cpp '#include "box.h"
int get(int x) { return x; }'
put main.cpp '#include "box.h"
int main() { return Box().get(0); }'
g++ -c main.cpp box.cpp
fails_to_link g++ main.o box.o

sed -i 's/get/Box::get/' box.cpp
g++ -c box.cpp
links g++ main.o box.o
