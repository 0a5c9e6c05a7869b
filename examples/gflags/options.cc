#include <gflags/gflags.h>

DEFINE_int32(port, 8080, "The port to listen on");
