#include <gmock/gmock.h>

#include "link/command_line.h"
#include "package/wheel_tags.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

using testing::ElementsAre;

LinkLine parsed(StringRef command) {
  return llvm::cantFail(
      parseLinkLine(splitWords(command), [](const std::string&) { return std::optional<std::string>(); }));
}

TEST(LinkLine, ArchFlagsWinOverTheTriple) {
  EXPECT_THAT(parsed("clang --target=x86_64-apple-macos12 -arch arm64").arches, ElementsAre("arm64"));
  EXPECT_EQ(parsed("clang --target=x86_64-apple-macos12 -arch arm64").minOs.str(), "12.0");
}

TEST(LinkLine, ACrossCompilerHasItsTargetInItsName) {
  EXPECT_THAT(parsed("ccache /opt/bin/aarch64-linux-gnu-g++-12 a.o").arches, ElementsAre("arm64"));
  EXPECT_THAT(parsed("x86_64-linux-gnu-gcc -m32 a.o").arches, ElementsAre());
}

TEST(WheelName, ACompressedSetExpands) {
  const std::vector<WheelTag> tags =
      tagsInFileName("x-1.0-2-cp311.cp312-abi3-manylinux1_x86_64.manylinux_2_5_x86_64 (1).whl");
  ASSERT_EQ(tags.size(), 4U);
  EXPECT_EQ(tags.front().str(), "cp311-abi3-manylinux1_x86_64");
  EXPECT_TRUE(tagsInFileName("download.whl").empty());
}

TEST(StandardCxx, IsToldByTheOutermostScope) {
  for (const StringRef name : {"_Znwm", "__ZNSt3__15mutex4lockEv", "_ZTVN10__cxxabiv117__class_type_infoE",
                               "_ZTIi", "_ZTv0_n24_NSoD1Ev"}) {
    EXPECT_TRUE(isStandardCxx(name)) << name.str();
  }
  for (const StringRef name : {"_Z1fSs", "_ZN3app5CacheISt6vectorIiEE1kE", "_ZTI1C", "puts"})
    EXPECT_FALSE(isStandardCxx(name)) << name.str();
}

}  // namespace
}  // namespace linkproof
