# A download was cut short.
lib lib/libgeo.so 'int area;'
passes linkproof check lib

truncate -s 2000 lib/libgeo.so
finds 1 linkproof check lib
