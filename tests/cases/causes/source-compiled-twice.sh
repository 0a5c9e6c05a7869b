# A program lists a source that its object library has too.
put main.c 'int area(void); int main(void) { return area(); }'
put geo.c 'int area(void) { return 0; }'
project C 'add_library(geo OBJECT geo.c)
add_executable(app main.c geo.c)
target_link_libraries(app PRIVATE geo)
verify_arch_and_symbols(app)'
finds error build

sed -i 's/main.c geo.c/main.c/' CMakeLists.txt
passes build
out/app

# A copy of the file is another source.
put copy/geo.c 'int area(void) { return 1; }'
echo 'target_sources(app PRIVATE copy/geo.c)' >>CMakeLists.txt
says error '[defined-in-two-sources]' build
