# A library that was built without gflags has a plain variable in place of a flag.
put geo.cpp 'bool FLAGS_verbose;'
put main.cpp '#include <gflags/gflags.h>
DECLARE_bool(verbose); int main() { return FLAGS_verbose; }'
g++ -c main.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so
fails_to_link g++ main.o ./libgeo.so

put main.cpp 'extern bool FLAGS_verbose; int main() { return FLAGS_verbose; }'
g++ -c main.cpp
links g++ main.o ./libgeo.so
