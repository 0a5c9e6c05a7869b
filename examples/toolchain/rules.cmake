# GNU ar cannot index Mach-O objects.
foreach(language C CXX ASM)
  set(CMAKE_${language}_CREATE_STATIC_LIBRARY "llvm-libtool-darwin-19 -static -o <TARGET> <OBJECTS>")
endforeach()

# CMake uses @rpath only once sw_vers has told it the version of the Mac that it runs on.
set(CMAKE_SHARED_LIBRARY_RUNTIME_C_FLAG "-Wl,-rpath,")
