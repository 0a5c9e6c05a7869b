# Two libraries of one program each define the same gflags flag.
export X=c++
for name in net log; do lib "lib$name.so" 'DEFINE_int32(port, 1, "");' -include gflags/gflags.h -lgflags; done
exe app 'int main() {}' libnet.so liblog.so -Wl,-rpath,\$ORIGIN
says error "flag 'port'" ./app
finds 1 linkproof check app

lib liblog.so 'DECLARE_int32(port);' -include gflags/gflags.h
./app
passes linkproof check app
