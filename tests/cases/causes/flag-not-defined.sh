# A flag is declared, and never defined.
put geo.cpp '#include <gflags/gflags.h>'
put main.cpp '#include <gflags/gflags.h>
DECLARE_bool(verbose); int main() { return FLAGS_verbose; }'
g++ -c main.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so
fails_to_link g++ main.o ./libgeo.so

echo 'DEFINE_bool(verbose, false, "");' >>geo.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so -lgflags
links g++ main.o ./libgeo.so
