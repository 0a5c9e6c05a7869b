# A prebuilt library was linked against a newer copy of its dependency than the link finds.
for version in 1 2; do
  put map "BASE_$version { *; };"
  lib "v$version/libbase.so.1" 'int base(void) { return 0; }' -Wl,--version-script=map
done
lib libgeo.so 'int base(void); int area(void) { return base(); }' v2/libbase.so.1
obj main.o 'int area(void); int main(void) { return area(); }'
fails_to_link gcc main.o ./libgeo.so -Wl,-rpath,.,-rpath-link,v1
links gcc main.o ./libgeo.so v2/libbase.so.1 -Wl,--disable-new-dtags,-rpath,.:v2
