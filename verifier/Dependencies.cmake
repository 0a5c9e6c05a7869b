# Finds the verifier's libraries, static where possible, as the target linkproof_dependencies.

set(install_hint
    "Debian or Ubuntu: apt-get install llvm-19-dev libzstd-dev zlib1g-dev libarchive-dev libcli11-dev "
    "libtomlplusplus-dev libpugixml-dev libssl-dev\n"
    "macOS: brew install llvm libarchive cli11 tomlplusplus pugixml openssl\n"
    "Or set LINKPROOF_EXECUTABLE to a linkproof that is already built.")
string(CONCAT install_hint ${install_hint})

set(brew_prefixes /opt/homebrew/opt /usr/local/opt)
if(NOT LLVM_DIR)
  file(GLOB llvm_prefixes /usr/lib/llvm-19 /usr/lib/llvm-[2-9][0-9] /usr/lib/llvm[12][0-9])
  list(TRANSFORM brew_prefixes APPEND /llvm OUTPUT_VARIABLE brew_llvm)
endif()
# LLVM's version file accepts only its own major version, so the floor is tested afterwards.
find_package(LLVM CONFIG QUIET HINTS ${llvm_prefixes} ${brew_llvm})
if(NOT LLVM_FOUND OR LLVM_VERSION_MAJOR LESS 19)
  set(found "none")
  if(LLVM_FOUND)
    set(found "${LLVM_PACKAGE_VERSION}")
  endif()
  unset(LLVM_DIR CACHE)
  message(FATAL_ERROR "LinkProof needs LLVM 19 or later to build its verifier, and found ${found}.\n"
                      "${install_hint}")
endif()

list(TRANSFORM brew_prefixes APPEND /libarchive OUTPUT_VARIABLE brew_libarchive)
list(APPEND CMAKE_PREFIX_PATH ${brew_libarchive})
find_package(LibArchive QUIET)
find_package(CLI11 CONFIG QUIET)
find_package(pugixml CONFIG QUIET)
set(OPENSSL_USE_STATIC_LIBS ON)
find_package(OpenSSL QUIET COMPONENTS Crypto)
find_package(Threads REQUIRED)
find_path(LINKPROOF_TOML_INCLUDE_DIR toml++/toml.h)
mark_as_advanced(LINKPROOF_TOML_INCLUDE_DIR)
if(NOT LibArchive_FOUND OR NOT CLI11_FOUND OR NOT pugixml_FOUND OR NOT OpenSSL_FOUND OR NOT LINKPROOF_TOML_INCLUDE_DIR)
  message(FATAL_ERROR "LinkProof needs libarchive, CLI11, toml++, pugixml and OpenSSL to build its verifier.\n"
                      "${install_hint}")
endif()

add_library(linkproof_dependencies INTERFACE)
target_include_directories(linkproof_dependencies SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${LibArchive_INCLUDE_DIRS}
                                                                   "${LINKPROOF_TOML_INCLUDE_DIR}")
target_link_libraries(linkproof_dependencies INTERFACE CLI11::CLI11 OpenSSL::Crypto Threads::Threads)

# A shared libarchive brings libxml2 and ICU, which triple the time to start. The static one needs
# only its compressors and, on Debian, Nettle, which is under the LGPL and so stays shared.
set(static_libraries "")
foreach(name pugixml archive lzma zstd bz2 z)
  find_library(LINKPROOF_STATIC_${name} lib${name}.a)
  mark_as_advanced(LINKPROOF_STATIC_${name})
  list(APPEND static_libraries "${LINKPROOF_STATIC_${name}}")
endforeach()
find_library(LINKPROOF_SHARED_nettle libnettle.so)
mark_as_advanced(LINKPROOF_SHARED_nettle)
if(EXISTS /etc/debian_version AND LINKPROOF_SHARED_nettle AND NOT static_libraries MATCHES "NOTFOUND")
  target_link_libraries(linkproof_dependencies INTERFACE ${static_libraries} "${LINKPROOF_SHARED_nettle}")
else()
  target_link_libraries(linkproof_dependencies INTERFACE LibArchive::LibArchive pugixml::pugixml)
endif()
target_link_libraries(linkproof_dependencies INTERFACE LLVMObject LLVMDemangle LLVMSupport)
