# A header declares the function of a static library as imported from a DLL.
put geo.h '#ifdef GEO_STATIC
#define GEO_API
#else
#define GEO_API __declspec(dllimport)
#endif
GEO_API int area(void);'
put main.c '#include "geo.h"
int main(void) { return area(); }'
put geo.c 'int area(void) { return 0; }'
x86_64-w64-mingw32-gcc-posix -c main.c geo.c
x86_64-w64-mingw32-ar rc libgeo.a geo.o
fails_to_link x86_64-w64-mingw32-gcc-posix main.o libgeo.a -o app.exe

x86_64-w64-mingw32-gcc-posix -c main.c -DGEO_STATIC
passes linkproof link -- x86_64-w64-mingw32-gcc-posix main.o libgeo.a -o app.exe
