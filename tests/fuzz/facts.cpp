// What a build leaves for the verifier: its facts, steps, link records, stamps and generated build files.
#include "build/post_build.h"
#include "cli/arguments.h"
#include "cli/stamp.h"
#include "fuzz.h"
#include "link/record.h"

void linkproof::fuzzOne(StringRef bytes) {
  if (llvm::sys::fs::create_directories("out/CMakeFiles/LinkProof")) std::abort();
  for (const StringRef name : {"project.facts", "config-.files"})
    inputFile(bytes, cat("out/CMakeFiles/LinkProof/", name));
  Build build = llvm::cantFail(readBuild("out/CMakeFiles/LinkProof", "config-"));
  for (const BuildTarget& target : build.targets) {
    build.closureOf(target);
    for (const std::string& file : target.files) build.ownerOf(file);
  }
  build.binaryDirectory = absolutePath("out");
  inputFile(bytes, "out/build.ninja");
  postBuildCommands(build);

  const auto [target, inputs] = bytes.split('\n');
  llvm::cantFail(writeLinkRecord(build.factsDirectory, "/output", {target.str(), {inputs.str()}}));
  recordedLink(build, "/output", Store());

  Options options;
  options.stamp = options.record = inputFile(bytes, "record");
  unchangedFiles(options);
  const std::vector<StringRef> step = piecesOf(bytes, ';');
  llvm::consumeError(parseOptions({step.begin(), step.end()}).takeError());
}
