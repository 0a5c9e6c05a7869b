# OpenSSL's SHA-256, and the code that tells it whether the CPU has instructions for that.

set(crypto "${LINKPROOF_SOURCES}/openssl/crypto")
add_part(part_sha256 openssl/crypto sha/sha256.c)
target_include_directories(part_sha256 PRIVATE "${crypto}" "${crypto}/../include" "${crypto}/.."
                                               "${LINKPROOF_SOURCES}/headers/usr/include")
target_compile_definitions(part_sha256 PRIVATE SHA256_ASM OPENSSL_CPUID_OBJ)

# Its assembly is written by Perl scripts, for the assembler of each system.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  target_sources(part_sha256 PRIVATE "${crypto}/armcap.c")
  set(scripts sha/asm/sha512-armv8 arm64cpuid)
  set(flavour linux64)
  if(APPLE)
    set(flavour ios64)
  endif()
else()
  target_sources(part_sha256 PRIVATE "${crypto}/cpuid.c" "${crypto}/ctype.c")
  # OpenSSL asks the CPU from the .init section, which zig's start-up files do not run.
  file(CONFIGURE OUTPUT constructor.h CONTENT "void OPENSSL_cpuid_setup(void) __attribute__((constructor));\n")
  set_source_files_properties("${crypto}/cpuid.c" PROPERTIES COMPILE_OPTIONS
                                                             "-include;${CMAKE_CURRENT_BINARY_DIR}/constructor.h")
  set(scripts sha/asm/sha512-x86_64 x86_64cpuid)
  set(flavour elf)
  if(APPLE)
    set(flavour macosx)
  elseif(WIN32)
    set(flavour mingw64)
  endif()
endif()
set(outputs sha256.S cpuid.S)
foreach(script output IN ZIP_LISTS scripts outputs)
  add_custom_command(OUTPUT ${output}
                     COMMAND "${CMAKE_COMMAND}" -E env "CC='${CMAKE_C_COMPILER}' ${CMAKE_C_COMPILER_ARG1}"
                             perl "${crypto}/${script}.pl" ${flavour} ${output}
                     COMMENT "Writing ${output}" VERBATIM)
  set_source_files_properties(${output} PROPERTIES LANGUAGE C COMPILE_OPTIONS -xassembler-with-cpp)
  target_sources(part_sha256 PRIVATE ${output})
endforeach()
