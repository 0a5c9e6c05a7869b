# Code with RTTI derives from a class of a library without it.
put geo.cpp 'struct Shape { virtual ~Shape(); }; Shape::~Shape() {}'
put main.cpp 'struct Shape { virtual ~Shape(); }; struct Box : Shape {}; int main() { Box box; }'
g++ -c main.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so -fno-rtti
fails_to_link g++ main.o ./libgeo.so

g++ -c main.cpp -fno-rtti
links g++ main.o ./libgeo.so
