# shellcheck shell=bash disable=SC2016
# Builds one small, valid file of each kind into the current directory, with the functions of tools.sh.
# The property tests damage them, and the fuzzers start from them.

source='int puts(const char*); extern int maybe __attribute__((weak)); int data = 1; int f(void) { return puts("") + maybe; }'
mkdir -p image package link cache wheel_name symbol
echo 'V1 { f; data; };' >v.map
lib image/elf.so "$source" -Wl,--version-script=v.map,-rpath,'$ORIGIN',-z,noseparate-code -s
bare powerpc-linux-gnu image/elf32.so 'extern int x __attribute__((weak)); int* p = &x;' -Wl,--hash-style=sysv
ARCH=x86_64 dylib image/classic.dylib "$source" -undefined dynamic_lookup -rpath @loader_path
OS=macos13 dylib image/chained.dylib "$source" -undefined dynamic_lookup -Wl,-fixup_chains
ARCH='arm64 x86_64' dylib image/universal.dylib 'int data = 1;'
dll image/pe.dll 'int GetLastError(void); int f(void) { return GetLastError(); }' -nostdlib -lkernel32 -e f -s
obj elf.o "$source"
macobj macho.o "$source"
ar rc image/gnu.a elf.o
macar image/bsd.a macho.o
cp "$SDK/usr/lib/libSystem.tbd" image/stub.tbd
llvm-readtapi-19 image/stub.tbd -o image/json.tbd --filetype=tbd-v5

mkdir -p stage/x
cp image/elf.so stage/x
wheel cp312-cp312-manylinux2014_x86_64 -0
mv ./*.whl package/x-1.0-cp312-cp312-manylinux2014_x86_64.whl
mv stage npm
echo '{"name": "a", "os": ["linux"]}' >npm/package.json
ln -s x/elf.so npm/link.so
tar czf package/a.tgz --transform 's|^npm|package|' npm
tar cf package/a.tar --transform 's|^npm|package|' npm

echo 'clang++ -arch arm64 --target=arm64-apple-macos11 -Wl,-force_load,a.a -Xlinker -lx -L d @self -filelist l -o o GROUP ( a AS_NEEDED ( -lb ) )' >link/line
printf 'glibc-ld.so.cache1.1\1\0\0\0%024d\3\3\0\0H\0\0\0H\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0libx.so\0' 0 >cache/ld.so.cache
printf 'x-1.0-cp311.cp312-abi3-manylinux_2_17_x86_64.macosx_10_9_universal2 (1).whl' >wheel_name/name
printf '_ZNK3jax12_GLOBAL__N_15CacheISt6vectorIiSaIiEEE3getIJidEEEvDpT_' >symbol/itanium
printf '?f@?$Box@H@n@@QEBAHAEBV12@@Z' >symbol/msvc
