# The directory of a library is never added.
put main.c 'int area(void); int main(void) { return area(); }'
put geo/geo.c 'int area(void) { return 0; }'
put geo/CMakeLists.txt 'add_library(geo STATIC geo.c)'
project C 'add_executable(app main.c)
target_link_libraries(app PRIVATE geo)
verify_arch_and_symbols(app)'
finds error build

echo 'add_subdirectory(geo)' >>CMakeLists.txt
passes build
out/app
