// Each package of popular-packages.txt, checked as a new user would: alone, and with no option. LLVM's own
// tools must confirm every error and warning.
#include "base/text.h"
#include "support/sandbox.h"

namespace linkproof {
namespace {

class Popular : public Sandbox {
 protected:
  void confirm(const std::string& tarball) const {
    sh("rm -rf package; tar xf " + tarball + " --delay-directory-restore");
    const std::string findings = sh(
        "finding linkproof check --format json " + tarball +
        R"sh( | jq -r '.findings[] | select(.severity != "unverified") | "\(.rule) \(.file | sub(".*!"; "")) \(.library // .symbols[0] // .symbol // "" | sub("[(].*"; ""))"')sh");
    for (const StringRef finding : lines(findings)) {
      EXPECT_THAT(run(cat("set -- ", finding, R"sh(
        case $1 in
          external-dependency) llvm-readobj-19 --needed-libs "$2" | grep -x " *$3"; test -z "$(find package -iname "$3")" ;;
          underlinked) { llvm-nm-19 -Du "$2" || llvm-nm-19 -u "$2"; } | grep "[ _]$3$"; llvm-nm-19 --defined-only $([[ $2 == *darwin* || $2 == *ios* ]] || echo -D) "$2" >defined; ! grep " $3$" defined ;;
          load-refused) test $(($(llvm-objdump-19 --macho -p "$2" | awk '$1 == "stroff" { print $2 }') % 8)) != 0 ;;
          host-api-unavailable) abi=${2#*.abi}; llvm-nm-19 -Duj "$2" | grep ^_ZN2v8 | sort >wanted
            llvm-nm-19 -DUj "$LINKPROOF_TEST_CORPUS"/judges/node-*/lib/libnode.so."${abi%%.*}" | sort | comm -13 - wanted | llvm-cxxfilt-19 | grep -F "$3" ;;
          segment-misaligned) readelf -lW "$2" | grep 'LOAD .* 0x1000$' ;;
          *) false ;;
        esac)sh")),
                  Exits(0))
          << finding.str();
    }
  }
};

TEST_F(Popular, EveryErrorAndWarningIsListedAndConfirmed) {
  sh(R"(ln -s "${LINKPROOF_TEST_CORPUS:?run scripts/fetch-corpus}/popular" .)");
  const std::string list = sh(R"(grep -v '^#' "$SOURCE_DIR/tests/peers/popular-packages.txt")");
  EXPECT_GE(lines(list).size(), 100U);
  const auto isUnverified = [](StringRef line) { return line.contains("unverified"); };
  EXPECT_LE(llvm::count_if(lines(list), isUnverified), std::ssize(lines(list)) / 20);
  for (const StringRef line : lines(list)) {
    const auto [package, expected] = line.split(' ');
    std::string tarball = cat("popular/", package.ltrim('@'), ".tgz");
    std::replace_if(
        tarball.begin() + 8, tarball.end(), [](char letter) { return letter == '@' || letter == '/'; }, '-');
    EXPECT_EQ(verdict(tarball), expected.str()) << package.str();
    if (!expected.empty()) confirm(tarball);
  }
}

}  // namespace
}  // namespace linkproof
