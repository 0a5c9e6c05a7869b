# A module for an old glibc is linked as a filter.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
lib libfast.so 'int fast;'
module ''
loads geo.so
passes linkproof check --runs-on glibc-2.28 geo.so

module '' -Wl,--auxiliary,libfast.so,-rpath,\$ORIGIN
finds 1 linkproof check --runs-on glibc-2.28 geo.so
