# shellcheck shell=bash
# Real programs that use an installed library, with no help from the verifier. They take archives whole, where the
# verifier asks for each symbol. Each function prints one word, and leaves the tools' output in `user.log`:
#
#   links      links-as-c++ (and not as C)      absent (a dependency is not installed)      fails

user_failure() {
  if grep -Eq "cannot find -l|cannot find /usr|not found|Could NOT find|could not be satisfied|provided by" user.log; then
    echo absent
  else
    echo fails
  fi
}

# link_user FLAGS...
link_user() {
  [[ -f user.o ]] || obj user.o '__attribute__((weak)) int main(void) { return 0; }'
  if gcc user.o -no-pie -o user.out -Wl,--no-as-needed "$@" 2>user.log; then
    echo links
  elif g++ user.o -no-pie -o user.out -Wl,--no-as-needed "$@" 2>/dev/null; then
    echo links-as-c++
  else
    user_failure
  fi
}

# pc_user FILE LIBDIR: the worse of its shared and its static link.
pc_user() {
  local module flags flag name own=() mixed=() static=() verdict=links hasShared=''
  module=$(basename "$1" .pc)
  local -x PKG_CONFIG_PATH=${1%/*}:$2/pkgconfig:$2/../share/pkgconfig
  flags=$(pkg-config --libs "$module" 2>user.log) || { user_failure && return; }
  # Its own libraries are the first of Libs, and those others that have no .pc file.
  sed -E 's/^Requires.*//; s,\$\{pcfiledir\},'"${1%/*}"',' "$1" >alone.pc
  for flag in $(pkg-config --libs-only-l ./alone.pc); do
    name=${flag#-l}
    [[ $name != @(m|dl|rt|pthread|stdc++) ]] || continue
    ((${#own[@]} == 0)) || [[ ! -e ${1%/*}/$name.pc && ! -e ${1%/*}/lib$name.pc ]] || continue
    own+=("$name")
  done
  local directories archive archives=()
  directories="$(pkg-config --libs-only-L "$module" | sed 's/-L//g') $2"
  archive_of() { for directory in $directories; do [[ ! -f $directory/lib$1.a ]] || { echo "$directory/lib$1.a" && break; }; done; }
  for name in "${own[@]}"; do
    archive=$(archive_of "$name")
    [[ -z $archive ]] || archives+=("$archive")
    [[ -n $archive && ! -e ${archive%.a}.so ]] || hasShared=1
  done
  # shellcheck disable=SC2086
  [[ -z $hasShared && ${#archives[@]} -gt 0 ]] || verdict=$(link_user $flags "-Wl,-rpath-link,$2")
  if [[ -e $2/lib${own[0]:-}.so ]] && grep -q "cannot find -l${own[0]}:" user.log; then verdict=fails; fi
  [[ $verdict == links* && ${#archives[@]} -gt 0 ]] || { echo "$verdict" && return; }

  flags=$(pkg-config --static --libs "$module" 2>user.log) || { user_failure && return; }
  for flag in $flags; do
    archive=''
    [[ $flag != -l* || $flag == -l@(m|dl|rt|pthread|stdc++) ]] || archive=$(archive_of "${flag#-l}")
    static+=("${archive:-$flag}")
    [[ -n $archive && " ${archives[*]} " == *" $archive "* ]] || mixed+=("$flag")
  done
  local whole=("-Wl,--allow-multiple-definition,--whole-archive" "${archives[@]}" "-Wl,--no-whole-archive,-rpath-link,$2")
  verdict=$(link_user "${whole[@]}" "${static[@]}")
  [[ $verdict == links ]] || [[ $(link_user "${whole[@]}" "${mixed[@]}") != links ]] || verdict=links
  [[ $verdict == links* ]] || verdict=$(link_user "${whole[@]}" "${mixed[@]}")
  echo "$verdict"
}

# cmake_user CONFIG-FILE PREFIX: builds one program for each library that the package's files add.
cmake_user() {
  local name
  name=$(basename "$1" | sed -E 's/(Config|-config)[.]cmake$//')
  mkdir -p cmake-user
  echo '__attribute__((weak)) int main() { return 0; }' >cmake-user/main.cpp
  cat >cmake-user/CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.22)
project(User C CXX)
find_package(${NAME} CONFIG REQUIRED)
foreach(target IN LISTS TARGETS)
  if(TARGET ${target})
    string(MAKE_C_IDENTIFIER "user_${target}" user)
    add_executable(${user} main.cpp)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
      target_link_libraries(${user} -Wl,--whole-archive $<TARGET_FILE:${target}> -Wl,--no-whole-archive)
      set_target_properties(${user} PROPERTIES LINKER_LANGUAGE C)
    endif()
    target_link_libraries(${user} ${target})
    target_link_options(${user} PRIVATE LINKER:--no-as-needed)
    get_target_property(languages ${target} IMPORTED_CONFIGURATIONS)
    string(REGEX REPLACE ";.*" "" languages "${languages}")
    get_target_property(languages ${target} IMPORTED_LINK_INTERFACE_LANGUAGES_${languages})
    if(NOT languages STREQUAL "C")
      set_target_properties(${user} PROPERTIES LINKER_LANGUAGE CXX)
    endif()
  endif()
endforeach()
EOF
  local targets
  targets=$(find "${1%/*}" -name '*.cmake' ! -name 'Find*' -exec sed -nE \
    's/^ *add_library *\(([^ $]+) (STATIC|SHARED|UNKNOWN|INTERFACE) IMPORTED.*/\1/p' {} + | sort -u | paste -sd';')
  rm -rf cmake-user/out
  # A conda environment gives its users this flag, for its own C++ runtime.
  if LDFLAGS=-L$2/lib cmake -S cmake-user -B cmake-user/out "-DNAME=$name" "-D${name}_DIR=${1%/*}" "-DCMAKE_PREFIX_PATH=$2" \
    "-DTARGETS=$targets" >user.log 2>&1 && cmake --build cmake-user/out >user.log 2>&1; then
    echo links
  elif grep -q 'target was not' user.log; then
    echo fails
  else
    user_failure
  fi
}
