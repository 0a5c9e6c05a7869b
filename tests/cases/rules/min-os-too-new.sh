# A library is built on a newer system than the settings ask for.
lib libgeo.so 'int pthread_join(long, void*); int wait(long thread) { return pthread_join(thread, 0); }'
put linkproof.toml 'version = 1
runs-on = "manylinux_2_28"'
finds 1 linkproof check libgeo.so

sed -i s/2_28/2_34/ linkproof.toml
passes linkproof check libgeo.so
