# A build directory whose library has not been built yet.
put a.c 'int a;'
project C 'add_library(a SHARED a.c)
verify_arch_and_symbols(a)'
attempt 0 cmake -S . -B out "-DCMAKE_PREFIX_PATH=$BINARY_DIR"
shows 0 linkproof accept out
