// The workflow runs tests/native on Macs and on Windows. This keeps its project working until then.
#include "support/sandbox.h"

namespace linkproof {
namespace {

using CorpusNative = Sandbox;

TEST_F(CorpusNative, TheProjectPassesExactlyWhenPythonImportsItsModule) {
  EXPECT_THAT(
      run(R"("$SOURCE_DIR/tests/native/project/run" "$BINARY_DIR" . Ninja "${LINKPROOF_TEST_CORPUS:?}/judges/python-3.13/bin/python3")"),
      AllOf(Exits(0, "ok: passes: import", "ok: fails: import"), Lacks("WRONG")));
}

}  // namespace
}  // namespace linkproof
