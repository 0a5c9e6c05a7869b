# A library for an iPhone loads one for the simulator.
OS=ios15 dylib libgeo.dylib 'int area;' -nostdlib
OS=ios15 dylib libmap.dylib 'int map;' -nostdlib libgeo.dylib -rpath @loader_path
passes linkproof check libmap.dylib

OS=ios15-simulator dylib libgeo.dylib 'int area;' -nostdlib
finds 1 linkproof check libmap.dylib
