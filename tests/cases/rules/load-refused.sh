# A module cannot be opened because of a library that it links.
lib liballoc.so 'static __thread char cache[4096]; char* get(void) { return cache; }' -ftls-model=initial-exec
lib geo.so 'char* get(void); char* PyInit_geo(void) { return get(); }' liballoc.so -Wl,-rpath,\$ORIGIN
says error 'static TLS' loads geo.so
finds 1 linkproof check geo.so

lib liballoc.so 'static __thread char cache[4096]; char* get(void) { return cache; }'
loads geo.so
passes linkproof check geo.so
