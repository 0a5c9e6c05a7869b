# A module for musl has a function with several versions for different CPUs.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
export CC=musl-gcc
module ''
loads geo.so
passes linkproof check geo.so

module '__attribute__((target_clones("avx2", "default"))) static int f(void) { return 0; } int g(void) { return f(); }'
says error 'unsupported relocation' loads geo.so
finds 1 linkproof check geo.so
