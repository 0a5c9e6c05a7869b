# A Python module calls a function that nothing defines, and a link for a shared library allows that.
code='int area(void); int PyInit_geo(void) { return area(); }'
lib geo.so "$code"
says error 'undefined symbol: area' loads geo.so
finds 1 linkproof check geo.so

lib geo.so "$code int area(void) { return 0; }"
loads geo.so
passes linkproof check geo.so
