#include "support/sandbox.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Program.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/text.h"

namespace linkproof {

Sandbox::Sandbox() {
  llvm::SmallString<128> path;
  if (llvm::sys::fs::createUniqueDirectory("linkproof test", path))
    throw std::runtime_error("no temporary directory");
  root_ = std::filesystem::canonical(path.str().str()).string() + "/work";
  std::filesystem::create_directory(root_);
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(std::filesystem::path(root_).parent_path(), ignored);
}

Result Sandbox::run(const std::string& script) const {
  const std::string prelude =
      R"(SOURCE_DIR=$1 BINARY_DIR=$2; cd "$3"; set -e; . "$1/tests/support/tools.sh"; )";
  const std::string log = root_ + "/../log";
  std::filesystem::remove(log);
  const int status = llvm::sys::ExecuteAndWait(
      "/bin/bash",
      {"bash", "-c", prelude + script, "bash", LINKPROOF_SOURCE_DIR, LINKPROOF_BINARY_DIR, root_},
      std::nullopt, {StringRef(), StringRef(log), StringRef(log)});
  return {status, read("../log")};
}

std::string Sandbox::sh(const std::string& script) const {
  const Result result = run(script);
  if (result.status != 0) throw std::runtime_error(cat("this script failed:\n", script, "\n", result.output));
  return result.output;
}

void Sandbox::write(const std::string& path, const std::string& text) const {
  const std::filesystem::path file = root_ + "/" + path;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << text;
}

std::string Sandbox::read(const std::string& path) const {
  std::ostringstream text;
  text << std::ifstream(root_ + "/" + path, std::ios::binary).rdbuf();
  return text.str();
}

std::string Sandbox::verdict(const std::string& arguments) const {
  const Result result = run("linkproof check --format json " + arguments);
  auto report = llvm::expectedToOptional(llvm::json::parse(result.output));
  if (!report) return cat("exit ", result.status, ": ", result.output);
  Strings findings;
  bool failed = false;
  for (const llvm::json::Value& value : *report->getAsObject()->getArray("findings")) {
    const auto field = [&](StringRef key) { return value.getAsObject()->getString(key).value_or(""); };
    if (field("severity") == "unverified") continue;
    failed = failed || field("severity") == "error";
    addOnce(findings,
            cat(field("severity"), " ", field("rule"), field("cause").empty() ? "" : " ", field("cause")));
  }
  EXPECT_EQ(result.status, failed ? 1 : 0) << arguments;
  llvm::sort(findings);
  return llvm::join(findings, "; ");
}

std::string Sandbox::imports(const std::string& arguments) const {
  return sh(
      "linkproof check --format json " + arguments +
      R"sh( | jq -j '.summary.imports | [to_entries[] | select(.value > 0) | "\(.value) \(.key)"] | join(", ")')sh");
}

unsigned setting(const char* name, unsigned otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : static_cast<unsigned>(std::stoul(text));
}

}  // namespace linkproof
