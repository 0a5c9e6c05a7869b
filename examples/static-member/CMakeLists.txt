# A Python module that links and will not import. Before C++17, a `static constexpr` member that is
# passed by reference needs a definition, and -undefined dynamic_lookup hides that from the linker.
cmake_minimum_required(VERSION 3.22)
project(StaticMember CXX)

add_library(xla_extension MODULE pjit.cc)
set_target_properties(xla_extension PROPERTIES PREFIX "")
target_link_options(xla_extension PRIVATE $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>)

find_package(LinkProof REQUIRED)
verify_arch_and_symbols(xla_extension)
