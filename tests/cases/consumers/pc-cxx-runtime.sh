# A library has a C interface and is written in C++, so its users in C need the C++ runtime.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
X=c++ archive nav 'extern "C" int nav() { return *new int; }'
pc nav 'Libs: -L@lib@ -lnav'
says error 'operator new' pc_user --static
finds 1 linkproof consumers prefix

# Users of a C++ interface have that runtime already.
X=c++ archive nav 'int* nav() { return new int; }'
passes linkproof consumers prefix

X=c++ archive nav 'extern "C" int nav() { return *new int; }'
pc nav 'Libs: -L@lib@ -lnav' 'Libs.private: -lstdc++'
pc_user --static
passes linkproof consumers prefix
