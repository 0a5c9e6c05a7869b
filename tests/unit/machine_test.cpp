// What differs between the machines that the verifier runs on.
#include <gmock/gmock.h>

#include "base/path.h"

namespace linkproof {
namespace {

TEST(Paths, WindowsSpellingsBecomeOne) {
  EXPECT_EQ(fromWindowsPath(R"(c:\a/b\é.dll)"), "C:/a/b/é.dll");
  EXPECT_EQ(fromWindowsPath(R"(\\?\c:\a)"), "C:/a");
  EXPECT_EQ(fromWindowsPath(R"(\\?\UNC\server\share\a)"), "//server/share/a");
}

TEST(Paths, ADriveIsARoot) {
  EXPECT_EQ(parentPath("C:/a"), "C:/");
  EXPECT_TRUE(isRoot("C:/"));
  EXPECT_EQ(foldedPath("C:/a/../../b"), "C:/b");
  EXPECT_EQ(pathBetween("C:/a/bin", "C:/lib"), "/../../lib");
  EXPECT_EQ(pathBetween("C:/a/bin", "D:/a/lib"), std::nullopt);
}

}  // namespace
}  // namespace linkproof
