# Only the Intel slice of a universal library has a function.
code='int area(void) { return 0; }'
ARCH='arm64 x86_64' dylib libgeo.dylib "$code"
ARCH='arm64 x86_64' macexe app 'int area(void); int main(void) { return area(); }' libgeo.dylib -rpath @loader_path
passes linkproof check app

ARCH='arm64 x86_64' dylib libgeo.dylib "#ifdef __x86_64__
$code
#endif"
finds 1 linkproof check app
