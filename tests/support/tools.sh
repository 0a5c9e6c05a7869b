# shellcheck shell=bash
# What a test's shell script can call. Each builder takes an output, source text and further flags.
# X=c++ or X=assembler changes the language, CC the ELF compiler, and ARCH and OS the Apple target.

export PATH="${LINKPROOF_TEST_VERIFIER:-$BINARY_DIR/bin}:$PATH"
export SDK="$SOURCE_DIR/examples/toolchain/MacOSX.sdk"
export TOOLS="${LINKPROOF_TEST_TOOLS:-$SOURCE_DIR/build/tools}"
export APPLE="$TOOLS/apple/bin/arm64-apple-darwin20.0.0"
export CMAKE_GENERATOR="${CMAKE_GENERATOR:-Ninja}"
# An install skips a file whose time is within a second of its installed copy's, and tests are quicker than that.
export CMAKE_INSTALL_ALWAYS=1
unset GITHUB_ACTIONS GITHUB_WORKSPACE
if [[ -n ${LINKPROOF_TEST_LD64:-} ]]; then export EXAMPLE_LD64="$APPLE-ld"; fi
if [[ ${LINKPROOF_TEST_CMAKE:-system} != system ]]; then
  cmake() { "$TOOLS/cmake-$LINKPROOF_TEST_CMAKE/bin/cmake" "$@"; }
  ctest() { "$TOOLS/cmake-$LINKPROOF_TEST_CMAKE/bin/ctest" "$@"; }
fi

# compile COMPILER OUTPUT SOURCE FLAGS...
compile() {
  [[ $2 != */* ]] || mkdir -p "${2%/*}"
  "$1" -w -x "${X:-c}" - -x none -o "$2" "${@:4}" <<<"$3"
}

elf() {
  local compiler=gcc
  [[ ${X:-c} != c++ ]] || compiler=g++
  compile "${CC:-$compiler}" "$1" "$2" -Wl,--no-as-needed -Wl,--allow-shlib-undefined "${@:3}"
}
obj() { elf "$@" -c -fPIC; }
lib() { elf "$1" "$2" -shared -fPIC "-Wl,-soname,${1##*/}" "${@:3}"; }
exe() { elf "$@"; }

# Runs a command that may end with findings, and fails if it ends in any other way.
finding() { "$@" || [[ $? == 1 ]]; }

# Has the real loader open a library, and bind all of it.
loads() {
  [[ -x .open ]] || exe .open '#include <dlfcn.h>
    #include <stdio.h>
    int main(int n, char** v) { return !dlopen(v[1], RTLD_NOW) && puts(dlerror()) != EOF; }'
  ./.open "./$1"
}

# A library with no C library, for any CPU that clang knows: bare TRIPLE OUTPUT SOURCE FLAGS...
bare() { compile clang-19 "$2" "$3" "--target=$1" -fuse-ld=lld -nostdlib -shared -fPIC "-Wl,-soname,${2##*/}" "${@:4}"; }

mac() {
  local arch flags=(-fuse-ld=lld)
  [[ -z ${EXAMPLE_LD64:-} ]] || flags=("--ld-path=$EXAMPLE_LD64" -mlinker-version=956)
  for arch in ${ARCH:-arm64}; do flags+=(-arch "$arch"); done
  printf '%s\n' "$2" >".source-$$"
  [[ $1 != */* ]] || mkdir -p "${1%/*}"
  clang-19 -w -x "${X:-c}" ".source-$$" -x none -o "$1" "--target=arm64-apple-${OS:-macos11}" -isysroot "$SDK" \
    -B "$SOURCE_DIR/examples/toolchain/bin" "${flags[@]}" "${@:3}"
}
macobj() { mac "$@" -c; }
macexe() { mac "$@"; }
dylib() { mac "$1" "$2" -dynamiclib -install_name "@rpath/${1##*/}" "${@:3}"; }
bundle() { mac "$1" "$2" -bundle -undefined dynamic_lookup "${@:3}"; }
macar() { llvm-libtool-darwin-19 -static -o "$@"; }

winexe() {
  local compiler=gcc
  [[ ${X:-c} != c++ ]] || compiler=g++
  compile "x86_64-w64-mingw32-$compiler-posix" "$@"
}
dll() { winexe "$@" -shared; }

# A DLL with no runtime, in Microsoft's ABI, for the CPU in ARCH. Its import library is beside it.
msvc() { compile clang-19 "$@" "--target=${ARCH:-x86_64}-pc-windows-msvc" -fuse-ld=lld -nostdlib -shared -Wl,-noentry; }
winobj() { compile clang-19 "$@" "--target=${ARCH:-x86_64}-pc-windows-msvc" -c; }

# Limits what follows to 1 GB. A sanitizer and an emulator reserve far more, so under one there is no cap.
cap_memory() { [[ -n ${LINKPROOF_TEST_EMULATED:-} ]] || ldd "$(command -v linkproof)" 2>&1 | grep -q asan || ulimit -v 1048576; }

# poke FILE OFFSET BYTES, with printf's escapes.
poke() { printf '%b' "$3" | dd "of=$1" bs=1 "seek=$2" conv=notrunc status=none; }

# wheel TAG: packs the directory `stage` as x-1.0-TAG.whl.
wheel() {
  mkdir -p stage/x-1.0.dist-info
  printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: %s\n' "$1" >stage/x-1.0.dist-info/WHEEL
  printf 'Metadata-Version: 2.1\nName: x\nVersion: 1.0\n' >stage/x-1.0.dist-info/METADATA
  (cd stage && find . -type f | sed 's|^\./||; s|$|,,|' >../RECORD && mv ../RECORD x-1.0.dist-info/ &&
    rm -f "../x-1.0-$1.whl" && zip -qr "../x-1.0-$1.whl" . "${@:2}")
}
