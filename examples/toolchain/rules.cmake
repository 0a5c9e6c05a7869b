# GNU ar cannot index Mach-O objects.
foreach(language C CXX ASM)
  set(CMAKE_${language}_CREATE_STATIC_LIBRARY "llvm-libtool-darwin-19 -static -o <TARGET> <OBJECTS>")
endforeach()
