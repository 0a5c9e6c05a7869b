# A module has an assembly file with no note about the stack.
put fast.s 'fast: ret'
lib geo.so 'void PyInit_geo(void) {}' fast.s 2>/dev/null
finds 1 linkproof check geo.so

lib geo.so 'void PyInit_geo(void) {}' fast.s -Wl,-z,noexecstack
passes linkproof check geo.so
