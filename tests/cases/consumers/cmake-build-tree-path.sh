# The exported target links a file in the build tree by its path.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
put src/nav.c 'int used(void); int nav(void) { return used(); }'
put src/used.c 'int used(void) { return 0; }'
used='add_library(used STATIC used.c)'
exports nav "$used
set_target_properties(used PROPERTIES ARCHIVE_OUTPUT_DIRECTORY \"\$<1:$PWD/out>\")
target_link_libraries(nav PRIVATE \"$PWD/out/libused.a\")"
finds 1 linkproof consumers prefix
mv out away
says error libused.a cmake_user
finds 1 linkproof consumers prefix
mv away out

exports 'nav used' "$used"
finds 1 linkproof consumers prefix
exports 'nav used' "$used
target_link_libraries(nav PRIVATE used)"
passes linkproof consumers prefix
