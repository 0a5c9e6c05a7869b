// What only a verifier that runs on Windows meets. tests/release/with-verifier gives these the Windows build.
#include "support/sandbox.h"

namespace linkproof {
namespace {

using OnWindows = Sandbox;

TEST_F(OnWindows, APathMayHaveADriveBackslashesWildcardsAndAnyLetters) {
  sh("lib 'дом/库/bad.so' 'int gone(void); int f(void) { return gone(); }'; cd дом; zip -qr 包.zip 库");
  for (const std::string path : {R"('дом\库\bad.so')", R"("z:${PWD//\//\\}\\дом\\库\\bad.so")",
                                 R"('д*\库\*.SO')", R"("\\\\?\\Z:${PWD//\//\\}\\дом\\库\\bad.so")"}) {
    EXPECT_THAT(check(path), Exits(1, "]: дом/库/bad.so (x86_64) will not load")) << path;
  }
  EXPECT_THAT(check(R"('дом\包.zip')"), Exits(0, "дом/包.zip!库/bad.so"));
}

TEST_F(OnWindows, ALibraryMayBeOnAnotherDrive) {
  sh(R"(lib d/libd.so.1 'int d;'; lib top.so 'extern int d; int* p = &d;' d/libd.so.1; mv d "$WINEPREFIX/drive_c/${PWD//[^a-zA-Z0-9]/}")");
  EXPECT_EQ(verdict("top.so"), "error library-not-found");
  EXPECT_EQ(verdict(R"(--library-path "c:\\${PWD//[^a-zA-Z0-9]/}" top.so)"), "");
}

TEST_F(OnWindows, TheSystemDirectoryIsThatOfThisMachine) {
  sh(R"(name=own${PWD//[^a-zA-Z0-9]/}; msvc "stubs/$name.dll" '__declspec(dllexport) int d(void) { return 0; }'
        msvc a.dll 'int d(void); int f(void) { return d(); }' stubs/*.lib; zip -q a.zip a.dll)");
  EXPECT_EQ(verdict("a.dll"), "error library-not-found");
  sh(R"(cp stubs/*.dll "$WINEPREFIX/drive_c/windows/system32")");
  EXPECT_EQ(imports("a.dll"), "1 bound");
  EXPECT_EQ(verdict("--self-contained a.dll"), "error external-dependency");
  EXPECT_THAT(check("a.zip"), Exits(1));
}

}  // namespace
}  // namespace linkproof
