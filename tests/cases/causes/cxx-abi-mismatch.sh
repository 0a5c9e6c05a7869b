# The program and its library use libstdc++'s two different std::string types.
put geo.cpp '#include <string>
int size(std::string text) { return text.size(); }'
put main.cpp '#include <string>
int size(std::string); int main() { return size(""); }'
g++ -c main.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so -D_GLIBCXX_USE_CXX11_ABI=0
fails_to_link g++ main.o ./libgeo.so

g++ -c main.cpp -D_GLIBCXX_USE_CXX11_ABI=0
links g++ main.o ./libgeo.so
