# A virtual destructor is declared, and never defined.
put geo.cpp 'struct Shape { virtual ~Shape(); };'
put main.cpp 'struct Shape { virtual ~Shape(); }; int main() { return !new Shape; }'
g++ -c main.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so
fails_to_link g++ main.o ./libgeo.so

echo 'Shape::~Shape() {}' >>geo.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so
links g++ main.o ./libgeo.so
