# The minimum versions of a Python module, with those of the library that it loads.
lib libb.so 'int pthread_join(), dlopen(); void* p[] = {pthread_join, dlopen};'
lib m.so 'int PyType_GetName(); void* PyInit_m[] = {PyType_GetName};' libb.so -Wl,-rpath,\$ORIGIN
shows 0 linkproof needs m.so
shows 0 linkproof needs --verbose m.so

# Python 3.12 removed this function.
lib old.so 'int PyUnicode_AsUnicode(); void* PyInit_old = PyUnicode_AsUnicode;' -nostdlib
shows 0 linkproof needs old.so
shows 0 linkproof needs --format json old.so

OS=macos12 dylib stub.dylib 'char strchrnul;' -nostdlib -install_name /usr/lib/libSystem.B.dylib
OS=macos12 dylib weak.dylib 'extern char strchrnul __attribute__((weak_import)); char* p = &strchrnul;' -nostdlib stub.dylib
shows 0 linkproof needs weak.dylib

lib alone.so 'int a;' -nostdlib
shows 0 linkproof needs alone.so
obj a.o 'int a;'
shows 0 linkproof needs a.o
shows 2 linkproof needs none m.so
shows 2 linkproof needs --format sarif m.so
