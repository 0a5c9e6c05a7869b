# A program is shipped with an older copy of its library than it was linked against.
geo() {
  put map "$1 { *; };"
  lib libgeo.so 'int area(void) { return 0; }' -Wl,--version-script=map
}
geo GEO_2
exe app 'int area(void); int main(void) { return area(); }' libgeo.so -Wl,-rpath,\$ORIGIN
./app
passes linkproof check app

geo GEO_1
says error "GEO_2' not found" ./app
finds 1 linkproof check app
