# The name of a target is mistyped.
put main.c 'int area(void); int main(void) { return area(); }'
put geo.c 'int area(void) { return 0; }'
project C 'add_library(geometry STATIC EXCLUDE_FROM_ALL geo.c)
add_executable(app main.c)
target_link_libraries(app PRIVATE goemetry)
verify_arch_and_symbols(app)'
finds error build

sed -i s/goemetry/geometry/ CMakeLists.txt
passes build
out/app
