// The whole of `linkproof check`, on a package or anything else.
#include "fuzz.h"
#include "report/report.h"
#include "run/findings.h"
#include "run/session.h"

void linkproof::fuzzOne(StringRef bytes) {
  // A zip file is known by its name.
  constexpr StringRef kZipNames[] = {
      "x-1-cp312-cp312-manylinux1_x86_64.whl", "x.jar", "x.aar", "x.apk", "x.aab", "x.nupkg", "x.app.zip"};
  const StringRef name = bytes.starts_with("PK") ? kZipNames[bytes.size() % std::size(kZipNames)] : "x.tar";
  Session session(Options{.paths = {inputFile(bytes, name)}, .jobs = 1});
  llvm::cantFail(session.open());
  llvm::cantFail(session.load(session.options.paths));
  for (Verdict& verdict : session.verdicts) {
    const Report report{findingsOf(verdict, session.policy)};
    for (const auto& [name, write] : kFormats) write(report, {}, llvm::nulls());
  }
}
