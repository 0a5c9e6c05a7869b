# The config file stops with an error.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
config 'find_dependency(Threads)'
says error find_dependency cmake_user
finds 1 linkproof consumers prefix
config 'set(nav_FOUND FALSE)' 'set(nav_NOT_FOUND_MESSAGE "Choose at least one component")'
finds 0 linkproof consumers prefix

config 'include(CMakeFindDependencyMacro)' 'find_dependency(Threads)'
passes linkproof consumers prefix
