# The config file looks for a package that this machine does not have.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
for start in 'find_dependency(Absent)' 'find_package(Absent REQUIRED)' 'find_package(Absent)'; do
  config 'include(CMakeFindDependencyMacro)' "$start" 'add_library(nav::nav INTERFACE IMPORTED)' \
    'target_link_libraries(nav::nav INTERFACE Absent::absent)'
  echo "# $start"
  finds 0 linkproof consumers prefix
done
passes linkproof consumers prefix --provided Absent
