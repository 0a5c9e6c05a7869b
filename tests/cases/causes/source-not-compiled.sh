# A source file is in the project's directory, and in no target.
put main.c 'int area(void); int main(void) { return area(); }'
put geo.c 'int area(void) { return 0; }'
project C 'add_executable(app main.c)
verify_arch_and_symbols(app)'
finds error build

echo 'target_sources(app PRIVATE geo.c)' >>CMakeLists.txt
passes build
out/app
