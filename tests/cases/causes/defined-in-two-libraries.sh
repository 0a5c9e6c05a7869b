# One static library contains a copy of another.
obj zip.o 'int inflate(void) { return 0; }'
obj sdk.o 'int inflate(void) { return 0; } int start(void) { return 0; }'
obj main.o 'int inflate(void), start(void); int main(void) { return inflate() + start(); }'
ar rc libzip.a zip.o
ar rc libsdk.a sdk.o
fails_to_link gcc main.o libzip.a libsdk.a
links gcc main.o libsdk.a
