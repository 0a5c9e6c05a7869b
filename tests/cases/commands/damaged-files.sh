# A binary of each format, whole and then truncated.
lib elf.so 'int a;'
dylib macho.dylib 'int a;'
ARCH='arm64 x86_64' dylib universal.dylib 'int a;'
dll pe.dll 'int a;'
obj a.o 'int a;'
ar rc static.a a.o
cp "$SDK/usr/lib/libSystem.tbd" stub.tbd
for file in elf.so macho.dylib universal.dylib pe.dll static.a stub.tbd; do
  passes linkproof check "$file"
  truncate -s "$(($(stat -c %s "$file") / 2))" "$file"
  shows 2 linkproof check "$file"
done

ar rcT thin.a a.o
passes linkproof check thin.a
rm a.o
shows 2 linkproof check thin.a
