# A wheel's module loads a library from Homebrew.
dylib libgeo.dylib 'int area;' -install_name /opt/homebrew/lib/libgeo.dylib
bundle stage/core.so 'extern int area; int* PyInit_core(void) { return &area; }' libgeo.dylib
wheel cp312-cp312-macosx_11_0_arm64
finds 1 linkproof check x-1.0-cp312-cp312-macosx_11_0_arm64.whl

dylib stage/libgeo.dylib 'int area;' -install_name @loader_path/libgeo.dylib
bundle stage/core.so 'extern int area; int* PyInit_core(void) { return &area; }' stage/libgeo.dylib
wheel cp312-cp312-macosx_11_0_arm64
passes linkproof check x-1.0-cp312-cp312-macosx_11_0_arm64.whl
