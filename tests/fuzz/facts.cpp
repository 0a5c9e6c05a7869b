// What a build leaves for the verifier: its facts, its requests, and the records of links and checks.
#include "build/steps/record.h"
#include "fuzz.h"
#include "link/record.h"

void linkproof::fuzzOne(StringRef bytes) {
  if (llvm::sys::fs::create_directories("out/CMakeFiles/LinkProof")) std::abort();
  for (const StringRef name : {"project.facts", "config-.files", "requests", ".0.0.record"})
    inputFile(bytes, cat("out/CMakeFiles/LinkProof/", name));
  const Build build = llvm::cantFail(readBuild("out/CMakeFiles/LinkProof", "config-"));
  for (const BuildTarget& target : build.targets) {
    build.closureOf(target);
    for (const std::string& file : target.files) build.ownerOf(file);
  }

  const auto [target, inputs] = bytes.split('\n');
  llvm::cantFail(writeLinkRecord(build.factsDirectory, "/output", {target.str(), {inputs.str()}}));
  recordedLink(build, "/output", Store());

  const Requests requests = llvm::cantFail(readRequests("out/CMakeFiles/LinkProof/requests", "config-"));
  llvm::consumeError(validate(requests, build));
  for (const BuildCheck& check : checksOf(requests)) optionsOf(requests, check, build);
  Records(requests).read({BuildCheck::Kind::Configuration, &requests.propagation});
}
