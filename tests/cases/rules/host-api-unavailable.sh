# A wheel for the stable ABI of Python 3.8 uses a function of Python 3.11.
lib stage/geo.abi3.so 'void* PyType_GetName(void*); void* PyInit_geo(void) { return PyType_GetName(0); }'
wheel cp38-abi3-manylinux_2_28_x86_64
finds 1 linkproof check x-1.0-cp38-abi3-manylinux_2_28_x86_64.whl

wheel cp311-abi3-manylinux_2_28_x86_64
passes linkproof check x-1.0-cp311-abi3-manylinux_2_28_x86_64.whl
