# One object is for the static Visual C++ runtime, and one for the DLL, as Microsoft's headers record it.
runtime() { echo "#pragma detect_mismatch(\"RuntimeLibrary\", \"$1\")"; }
winobj main.obj "$(runtime MD_DynamicRelease)
int area(void); int main(void) { return area(); }"
winobj geo.obj "$(runtime MT_StaticRelease)
int area(void) { return 0; }"
fails_to_link lld-link-19 /entry:main /subsystem:console /out:app.exe main.obj geo.obj

winobj geo.obj "$(runtime MD_DynamicRelease)
int area(void) { return 0; }"
passes linkproof link -- lld-link-19 /entry:main /subsystem:console /out:app.exe main.obj geo.obj
