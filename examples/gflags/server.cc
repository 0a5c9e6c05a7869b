#include <gflags/gflags.h>

DECLARE_int32(port);

int listeningPort() {
  return FLAGS_port;
}
