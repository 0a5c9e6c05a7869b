# A subproject forces a newer deployment target into the cache. The second run of CMake must see that too.
put main.c 'int main(void) { return 0; }'
put vendor/CMakeLists.txt 'set(CMAKE_OSX_DEPLOYMENT_TARGET 13.0 CACHE STRING "" FORCE)'
project C 'add_subdirectory(vendor)
add_executable(app main.c)
verify_arch_and_symbols(app)'
finds error build_for_mac
says error 'raises the deployment target to 13.0' build
passes build -DCMAKE_OSX_DEPLOYMENT_TARGET=13.0

sed -i s/13.0/10.15/ vendor/CMakeLists.txt
passes build_for_mac
