# A fault that the settings accept has been fixed.
lib geo.so 'int area(void); int PyInit_geo(void) { return area(); }'
linkproof accept --quiet geo.so
passes linkproof check geo.so

lib geo.so 'int PyInit_geo(void) { return 0; }'
finds 0 linkproof check geo.so
