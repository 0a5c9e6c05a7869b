# Labels: `conda` needs the tools of scripts/install-conda-tools, `corpus` the packages of scripts/fetch-corpus, and
# `long` takes many minutes. `package` needs the release for x86_64 Linux in dist/, and `release` all of it. A test
# whose tool is missing fails. A suite whose name starts with Conda, Corpus or Long gets that label.
find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/fuzz/[^/]+$")
add_executable(linkproof_tests ${sources})
add_dependencies(linkproof_tests linkproof)
# Most of a file's time goes into GoogleTest's templates, so several are compiled as one. Private names must differ.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(linkproof_tests PROPERTIES UNITY_BUILD ON)
endif()
set_target_properties(linkproof_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
target_include_directories(linkproof_tests PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(linkproof_tests PRIVATE linkproof_core GTest::gmock GTest::gtest_main)
target_compile_definitions(linkproof_tests PRIVATE LINKPROOF_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                   LINKPROOF_BINARY_DIR="${PROJECT_BINARY_DIR}")
# LLVM's include directory may hold libc++abi's cxxabi.h, which clashes with libstdc++.
target_compile_definitions(linkproof_tests PRIVATE GTEST_HAS_CXXABI_H_=0)
target_precompile_headers(linkproof_tests PRIVATE <gmock/gmock.h> <llvm/Support/JSON.h>)
if(NOT MSVC)
  # The tests' time goes into the programs that they run.
  target_compile_options(linkproof_tests PRIVATE -O0)
endif()

set(needs_conda "Ld64.*:Peers.*:Conda*")
set(not_here "Differential.Dyld")
if(APPLE)
  set(not_here "")
endif()
set(labelled "${needs_conda}:Corpus*:Long*:Popular.*:Judges.*:DlopenJudges.*:Projects.*:PluginProjects.*:Mutants.*")
string(APPEND labelled ":Installed.*:Release.*:OnWindows.*")
gtest_discover_tests(linkproof_tests TEST_FILTER "-${labelled}:${not_here}" DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

# Runs the tests that match `filter` again as one test, in the environment that follows.
function(add_suite name label filter)
  add_test(NAME ${name} COMMAND linkproof_tests "--gtest_filter=${filter}" --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES LABELS "${label}" ENVIRONMENT "${ARGN}" TIMEOUT 3600 COST 100)
endfunction()

add_suite(Conda.Peers conda "${needs_conda}")
add_suite(Conda.PropagationWithLd64 conda
          "Propagation.*:FailedLinks.OfOtherFormatsGetTheSameCauses:FailedProjects.AForgottenFrameworkIsNamed"
          LINKPROOF_TEST_LD64=1)
add_suite(Corpus corpus "Corpus.*:Popular.*")
add_suite(Corpus.Judges corpus "Judges.*:DlopenJudges.*")
add_suite(Corpus.Projects corpus "Projects.*")
add_suite(Corpus.PluginProjects corpus "PluginProjects.*")
add_suite(Corpus.Mutants corpus "Mutants.*")
add_suite(Long.Differential long "Differential*:Dlopen.*:-${not_here}" LINKPROOF_TEST_SCALE=50)
add_suite(Long.Incremental long "*/Incremental.*" LINKPROOF_TEST_SCALE=24)
add_suite(Long.Tightening long "Tightening*" LINKPROOF_TEST_SCALE=15)
add_suite(Long.Installers long "Installers*" LINKPROOF_TEST_SCALE=8)
foreach(source IN LISTS sources)
  file(STRINGS "${source}" found REGEX "^TEST_F[(](Corpus|Long)[A-Z]")
  list(TRANSFORM found REPLACE "^TEST_F[(](Corpus|Long)([A-Za-z0-9]+).*" "\\1.\\2")
  list(REMOVE_DUPLICATES found)
  foreach(name IN LISTS found)
    string(REGEX MATCH "^[^.]+" label "${name}")
    string(TOLOWER "${label}" label)
    string(REPLACE "." "" suite "${name}")
    add_suite(${name} ${label} "${suite}.*")
  endforeach()
endforeach()
add_suite(Package package "Installed.*")
add_suite(Release release "Release.*")

# The tests of tests/verifier, with each verifier of a release that can run here.
file(GLOB verifier_tests verifier/*.cpp)
set(suites "")
foreach(path IN LISTS verifier_tests)
  file(STRINGS "${path}" found REGEX "^TEST_[FP][(]")
  list(TRANSFORM found REPLACE "^TEST_.[(]([A-Za-z0-9]+).*" "\\1.*:*/\\1.*")
  list(APPEND suites ${found})
endforeach()
list(REMOVE_DUPLICATES suites)
list(FILTER suites INCLUDE REGEX "[.][*]$")
list(JOIN suites ":" suites)
file(STRINGS release/not-under-wine.txt not_under_wine REGEX "^[A-Z*]")
list(JOIN not_under_wine ":" not_under_wine)
foreach(platform linux-x86_64 linux-aarch64 musl-x86_64 windows-x64)
  set(filter "${suites}")
  if(platform MATCHES "windows")
    string(APPEND filter ":OnWindows.*-${not_under_wine}")
  elseif(NOT platform STREQUAL "linux-x86_64")
    string(APPEND filter "-Hardship.Preloaded*")
  endif()
  if(platform MATCHES "aarch64")
    # qemu itself changes which signals a child ignores.
    string(APPEND filter ":Hardship.TheLinkIgnoresAndBlocks*")
  endif()
  add_test(NAME Release.${platform} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/release/with-verifier" ${platform}
                                            $<TARGET_FILE:linkproof_tests> "--gtest_filter=${filter}" --gtest_brief=1)
  set_tests_properties(Release.${platform} PROPERTIES LABELS release TIMEOUT 3600)
endforeach()

# Every CMake test runs with this CMake and Ninja. Each other CMake and generator runs in CI once, and
# the remaining pairs under `long`.
set(cmake_tests "Build.*:Propagation.*:Fixes.*:AddTest.*:VerifyAll.*:Gate*:NamedLibrary.*:AfterInstall.*")
foreach(cmake system 3.22 4)
  foreach(generator "Ninja" "Ninja Multi-Config" "Unix Makefiles")
    string(MAKE_C_IDENTIFIER "${generator}" name)
    set(label long)
    if(cmake STREQUAL "system" AND generator STREQUAL "Ninja")
      continue()
    elseif("${cmake} ${generator}" MATCHES "^(3.22 Unix Makefiles|4 Ninja Multi-Config)$")
      set(label conda)
    endif()
    add_suite(CMake.${cmake}.${name} ${label} "${cmake_tests}" "LINKPROOF_TEST_CMAKE=${cmake}"
              "CMAKE_GENERATOR=${generator}")
  endforeach()
endforeach()

file(GLOB cases CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/cases" cases/*/*.sh)
foreach(case IN LISTS cases)
  string(REGEX REPLACE "[.]sh$" "" name "${case}")
  add_test(NAME Case.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/cases/run" "${PROJECT_BINARY_DIR}"
                                     "${CMAKE_CURRENT_SOURCE_DIR}/cases/${case}")
endforeach()

add_test(NAME Examples COMMAND "${PROJECT_SOURCE_DIR}/examples/run" "${PROJECT_BINARY_DIR}"
                               "${CMAKE_CURRENT_BINARY_DIR}/example builds")
