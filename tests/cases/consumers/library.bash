# What these cases share: a small library `nav`, installed in `prefix`, and real programs that use it.

export CALLS_ZLIB='const char* zlibVersion(void); int nav(void) { return !zlibVersion(); }'
export CALLS_NOTHING='int nav(void) { return 0; }'
put user/main.c 'int nav(void); int main(void) { return nav(); }'

# archive NAME SOURCE FLAGS...
archive() {
  obj "$1.o" "${@:2}"
  mkdir -p prefix/lib
  gcc-ar rc "prefix/lib/lib$1.a" "$1.o"
}

# pc NAME LINE...: `@lib@` in a line stands for `${libdir}`.
pc() {
  mkdir -p prefix/lib/pkgconfig
  printf '%s\n' "libdir=${PWD// /\\ }/prefix/lib" "Name: $1" 'Description: a library' 'Version: 1' "${@:2}" |
    sed 's/@lib@/$\{libdir}/g' >"prefix/lib/pkgconfig/$1.pc"
}

# pc_user OPTION...: links a program with pkg-config's flags.
pc_user() { PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --libs nav "$@" | xargs gcc user/main.c -o user/main; }

# config LINE...: a CMake package that needs no build.
config() { put prefix/lib/cmake/nav/navConfig.cmake "$(printf '%s\n' "$@")"; }

# exports TARGETS CODE [CONFIG]: builds and installs a project. Its config file starts with CONFIG.
exports() {
  put src/CMakeLists.txt "cmake_minimum_required(VERSION 3.22)
project(Nav C)
add_library(nav STATIC nav.c)
$2
install(TARGETS $1 EXPORT navTargets DESTINATION lib)
install(EXPORT navTargets NAMESPACE nav:: DESTINATION lib/cmake/nav)
install(FILES navConfig.cmake DESTINATION lib/cmake/nav)"
  put src/navConfig.cmake "${3:-}
include(\"\${CMAKE_CURRENT_LIST_DIR}/navTargets.cmake\")"
  rm -rf prefix
  attempt 0 cmake -S src -B out -DCMAKE_BUILD_TYPE=Debug
  attempt 0 cmake --build out --config Debug
  attempt 0 cmake --install out --config Debug --prefix "$PWD/prefix"
}

# Builds a project that finds the package and links nav::nav.
cmake_user() {
  put user/CMakeLists.txt 'cmake_minimum_required(VERSION 3.22)
project(User C)
find_package(nav REQUIRED)
add_executable(user main.c)
target_link_libraries(user nav::nav)'
  rm -rf user/out
  cmake -S user -B user/out "-DCMAKE_PREFIX_PATH=$PWD/prefix" && cmake --build user/out
}
