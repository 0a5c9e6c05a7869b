# The .pc file has a path into the source tree, the build tree, or another directory that users will not have.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
archive nav "$CALLS_NOTHING"
mkdir -p out src/include elsewhere
touch out/CMakeCache.txt src/CMakeLists.txt
here=${PWD// /\\ }
pc nav 'Libs: -L@lib@ -lnav' 'Cflags: -I@lib@/../../src/include'
finds 1 linkproof consumers prefix
pc nav 'Libs: -L@lib@ -lnav' "Libs.private: -L$here/out"
finds 1 linkproof consumers prefix
pc nav "Libs: -L@lib@ -lnav -L$here/elsewhere"
finds 1 linkproof consumers prefix --without elsewhere
passes linkproof consumers prefix
