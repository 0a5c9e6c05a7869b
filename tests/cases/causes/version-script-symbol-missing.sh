# A version script names a function that was removed.
obj main.o 'int main(void) { return 0; }'
put exports.map 'V1 { global: main; old_api; local: *; };'
fails_to_link clang-19 -fuse-ld=lld main.o -Wl,--version-script=exports.map

sed -i 's/old_api; //' exports.map
links clang-19 -fuse-ld=lld main.o -Wl,--version-script=exports.map
