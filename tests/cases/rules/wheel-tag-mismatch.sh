# A wheel for macOS 11 has a module for macOS 14.
OS=macos14 bundle stage/core.so 'void PyInit_core(void) {}'
wheel cp312-cp312-macosx_11_0_arm64
finds 1 linkproof check x-1.0-cp312-cp312-macosx_11_0_arm64.whl

wheel cp312-cp312-macosx_14_0_arm64
passes linkproof check x-1.0-cp312-cp312-macosx_14_0_arm64.whl
