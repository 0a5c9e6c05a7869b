# The config file is in a directory that find_package does not search.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
put prefix/lib/cmake/other/navConfig.cmake 'add_library(nav::nav INTERFACE IMPORTED)'
says error navConfig.cmake cmake_user
finds 1 linkproof consumers prefix
passes linkproof consumers prefix/lib/cmake/other

mv prefix/lib/cmake/{other,nav}
passes linkproof consumers prefix
