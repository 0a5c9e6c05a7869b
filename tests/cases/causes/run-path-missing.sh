# A program is shipped with a newer zlib than the system's, and has no run path to it.
lib dist/lib/libz.so.1 'int newer(void) { return 0; }'
exe dist/bin/app 'int newer(void); int main(void) { return newer(); }' dist/lib/libz.so.1
says 127 'undefined symbol: newer' dist/bin/app
finds 1 linkproof check dist

patchelf --set-rpath \$ORIGIN/../lib dist/bin/app
dist/bin/app
passes linkproof check dist
