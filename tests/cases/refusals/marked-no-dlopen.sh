# A hardening flag forbids opening a module.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
module ''
loads geo.so
passes linkproof check geo.so

module '' -Wl,-z,nodlopen
says error 'cannot be dlopen' loads geo.so
finds 1 linkproof check geo.so
