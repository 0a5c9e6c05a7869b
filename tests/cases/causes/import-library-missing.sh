# A DLL exports nothing, so Microsoft's linker writes no import library for it.
winobj main.obj 'int area(void); int main(void) { return area(); }'
msvc geo.dll 'int area(void) { return 0; }'
rm -f geo.lib
fails_to_link lld-link-19 /entry:main /subsystem:console /out:app.exe main.obj geo.lib

msvc geo.dll '__declspec(dllexport) int area(void) { return 0; }'
passes linkproof link -- lld-link-19 /entry:main /subsystem:console /out:app.exe main.obj geo.lib
