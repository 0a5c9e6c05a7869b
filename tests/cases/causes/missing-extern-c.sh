# C++ code declares a C function as a C++ one.
put geo.cpp 'extern "C" int area() { return 0; }'
put main.cpp 'int area(); int main() { return area(); }'
g++ -c main.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so
fails_to_link g++ main.o ./libgeo.so

sed -i 's/^/extern "C" /' main.cpp
g++ -c main.cpp
links g++ main.o ./libgeo.so
