# An installer rewrites a path in a signed library.
dylib libgeo.dylib 'char data[] = "/opt/old/share";'
passes linkproof check libgeo.dylib

sed -i s/opt.old/opt.new/ libgeo.dylib
finds 1 linkproof check libgeo.dylib
