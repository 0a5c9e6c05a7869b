# A flag is declared with one type, and defined with another.
put geo.cpp '#include <gflags/gflags.h>
DEFINE_int64(port, 0, "");'
put main.cpp '#include <gflags/gflags.h>
DECLARE_int32(port); int main() { return FLAGS_port; }'
g++ -c main.cpp
g++ -shared -fPIC geo.cpp -o libgeo.so -lgflags
fails_to_link g++ main.o ./libgeo.so

sed -i s/DECLARE_int32/DECLARE_int64/ main.cpp
g++ -c main.cpp
links g++ main.o ./libgeo.so
