# An arm64 wheel has an Intel library. The three rules that it breaks are one entry.
dylib stage/geo/libgeo.dylib 'int area;'
bundle stage/geo/core.so 'extern int area; int* PyInit_core(void) { return &area; }' stage/geo/libgeo.dylib -rpath @loader_path
wheel cp312-cp312-macosx_11_0_arm64
passes linkproof check x-1.0-cp312-cp312-macosx_11_0_arm64.whl

ARCH=x86_64 dylib stage/geo/libgeo.dylib 'int area;'
wheel cp312-cp312-macosx_11_0_arm64
finds 1 linkproof check x-1.0-cp312-cp312-macosx_11_0_arm64.whl
