# A project links a package by its name, and never looks for it.
put main.c '#include <zlib.h>
int main(void) { return !zlibVersion(); }'
project C 'add_executable(app main.c)
target_link_libraries(app PRIVATE ZLIB)
verify_arch_and_symbols(app)'
finds error build

sed -i -e 's/ZLIB/ZLIB::ZLIB/' -e '3a find_package(ZLIB REQUIRED)' CMakeLists.txt
passes build
out/app
