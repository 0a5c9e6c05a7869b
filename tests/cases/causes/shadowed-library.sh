# An old copy of a library is in the first run path.
lib old/libgeo.so 'int length(void) { return 0; }'
lib new/libgeo.so 'int area(void) { return 0; }'
exe app 'int area(void); int main(void) { return area(); }' new/libgeo.so -Wl,-rpath,\$ORIGIN/old:\$ORIGIN/new
says 127 'undefined symbol: area' ./app
finds 1 linkproof check app

rm old/libgeo.so
./app
passes linkproof check app
