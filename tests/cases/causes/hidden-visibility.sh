# A library is built with hidden symbols, and does not mark its public function.
put geo.cpp 'int area() { return 0; }'
put main.cpp 'int area(); int main() { return area(); }'
g++ -c main.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so -fvisibility=hidden
fails_to_link g++ main.o ./libgeo.so

sed -i '1i __attribute__((visibility("default"))) int area();' geo.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so -fvisibility=hidden
links g++ main.o ./libgeo.so
