# A library that should be universal has one architecture.
ARCH=x86_64 dylib libgeo.dylib 'int area;'
finds 1 linkproof check --arch universal2 libgeo.dylib

ARCH='arm64 x86_64' dylib libgeo.dylib 'int area;'
passes linkproof check --arch universal2 libgeo.dylib
