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

mkdir -p manifest settings tree/{DEBIAN,lib/arm64-v8a,X.xcframework/a,linux-x86-64}
echo '<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="a.b"><uses-sdk android:minSdkVersion="24"/></manifest>' >manifest/text.xml
for format in '' --proto-format; do
  aapt2 link $format --manifest manifest/text.xml -I /usr/share/android-framework-res/framework-res.apk -o android.zip
  unzip -p android.zip AndroidManifest.xml >"manifest/android$format"
done
echo '<plist><dict><key>AvailableLibraries</key><array><dict><key>LibraryIdentifier</key><string>a</string></dict></array></dict></plist>' >manifest/list.xml
plistutil -i manifest/list.xml -o manifest/list.binary
cp "$SOURCE_DIR/examples/static-member/CMakeLists.txt" manifest
cp manifest/android tree/AndroidManifest.xml
cp manifest/list.binary tree/X.xcframework/Info.plist
printf 'Package: p\nVersion: 1\nMaintainer: a\nDescription: d\nArchitecture: amd64\nDepends: libc6 (>= 2.2.5)\n' >tree/DEBIAN/control
for directory in lib/arm64-v8a X.xcframework/a linux-x86-64; do cp image/elf32.so "tree/$directory"; done
dpkg-deb -Znone -b tree package/a.deb >/dev/null
(cd tree && zip -q0 inner.jar linux-x86-64/* && zip -qr0 ../package/a.apk .)
sed -n '/```toml/,/```/ { /```/!p }' "$SOURCE_DIR/docs/settings.md" >settings/linkproof.toml

mkdir -p objects
obj objects/fixed.o "$source" -fno-pic
obj objects/gcc-lto.o "$source" -flto
CC=clang-19 obj objects/llvm-lto.o "$source" -flto
winobj objects/coff.obj '#pragma detect_mismatch("a", "b")
  inline int g(void) { return 1; } int f(void) { return g(); }' -ffunction-sections
msvc imported.dll '__declspec(dllexport) int data = 1;'
mv imported.lib objects

mkdir -p facts explanation
printf 'name\tP\narches\tarm64\ntarget\ta\ntype\tSHARED_LIBRARY\nlinks\tb\ntarget\tb\ntype\tCUSTOM\na\t/liba.so\n' >facts/facts
printf 'products\ta\ncall\tverify_arch_and_symbols\ndirectory\t/\nTARGETS\ta\nHOST\tpython\nread\tabsent\t/a\nend\n' >facts/requests
cp elf.o macho.o image/gnu.a explanation
printf '%s\n' 7_ZN3fLB7FLAGS_xE 1FLAGS_x 7_ZN1n2v91fEi 1_ZN1n3v101fEi 7_ZTI1C 1_ZTV1C 7_Z1fIdEvT_ 1_Z1fIiEvT_ 7g 1_Z1gv 6g \
  'namespace n { int f(int) {} } DEFINE_bool(x, 0)' >explanation/listed

echo 'lld-link /out:a.dll /machine:x64 /libpath:"a b" @self a.obj b.lib /wholearchive:c' >link/microsoft
echo 'clang++ -arch arm64 --target=arm64-apple-macos11 -Wl,-force_load,a.a -Xlinker -lx -L d @self -filelist l -o o GROUP ( a AS_NEEDED ( -lb ) )' >link/line
printf 'glibc-ld.so.cache1.1\1\0\0\0%024d\3\3\0\0H\0\0\0H\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0libx.so\0' 0 >cache/ld.so.cache
printf 'x-1.0-cp311.cp312-abi3-manylinux_2_17_x86_64.macosx_10_9_universal2 (1).whl' >wheel_name/name
printf '_ZNK3jax12_GLOBAL__N_15CacheISt6vectorIiSaIiEEE3getIJidEEEvDpT_' >symbol/itanium
printf '?f@?$Box@H@n@@QEBAHAEBV12@@Z' >symbol/msvc
