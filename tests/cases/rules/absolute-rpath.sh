# A library that is to be shipped keeps a run path of the build machine.
lib libgeo.so 'int area;' -Wl,-rpath,/home/runner/work/lib
finds 0 linkproof check --self-contained libgeo.so

lib libgeo.so 'int area;' -Wl,-rpath,\$ORIGIN
passes linkproof check --self-contained libgeo.so
