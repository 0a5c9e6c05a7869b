# The exported target links an imported target, and the config file does not find its package.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
put src/nav.c "$CALLS_ZLIB"
links=$'find_package(ZLIB REQUIRED)\ntarget_link_libraries(nav PRIVATE ZLIB::ZLIB)'
exports nav "$links"
says error ZLIB::ZLIB cmake_user
finds 1 linkproof consumers prefix

exports nav "$links" $'include(CMakeFindDependencyMacro)\nfind_dependency(ZLIB)'
attempt 0 cmake_user
passes linkproof consumers prefix
