# The healthy files that these cases break.

# module SOURCE FLAG...: the Python module geo.so.
module() { lib geo.so "int getpid(void); int PyInit_geo(void) { return getpid(); } $1" "${@:2}"; }

# library FLAG...: libgeo.dylib, for x86_64 so that an edit breaks no signature. VERSIONS is its minimum version and SDK.
library() {
  ARCH=x86_64 dylib libgeo.dylib 'int puts(const char*); int d = 1; void* const p = puts; int f(void) { return puts("") + d; }' \
    -g "-Wl,-platform_version,macos,${VERSIONS:-27.0,27.0}" "$@"
}

# edit PATTERN DISTANCE BYTES: overwrites libgeo.dylib at a distance from the first match. From the name of a segment,
# its address is at 16, its size in the file at 40, and its flags at 60.
edit() { poke libgeo.dylib $(($(LC_ALL=C grep -obUaP -m1 "$1" libgeo.dylib | sed -n '1s/:.*//p') + $2)) "$3"; }
