# The headers are those of version 9, and the library is version 10.
put geo.cpp 'namespace geo { inline namespace v10 { int area() { return 0; } } }'
put main.cpp 'namespace geo { inline namespace v9 { int area(); } } int main() { return geo::area(); }'
g++ -c main.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so
fails_to_link g++ main.o ./libgeo.so

sed -i s/v9/v10/ main.cpp
g++ -c main.cpp
links g++ main.o ./libgeo.so
