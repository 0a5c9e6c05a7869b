# A static library goes into a shared one.
put geo.c 'int scale; int area(void) { return scale; }'
put api.c 'int area(void); int api(void) { return area(); }'
project C 'add_library(geo STATIC geo.c)
add_library(api SHARED api.c)
target_link_libraries(api PRIVATE geo)
verify_arch_and_symbols(api)'
finds error build

echo 'set_target_properties(geo PROPERTIES POSITION_INDEPENDENT_CODE ON)' >>CMakeLists.txt
passes build
loads out/libapi.so
