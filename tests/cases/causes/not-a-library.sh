# A repository was cloned without Git LFS.
obj main.o 'int area(void); int main(void) { return area(); }'
put libgeo.so 'version https://git-lfs.example/spec/v1'
fails_to_link gcc main.o ./libgeo.so

lib libgeo.so 'int area(void) { return 0; }'
links gcc main.o ./libgeo.so -Wl,-rpath,.
