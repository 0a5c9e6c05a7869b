# A program calls a function of another target, and does not link that target.
put geo.c 'int area(void) { return 0; }'
put main.c 'int area(void); int main(void) { return area(); }'
project C 'add_library(geo STATIC geo.c)
add_executable(app main.c)
verify_arch_and_symbols(app)'
finds error build

echo 'target_link_libraries(app PRIVATE geo)' >>CMakeLists.txt
passes build
out/app
