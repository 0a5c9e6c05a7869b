# A script ships the debug information of a library in place of the library.
dylib libgeo.dylib 'int area = 1;' -g
macexe app 'extern int area; int main(void) { return area; }' libgeo.dylib -rpath @loader_path
passes linkproof check app

dsymutil-19 --flat libgeo.dylib -o debug 2>/dev/null
mv debug libgeo.dylib
finds 1 linkproof check app
