// An ordinary archive in an unusual form gives what the plain one gives.
#include "support/sandbox.h"

namespace linkproof {
namespace {

class ArchiveForms : public Sandbox {
 protected:
  /// `pack` makes `archive` of the directory d, in which a program has or lacks its library.
  void expectRead(const std::string& archive, const std::string& pack) const {
    sh(R"(rm -rf d; lib d/libd.so 'int d;'; exe d/app 'extern int d; int main(void) { return d; }' d/libd.so -Wl,-rpath,'$ORIGIN'
          touch d/empty; rm -f )" +
       archive + "\n" + pack);
    EXPECT_EQ(verdict(archive), "") << pack;
    sh("lib d/libd.so 'int other;'; rm " + archive + "\n" + pack);
    EXPECT_EQ(verdict(archive), "error symbol-unresolved") << pack;
  }
};

TEST_F(ArchiveForms, AJarMayStartWithALaunchScript) {
  const auto launched = [](const std::string& flags) {
    return "rm -f plain.zip; zip -qr " + flags +
           R"( plain.zip d; printf '#!/bin/sh\nexec java -jar "$0"\n' | cat - plain.zip >a.jar)";
  };
  for (const std::string& pack : {launched(""), launched("") + "; zip -qA a.jar", launched("-fz")})
    expectRead("a.jar", pack);
  sh("mkdir dist; cp a.jar dist; zip -q outer.zip a.jar");
  EXPECT_EQ(verdict("dist"), "error symbol-unresolved");
  EXPECT_EQ(verdict("outer.zip"), "error symbol-unresolved");
  sh("truncate -s -30 a.jar");
  EXPECT_THAT(check("a.jar"), Exits(2, "a.jar: the archive is truncated or corrupt"));
}

TEST_F(ArchiveForms, AZipMayHaveALongComment) {
  for (const std::string size : {"20000", "65535"}) {
    expectRead("a.zip",
               "zip -qr a.zip d; python3 -c 'import zipfile\nwith zipfile.ZipFile(\"a.zip\", \"a\") as z: "
               "z.comment = b\"c\" * " +
                   size + "'");
  }
}

TEST_F(ArchiveForms, AnLzmaZipMayHaveAnEmptyMember) {
  expectRead("a.zip", R"(python3 -c 'import zipfile
with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_LZMA) as z:
    for name in ("app", "empty", "libd.so"): z.write("d/" + name)')");
}

TEST_F(ArchiveForms, WhatCannotBeReadIsNotCalledCorrupt) {
  expectRead("a.tar.zst", "tar c d | zstd -q --long=27 >a.tar.zst");
  sh("tar c d | zstd -q --long=30 >a.tar.zst; zip -qrP secret a.zip d");
  EXPECT_THAT(check("a.tar.zst"),
              AllOf(Exits(2, "a.tar.zst", "limit of 128 MiB", "--long=27"), Lacks("corrupt")));
  EXPECT_THAT(check("a.zip"), AllOf(Exits(2, "a.zip", "encrypted"), Lacks("corrupt")));
}

}  // namespace
}  // namespace linkproof
