# A plugin calls a function of the program that opens it.
put plugin.c 'int api(void); int run(void) { return api(); }'
put main.c '#include <dlfcn.h>
int api(void) { return 0; }
int main(void) { return !dlopen("out/libplugin.so", RTLD_NOW); }'
project C 'add_library(plugin MODULE plugin.c)
add_executable(app main.c)
verify_arch_and_symbols(plugin HOST app)'
finds error build

echo 'set_target_properties(app PROPERTIES ENABLE_EXPORTS ON)' >>CMakeLists.txt
passes build
out/app
