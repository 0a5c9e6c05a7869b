// The forms in which other programs write text and XML.
#include <gmock/gmock.h>

#include "base/plist.h"
#include "package/android_manifest.h"

namespace linkproof {
namespace {

std::string valueIn(StringRef element) {
  Expected<llvm::json::Object> list =
      parsePlist(cat("<plist><dict><key>k</key>", element, "</dict></plist>"));
  return list ? list->getString("k").value_or("no string").str() : llvm::toString(list.takeError());
}

TEST(Text, AByteOrderMarkTellsTheEncodingAndIsDropped) {
  using namespace std::string_literals;
  for (const std::string& bytes : {"aé"s, "\uFEFFaé"s, "\xFF\xFE\x61\0\xE9\0"s, "\xFE\xFF\0\x61\0\xE9"s})
    EXPECT_EQ(decodeText(bytes), "aé");
}

TEST(Xml, TextMayHaveEntitiesCommentsAndCdata) {
  EXPECT_EQ(valueIn("<string>a&#46;b&#x2F;&amp;lt;</string>"), "a.b/&lt;");
  EXPECT_EQ(valueIn("<string>a<![CDATA[<b>&amp;]]><!-- c -->d</string>"), "a<b>&amp;d");
  EXPECT_EQ(valueIn("<string/>"), "");
}

TEST(Xml, ABrokenOrDeepListIsRefused) {
  EXPECT_THAT(valueIn("<string>a"), testing::HasSubstr("property list"));
  std::string deep;
  for (const StringRef tag : {"<array>", "</array>"}) {
    for (int level = 0; level < 50000; ++level) deep += tag;
  }
  EXPECT_THAT(valueIn(deep), testing::HasSubstr("limit"));
}

TEST(Xml, AnAttributeMayHoldAnyText) {
  const AndroidManifest manifest = readAndroidManifest(
      R"(<manifest><application a:label="x > y" a:extractNativeLibs='false'/><uses-sdk a:minSdkVersion="&#50;4"/></manifest>)");
  EXPECT_EQ(manifest.minSdk, 24U);
  EXPECT_FALSE(manifest.extractsLibraries);
}

}  // namespace
}  // namespace linkproof
