# An Intel addon is in the directory for Apple silicon.
ARCH=x86_64 bundle prebuilds/darwin-arm64/geo.node 'void napi_register_module_v1(void) {}'
finds 1 linkproof check prebuilds

bundle prebuilds/darwin-arm64/geo.node 'void napi_register_module_v1(void) {}'
passes linkproof check prebuilds
