# A module has more initial-exec thread-local data than glibc reserves.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
code='static __thread char buffer[4096]; char* get(void) { return buffer; }'
module "$code"
loads geo.so
passes linkproof check geo.so

module "$code" -ftls-model=initial-exec
says error 'static TLS' loads geo.so
finds 1 linkproof check geo.so
