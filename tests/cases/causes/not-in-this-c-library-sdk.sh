# An SDK is older than a function of macOS.
macobj main.o 'int mkfifoat(int, const char*, int); int main(void) { return mkfifoat(0, "", 0); }'
cp -r "$SDK" sdk
fails_to_link clang-19 --target=arm64-apple-macos13 -fuse-ld=lld -isysroot sdk main.o

sed -i 's/_puts,/_puts, _mkfifoat,/' sdk/usr/lib/libSystem.tbd
passes linkproof link -- clang-19 --target=arm64-apple-macos13 -fuse-ld=lld -isysroot sdk main.o
