# What `consumers` says when it cannot start. Its findings are in ../consumers.
mkdir prefix
put nav.c 'int nav;'
shows 2 linkproof consumers absent
shows 2 linkproof consumers prefix
shows 2 linkproof consumers nav.c

put prefix/lib/pkgconfig/nav.pc $'Name: nav\nDescription: a library\nVersion: 1\nLibs: -lm'
passes linkproof consumers prefix
for variable in PKG_CONFIG=absent CC=absent CC=false LINKPROOF_TIMEOUT=soon TMPDIR=absent; do
  shows 2 env "$variable" linkproof consumers prefix
done
says 2 'cannot build an empty program' env LDFLAGS=-labsent linkproof consumers prefix

put prefix/lib/cmake/nav/navConfig.cmake ''
mkdir only && ln -s "$(command -v linkproof)" only/
shows 2 env PATH=only linkproof consumers prefix
