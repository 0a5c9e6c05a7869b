# A C++ project lists a C source.
put geo.c 'int area(void) { return 0; }'
put main.cpp 'extern "C" int area(); int main() { return area(); }'
project CXX 'add_executable(app main.cpp geo.c)
verify_arch_and_symbols(app)'
finds error build

sed -i 's/Demo CXX/Demo C CXX/' CMakeLists.txt
passes build
out/app
