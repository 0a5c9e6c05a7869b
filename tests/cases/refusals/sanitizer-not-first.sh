# A module for an ordinary Python is built with AddressSanitizer.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
module ''
loads geo.so
passes linkproof check geo.so

module 'int get(int* p) { return *p; }' -fsanitize=address
says error 'ASan runtime does not come first' loads geo.so
finds 1 linkproof check geo.so
