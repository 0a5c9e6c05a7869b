# One run path is given twice.
ARCH=x86_64 dylib libgeo.dylib 'int area;' -Wl,-platform_version,macos,26.0,26.0 -rpath @loader_path/a -rpath @loader_path/b
passes linkproof check libgeo.dylib

sed -i 's|@loader_path/b|@loader_path/a|' libgeo.dylib
finds 1 linkproof check libgeo.dylib
