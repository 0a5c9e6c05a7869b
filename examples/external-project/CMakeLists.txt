# An external project never gets the architecture, so it builds for the Intel runner. Apple's linker
# would then fail with "Undefined symbols for architecture arm64: _FLAGS_torch_lazy_reuse_ir".
cmake_minimum_required(VERSION 3.22)
project(ExternalFlags CXX)
find_package(LinkProof REQUIRED)

if(FIXED)
  linkproof_forward_toolchain(child_arguments CMAKE)
else()
  # FLAGS_FOR_INTEL makes an Apple silicon Mac behave as that runner.
  set(child_arguments "-DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}" -DFLAGS_FOR_INTEL=${CMAKE_HOST_APPLE})
endif()
include(../lazy-backend/ExternalFlags.cmake)

verify_arch_propagation()
verify_arch_and_symbols(backend)
