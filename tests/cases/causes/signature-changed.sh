# The declaration has another parameter type than the definition.
put geo.cpp 'int area(long) { return 0; }'
put main.cpp 'int area(int); int main() { return area(2); }'
g++ -c main.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so
fails_to_link g++ main.o ./libgeo.so

sed -i 's/area(int)/area(long)/' main.cpp
g++ -c main.cpp
links g++ main.o ./libgeo.so
