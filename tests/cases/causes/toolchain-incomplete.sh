# A link for a Mac is given no SDK.
macobj main.o 'int main(void) { return 0; }'
fails_to_link clang-19 --target=arm64-apple-macos11 -fuse-ld=lld main.o
passes linkproof link -- clang-19 --target=arm64-apple-macos11 -fuse-ld=lld main.o -isysroot "$SDK"

# A library of the user's own is no part of the toolchain.
says error '[library-not-needed]' linkproof link -- clang-19 --target=arm64-apple-macos11 -fuse-ld=lld main.o -isysroot "$SDK" -lsystemd
