# The source file with main is not in the target.
put main.c 'int area(void); int main(void) { return area(); }'
put geo.c 'int area(void) { return 0; }'
project C 'add_executable(app geo.c)
verify_arch_and_symbols(app)'
finds error build

echo 'target_sources(app PRIVATE main.c)' >>CMakeLists.txt
passes build
out/app
