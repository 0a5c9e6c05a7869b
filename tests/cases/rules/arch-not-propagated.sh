# A subdirectory sets its own architecture.
put main.c 'int area(void); int main(void) { return area(); }'
put geo/geo.c 'int area(void) { return 0; }'
put geo/CMakeLists.txt 'set(CMAKE_OSX_ARCHITECTURES x86_64)
add_library(geo STATIC geo.c)'
project C 'add_subdirectory(geo)
add_executable(app main.c)
target_link_libraries(app PRIVATE geo)
verify_arch_propagation()'
finds error build_for_mac

sed -i 1d geo/CMakeLists.txt
passes build_for_mac
