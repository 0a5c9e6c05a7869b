// A universal link may take one thin library for each slice.
#include "support/sandbox.h"

namespace linkproof {
namespace {

class UniversalLink : public Sandbox {
 protected:
  UniversalLink() {
    sh(R"(ARCH='arm64 x86_64' macobj user.o 'extern int d; int* p = &d;'; ARCH='arm64 x86_64' macobj alone.o 'int a;'
          dylib arm/libd.dylib 'int d;'; dylib arm/libother.dylib 'int other;'; ARCH=x86_64 dylib intel/libd.dylib 'int d;')");
  }

  Result link(const std::string& inputs) const {
    return run(
        R"(linkproof link -- clang-19 --target=arm64-apple-macos11 -arch arm64 -arch x86_64 -isysroot "$SDK" -B "$SOURCE_DIR/examples/toolchain/bin" )"
        "--ld-path=$(command -v ld64.lld-19) -mlinker-version=956 -dynamiclib -undefined dynamic_lookup -o "
        "out.dylib " +
        inputs);
  }
};

TEST_F(UniversalLink, EachSliceMayHaveADylibOfItsOwn) {
  EXPECT_THAT(link("user.o arm/libd.dylib intel/libd.dylib"), IsSilent());
  for (const std::string arm : {"", "arm/libother.dylib"})
    EXPECT_THAT(link("user.o intel/libd.dylib " + arm), Fails("error[arch-mismatch]", "intel/libd.dylib"))
        << arm;
}

TEST_F(UniversalLink, XarchGivesAnInputToOneSlice) {
  const auto given = [](const std::string& arch, const std::string& directory) {
    return " -Xarch_" + arch + " -Wl,-weak_library," + directory + "/libd.dylib";
  };
  EXPECT_THAT(link("user.o" + given("arm64", "arm") + given("x86_64", "intel")), IsSilent());
  EXPECT_THAT(link("alone.o" + given("arm64", "arm")), IsSilent());
  EXPECT_THAT(link("user.o" + given("arm64", "intel") + given("x86_64", "arm")),
              Fails("error[arch-mismatch]"));
}

}  // namespace
}  // namespace linkproof
