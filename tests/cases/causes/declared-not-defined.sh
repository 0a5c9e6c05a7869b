# A header declares a method that its source file never defines.
put box.h 'struct Box { int get(); int put(); };'
put box.cpp '#include "box.h"
int Box::put() { return 0; }'
put main.cpp '#include "box.h"
int main() { return Box().get(); }'
g++ -c main.cpp box.cpp
fails_to_link g++ main.o box.o

echo 'int Box::get() { return 0; }' >>box.cpp
g++ -c box.cpp
links g++ main.o box.o
