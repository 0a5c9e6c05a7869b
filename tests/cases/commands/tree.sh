# One library is found through the run path, one is for another architecture, and one is gone.
lib lib/libfound.so 'int a;' -nostdlib
lib lib/libarm.so 'int b;' -nostdlib
lib lib/libgone.so 'int c;' -nostdlib
lib top.so 'int t;' -nostdlib lib/lib{found,arm,gone}.so -Wl,-rpath,\$ORIGIN/lib
bare aarch64-linux-gnu lib/libarm.so 'int b;'
rm lib/libgone.so
# With an empty system, the directories of this machine's ld.so.conf play no part.
mkdir root
shows 1 linkproof tree --sysroot root top.so
shows 0 linkproof tree --sysroot root top.so --provided 'lib[ag]*'
says 1 'libgone.so => not found' linkproof tree top.so

lib plain.so 'int p;'
says 0 '"name": "libc.so.6"' linkproof tree --format json plain.so
obj a.o 'int a;'
shows 0 linkproof tree a.o
shows 2 linkproof tree --format junit top.so
