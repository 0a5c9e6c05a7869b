# Today's finding goes into the settings, and is no longer reported.
lib m.so 'extern int old; int* p = &old;'
says 1 'error[symbol-unresolved]' linkproof check m.so
shows 0 linkproof accept m.so
shows 0 cat linkproof.toml
passes linkproof check m.so
shows 0 linkproof accept m.so

put linkproof.toml "accept = [{rule = 'underlinked'}]"
shows 2 linkproof accept m.so
shows 2 linkproof accept --settings none/linkproof.toml m.so
