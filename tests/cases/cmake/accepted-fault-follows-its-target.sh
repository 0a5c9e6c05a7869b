# An accepted fault stays accepted in the next version of the library, and wherever that is installed.
put geo.c 'int old_log(void); int area(void) { return old_log(); }'
project C 'find_package(LinkProof REQUIRED COMPONENTS VerifyAll)
add_library(geo SHARED geo.c)
set_target_properties(geo PROPERTIES VERSION 3.4 SOVERSION 3)
install(TARGETS geo)
enable_testing()
linkproof_add_test(NAME installed INSTALL_TREE STRICT)'
says error 'undefined symbol old_log' build
linkproof accept --quiet out
shows 0 cat linkproof.toml

sed -i s/3.4/3.5/ CMakeLists.txt
passes build
passes cmake --install out --prefix stage
passes ctest --test-dir out --output-on-failure

echo 'int new_log(void); int length(void) { return new_log(); }' >>geo.c
says error 'undefined symbol new_log' build
