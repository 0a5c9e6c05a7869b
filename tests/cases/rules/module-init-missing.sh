# A module has another name in its source than its file has.
lib fast.cpython-312-x86_64-linux-gnu.so 'void PyInit__fast(void) {}'
finds 1 linkproof check fast.cpython-312-x86_64-linux-gnu.so

mv {,_}fast.cpython-312-x86_64-linux-gnu.so
passes linkproof check _fast.cpython-312-x86_64-linux-gnu.so
