# A module is marked for newer x86-64 CPUs.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
module ''
loads geo.so
passes linkproof check --strict geo.so

module '' -Wl,-z,x86-64-v3
finds 1 linkproof check --strict geo.so
