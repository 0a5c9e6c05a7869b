# A class has Q_OBJECT, and its target has no AUTOMOC.
put main.h '#include <QObject>
class Counter : public QObject {
  Q_OBJECT
};'
put main.cpp '#include "main.h"
int main() { Counter counter; }'
project CXX 'find_package(Qt5Core REQUIRED)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE Qt5::Core)
verify_arch_and_symbols(app)'
finds error build

echo 'set_target_properties(app PROPERTIES AUTOMOC ON)' >>CMakeLists.txt
passes build
out/app
