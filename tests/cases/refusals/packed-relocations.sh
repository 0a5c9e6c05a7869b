# lld packs the relocations, and does not mark the file for glibc.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
module ''
loads geo.so
passes linkproof check geo.so

module '' -fuse-ld=lld -B/usr/lib/llvm-19/bin -Wl,--pack-dyn-relocs=relr
says error 'DT_RELR' loads geo.so
finds 1 linkproof check geo.so
