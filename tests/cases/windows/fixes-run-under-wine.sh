# Fixes for Microsoft's ABI that need no CMake. Each repaired program must return 42 under Wine.
link() { linkproof link -- lld-link-19 /entry:main /subsystem:console "/out:$1.exe" "${@:2}"; }

msvc geo.dll '__declspec(dllexport) int value = 42;'
winobj main.obj 'extern int value; int main(void) { return value; }'
finds error link variable main.obj geo.lib
winobj main.obj '__declspec(dllimport) extern int value; int main(void) { return value; }'
passes link variable main.obj geo.lib

finds error link dll main.obj geo.dll
passes link dll main.obj geo.lib

level() { winobj "$1" "#pragma detect_mismatch(\"_ITERATOR_DEBUG_LEVEL\", \"$2\")"; }
level release.obj 0
level debug.obj 2
finds error link level main.obj geo.lib release.obj debug.obj
level debug.obj 0
passes link level main.obj geo.lib release.obj debug.obj

put crt.c 'int crt(void) { return 42; }'
put user.c '#ifdef _DLL
__declspec(dllimport)
#endif
int crt(void); int answer(void) { return crt(); }'
put start.c 'int answer(void); int main(void) { return answer(); }'
clang-cl-19 /c /Zl crt.c
for name in libcmt msvcrt oldnames; do llvm-lib-19 crt.obj "/out:$name.lib"; done
clang-cl-19 /c /MT start.c
clang-cl-19 /c /MD user.c
finds error link runtime start.obj user.obj
clang-cl-19 /c /MT user.c
passes link runtime start.obj user.obj

export WINEPREFIX=$PWD/wine WINEDEBUG=-all WINEDLLOVERRIDES='winedbg.exe,mscoree,mshtml=d'
mkdir wine
/usr/lib/wine/wineserver -p60
trap '/usr/lib/wine/wineserver -k' EXIT
for program in *.exe; do /usr/lib/wine/wine64 "$program" >/dev/null 2>&1 || echo "$program returned $?"; done
