# A static data member is declared in its class, and never defined.
put geo.cpp 'struct Cache { static int size; };'
put main.cpp 'struct Cache { static int size; }; int main() { return Cache::size; }'
g++ -c main.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so
fails_to_link g++ main.o ./libgeo.so

echo 'int Cache::size;' >>geo.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so
links g++ main.o ./libgeo.so
