# LLVM's containers, files, parsers and demanglers, and all that those refer to.

set(support
    ABIBreak APFloat APInt Allocator Chrono CommandLine ConvertUTF ConvertUTFWrapper CrashRecoveryContext DataExtractor
    Debug DebugCounter Errno Error ErrorHandling ExtensibleRTTI FoldingSet FormatVariadic GlobPattern GraphWriter JSON
    MD5 ManagedStatic MemAlloc MemoryBuffer NativeFormatting Path Process Program RandomNumberGenerator SHA1 SHA256
    Signals Signposts SmallPtrSet SmallVector SourceMgr Statistic StringExtras StringMap StringRef StringSaver
    Threading Timer Twine TypeSize Unicode VersionTuple VirtualFileSystem WithColor YAMLParser raw_ostream xxhash)
list(TRANSFORM support REPLACE ".+" "Support/\\0.cpp")
add_part(part_llvm llvm/lib ${support} Demangle/Itanium*.cpp Demangle/Microsoft*.cpp Object/ELF.cpp Object/Error.cpp
         TargetParser/Triple.cpp TargetParser/ARMTargetParser*.cpp Support/Regex.cpp Support/reg*.c)

# What LLVM's own build would find by probing.
set(LLVM_VERSION_MAJOR 19)
set(LLVM_VERSION_MINOR 1)
set(LLVM_VERSION_PATCH 0)
set(PACKAGE_NAME LLVM)
set(PACKAGE_VERSION 19.1)
set(LLVM_HOST_TRIPLE "${CMAKE_SYSTEM_PROCESSOR}-unknown-unknown")
set(BACKTRACE_HEADER execinfo.h)
set(facts LLVM_ENABLE_THREADS LLVM_HAS_ATOMICS HAVE_ERRNO_H HAVE_FCNTL_H HAVE_SIGNAL_H HAVE_SYS_STAT_H HAVE_SYS_TYPES_H)
if(WIN32)
  list(APPEND facts HAVE_DECL_STRERROR_S HAVE_LIBPSAPI HAVE__CHSIZE_S)
  target_link_libraries(part_llvm PUBLIC advapi32 ntdll ole32 psapi shell32 uuid ws2_32)
else()
  list(APPEND facts LLVM_ON_UNIX HAVE_DLFCN_H HAVE_FUTIMES HAVE_GETPAGESIZE HAVE_GETRLIMIT HAVE_GETRUSAGE HAVE_ISATTY
       HAVE_POSIX_SPAWN HAVE_PREAD HAVE_PTHREAD_H HAVE_SETRLIMIT HAVE_STRERROR_R HAVE_SYSCONF HAVE_SYSEXITS_H
       HAVE_SYS_IOCTL_H HAVE_SYS_MMAN_H HAVE_SYS_PARAM_H HAVE_SYS_RESOURCE_H HAVE_SYS_TIME_H HAVE_TERMIOS_H
       HAVE_UNISTD_H)
  if(APPLE)
    list(APPEND facts HAVE_STRUCT_STAT_ST_MTIMESPEC_TV_NSEC)
  else()
    list(APPEND facts HAVE_STRUCT_STAT_ST_MTIM_TV_NSEC)
  endif()
endif()
foreach(fact IN LISTS facts)
  set(${fact} 1)
endforeach()
foreach(header config llvm-config abi-breaking)
  configure_file("${LINKPROOF_SOURCES}/llvm/include/llvm/Config/${header}.h.cmake" include/llvm/Config/${header}.h)
endforeach()
target_include_directories(part_llvm SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/include"
                                                   "${LINKPROOF_SOURCES}/llvm/include")
# Most of these files take less time than the headers that they share.
set_target_properties(part_llvm PROPERTIES CXX_STANDARD 17 UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 32)
if(WIN32)
  # After a `using namespace sys`, this header's `Wait` is ambiguous.
  set_target_properties(part_llvm PROPERTIES UNITY_BUILD_CODE_BEFORE_INCLUDE "#include <llvm/Support/Threading.h>")
endif()
set(clashing Demangle/*.cpp Object/*.cpp Support/reg*.c Support/Program.cpp)
list(TRANSFORM clashing PREPEND "${LINKPROOF_SOURCES}/llvm/lib/")
file(GLOB clashing ${clashing})
set_source_files_properties(${clashing} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(part_llvm PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
