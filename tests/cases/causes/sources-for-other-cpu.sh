# An Intel Mac builds for arm64, and the project picks its sources by the build machine's CPU.
put main.c 'int dot_neon(void); int main(void) { return dot_neon(); }'
put dot_neon.c 'int dot_neon(void) { return 0; }'
project C 'add_executable(app main.c)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "arm64")
  target_sources(app PRIVATE dot_neon.c)
endif()
verify_arch_and_symbols(app)'
finds error build_for_mac

sed -i s/CMAKE_SYSTEM_PROCESSOR/CMAKE_OSX_ARCHITECTURES/ CMakeLists.txt
passes build_for_mac
