# The library is built with libc++, and the program with libstdc++.
put geo.cpp '#include <string>
int size(std::string text) { return text.size(); }'
put main.cpp '#include <string>
int size(std::string); int main() { return size(""); }'
clang++-19 -stdlib=libc++ -shared -fPIC geo.cpp -o libgeo.so
clang++-19 -c main.cpp
fails_to_link clang++-19 main.o ./libgeo.so

clang++-19 -stdlib=libc++ -c main.cpp
links clang++-19 -stdlib=libc++ main.o ./libgeo.so
