# The only main in the directory is that of another program, so no file is suggested.
put geo.c 'int area(void) { return 0; }'
put tool.c 'int main(void) { return 1; }'
project C 'add_executable(app geo.c)
verify_arch_and_symbols(app)'
finds error build

put tool.c 'int area(void); int main(void) { return area(); }'
says error 'tool.c defines main' build
