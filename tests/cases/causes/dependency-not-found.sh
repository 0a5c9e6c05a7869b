# A prebuilt library needs another, and has no run path to it.
lib deps/libbase.so 'int base(void) { return 0; }'
lib libgeo.so 'int base(void); int area(void) { return base(); }' deps/libbase.so
obj main.o 'int area(void); int main(void) { return area(); }'
fails_to_link gcc main.o ./libgeo.so -Ldeps -Wl,-rpath,.
links gcc main.o ./libgeo.so -Ldeps -Wl,-rpath,. "-Wl,--disable-new-dtags,-rpath,$PWD/deps"
