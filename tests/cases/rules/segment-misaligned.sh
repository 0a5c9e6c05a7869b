# A library for arm64 Linux is laid out for 4 KB pages.
bare aarch64-linux-gnu libgeo.so 'int area;' -Wl,-z,max-page-size=4096
finds 1 linkproof check --runs-on manylinux_2_28 libgeo.so

bare aarch64-linux-gnu libgeo.so 'int area;' -Wl,-z,max-page-size=65536
passes linkproof check --runs-on manylinux_2_28 libgeo.so
