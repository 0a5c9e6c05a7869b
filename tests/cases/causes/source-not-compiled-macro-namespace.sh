# The source that is left out has its namespace from a macro, and this machine has an installed copy of the library.
put report.cpp '#include "config.h"
namespace GFLAGS_NAMESPACE { void HandleCommandLineHelpFlags() {} }'
put config.h '#define GFLAGS_NAMESPACE google'
put main.cpp 'namespace google { void HandleCommandLineHelpFlags(); } int main() { google::HandleCommandLineHelpFlags(); }'
project CXX 'add_executable(app main.cpp)
verify_arch_and_symbols(app)'
finds error build

echo 'target_sources(app PRIVATE report.cpp)' >>CMakeLists.txt
passes build
out/app
