# Inputs that are not binaries. Each gets one line, and the others are still checked.
touch empty
put text 'some text'
mkdir nothing
mkfifo fifo
ln -s loop loop
for path in missing empty text nothing fifo loop; do shows 2 linkproof check "$path"; done

X=c++ lib bad.so 'namespace n { int f(int); } int u() { return n::f(1); }'
says 2 'missing: no such file' linkproof check missing bad.so
says 2 'n::f(int)' linkproof check missing bad.so
