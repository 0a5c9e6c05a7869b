// The settings file in a build, and a build directory as one thing to check or accept.
#include "support/consumer.h"

namespace linkproof {
namespace {

class GateAdoption : public Consumer {
 protected:
  static constexpr const char* kBroken = "add_library(user SHARED user.c)\nverify_arch_and_symbols(user)";
};

TEST_F(GateAdoption, AChangeToTheSettingsChecksAgain) {
  project(kBroken);
  EXPECT_THAT(make(), Fails("needs  used"));
  write("src/linkproof.toml", "format = 'sarif'\nallow-undefined = 'used'\n");
  EXPECT_THAT(build(), AllOf(IsSilent(), Lacks("sarif")));
  sh("sleep 0.05");
  write("src/linkproof.toml", "allow-undefined = 'other'\n");
  EXPECT_THAT(build(), Fails("needs  used"));
  write("src/linkproof.toml", "alow-undefined = 'used'\n");
  EXPECT_THAT(build(), Fails("linkproof.toml:1", "did you mean"));
}

TEST_F(GateAdoption, SettingsThatComeLaterAreNoticed) {
  plainProject("add_library(used SHARED used.c)");
  EXPECT_THAT(make(verifyAll()), IsSilent());
  sh("sleep 0.05");
  write("src/pyproject.toml", "[tool.linkproof]\narch = 'arm64'\n");
  EXPECT_THAT(build(), Fails("error[arch-", "arm64"));
}

TEST_F(GateAdoption, ABuildDirectoryIsOneReportWithEachTargetsOptions) {
  project(
      std::string(kBroken) +
      "\nadd_library(allowed MODULE user.c)\nadd_library(second SHARED user.c)\nadd_library(unchecked SHARED "
      "user.c)\n"
      "verify_arch_and_symbols(allowed ALLOW_UNDEFINED used)\nverify_arch_and_symbols(second HOST python)");
  EXPECT_THAT(make("-DLINKPROOF_MODE=warn"), Exits(0));
  EXPECT_EQ(
      sh("finding linkproof check --format json out | jq -r '.findings[] | .severity + \" \" + (.file | "
         "sub(\".*/\"; \"\"))'"),
      "error libsecond.so\nerror libuser.so\n");
  EXPECT_THAT(check("--format github out"), Exits(1, "file=src/CMakeLists.txt,line=6"));
  EXPECT_THAT(check("--allow-undefined used out"), IsSilent());
}

TEST_F(GateAdoption, WhatIsAcceptedOfABuildPassesInAnotherAndNothingNewDoes) {
  sh("OS=macos13 macobj src/new.o 'int newer;'");
  project(
      std::string(kBroken) +
      "\ntarget_link_options(user PRIVATE LINKER:-undefined,dynamic_lookup \"${CMAKE_SOURCE_DIR}/new.o\")\n"
      "add_library(intel STATIC used.c)\nset_target_properties(intel PROPERTIES OSX_ARCHITECTURES "
      "x86_64)\nverify_arch_propagation()");
  EXPECT_THAT(make(std::string(kMac) + "-DLINKPROOF_MODE=warn"),
              Exits(0, "[arch-not-propagated]", "[min-os-too-new]", "[symbol-unresolved]"));
  EXPECT_THAT(run("linkproof accept out"), Exits(0, "in src/linkproof.toml"));
  EXPECT_THAT(read("src/linkproof.toml"), Not(HasSubstr(root_)));
  EXPECT_THAT(check("out"), IsSilent());
  const std::string elsewhere = std::string("cmake -S copy -B far/away \"-DCMAKE_PREFIX_PATH=$BINARY_DIR\"") +
                                kMac + "; cmake --build far/away --config Debug";
  EXPECT_THAT(run("cp -r src copy; " + elsewhere), IsSilent());
  EXPECT_THAT(run("echo 'int fresh(void); int f(void) { return fresh(); }' >>copy/user.c; " + elsewhere),
              AllOf(Fails("needs  fresh"), Lacks("needs  used")));
}

// Debian's GoogleTest has versioned libraries, and programs that link them. Here one has a fault to accept.
TEST_F(GateAdoption, TheManualsStepsLeadToAGatedBuild) {
  sh(R"(cp -r /usr/src/googletest project; cd project
        echo 'void old_fault(); void (*keeps_old_fault)() = old_fault;' >googletest/src/gtest-all.cc
        echo 'int main() {}' | tee googletest/src/gtest_main.cc >app.cc
        sed -i 's/^option(BUILD_GMOCK.*/set(BUILD_GMOCK OFF)\nset(BUILD_SHARED_LIBS ON CACHE BOOL "")/' CMakeLists.txt
        echo 'add_executable(app app.cc)
              target_link_libraries(app -Wl,--no-as-needed,--allow-shlib-undefined gtest)' >>CMakeLists.txt)");
  const auto step = [&](int number, const std::string& then) {
    return run(
        "cd project; sed -n '/^" + std::to_string(number) +
        R"([.] /,/^[0-9][.] /p' "$SOURCE_DIR/docs/adopting.md" | sed -n '/```./,/```$/ { /```/!p }' )" +
        then);
  };
  EXPECT_THAT(step(1, "| bash -e"), Exits(1, "errors will not stop the build", "warning[symbol-unresolved]",
                                          "error[symbol-unresolved]", "libgtest.so.1."));
  EXPECT_THAT(step(2, ">linkproof.toml"), Exits(0));
  EXPECT_THAT(step(4, "| bash -e"), Exits(0, "accepted"));
  EXPECT_THAT(step(5, "| bash -e"), AllOf(IsSilent(), Lacks("will not stop")));
  sh("echo 'void fresh(); void (*keeps_fresh)() = fresh;' >>project/googletest/src/gtest-all.cc");
  EXPECT_THAT(run("cmake --build project/build"), AllOf(Fails("needs  fresh"), Lacks("old_fault")));
}

TEST_F(GateAdoption, ADriversStubStandsForTheDriver) {
  const auto withLibraryIn = [&](const std::string& directory, const std::string& options) {
    sh("lib src/" + directory + "/libdriver.so 'int used(void) { return 0; }' -Wl,-soname,libdriver.so.1");
    project("add_library(user SHARED user.c)\ntarget_link_libraries(user PRIVATE \"${CMAKE_SOURCE_DIR}/" +
            directory + "/libdriver.so\")\nverify_arch_and_symbols(user STRICT " + options + ")");
    return remake();
  };
  EXPECT_THAT(withLibraryIn("stubs", ""), IsSilent());
  EXPECT_THAT(withLibraryIn("lib", ""), Fails("error[library-not-found]", "with PROVIDED"));
  EXPECT_THAT(withLibraryIn("lib", "PROVIDED libdriver.so.1"), IsSilent());
  // The linker saw what the driver has, so neither excuses another symbol.
  write("src/user.c",
        "int dropped(void);\nint user(void) { return dropped(); }\nint used(void);\nvoid* p = used;\n");
  EXPECT_THAT(withLibraryIn("stubs", ""), Fails("needs  dropped"));
  EXPECT_THAT(withLibraryIn("lib", "PROVIDED libdriver.so.1"), Fails("needs  dropped"));
}

}  // namespace
}  // namespace linkproof
