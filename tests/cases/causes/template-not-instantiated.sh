# A source file instantiates its template for int only.
put geo.cpp 'template <class T> T twice(T x) { return 2 * x; } template int twice(int);'
put main.cpp 'template <class T> T twice(T); int main() { return twice(0.0); }'
g++ -c main.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so
fails_to_link g++ main.o ./libgeo.so

echo 'template double twice(double);' >>geo.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so
links g++ main.o ./libgeo.so
