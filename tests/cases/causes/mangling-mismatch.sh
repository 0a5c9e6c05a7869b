# MinGW is given a C++ library for Visual C++.
X=c++ msvc geo.dll '__declspec(dllexport) int area(int) { return 0; }'
X=c++ winexe main.o 'int area(int); int main() { return area(2); }' -c
fails_to_link x86_64-w64-mingw32-g++-posix main.o geo.lib -o app.exe

X=c++ dll geo.dll 'int area(int) { return 0; }'
passes linkproof link -- x86_64-w64-mingw32-g++-posix main.o geo.dll -o app.exe
