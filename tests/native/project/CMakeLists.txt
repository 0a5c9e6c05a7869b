# A library, a program and a Python module. FAULT breaks the module: `init` or `symbol`.
cmake_minimum_required(VERSION 3.22)
project(Native C)
find_package(LinkProof CONFIG REQUIRED COMPONENTS VerifyAll)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/out>")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
set(CMAKE_WINDOWS_EXPORT_ALL_SYMBOLS ON)

add_library(answer SHARED answer.c)
add_executable(app app.c)
target_link_libraries(app PRIVATE answer)

file(GENERATE OUTPUT module.c CONTENT [[
#include <Python.h>
int answer(void);
int dropped(void);
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "module"};
PyMODINIT_FUNC ENTRY(void) { return CALL() == 42 ? PyModule_Create(&definition) : NULL; }
]])
python_add_library(module MODULE WITH_SOABI "${PROJECT_BINARY_DIR}/module.c")
target_link_libraries(module PRIVATE answer)
target_compile_definitions(module PRIVATE "ENTRY=$<IF:$<STREQUAL:${FAULT},init>,PyInit_other,PyInit_module>"
                                          "CALL=$<IF:$<STREQUAL:${FAULT},symbol>,dropped,answer>")
