# A module is linked as a program.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
module ''
loads geo.so
passes linkproof check geo.so

exe geo.so 'void PyInit_geo(void) {} int main(void) {}' -pie -rdynamic
says error 'cannot dynamically load' loads geo.so
finds 1 linkproof check geo.so
