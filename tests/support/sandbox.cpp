#include "support/sandbox.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Program.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/json.h"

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
      R"(SOURCE_DIR=$1 BINARY_DIR=$2; cd "$3"; set -eo pipefail; . "$1/tests/support/tools.sh"; )";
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

llvm::json::Object Sandbox::report(const std::string& arguments) const {
  const Result result = run("linkproof check --format json " + arguments);
  std::optional<llvm::json::Object> report = llvm::expectedToOptional(parseJsonObject(result.output));
  const auto mustFail = [&] {
    return report->getObject("summary")->getInteger("errors") != 0 ||
           (StringRef(arguments).contains("--strict") && !report->getArray("findings")->empty());
  };
  if (!report || result.status != (mustFail() ? 1 : 0))
    throw std::runtime_error(cat("check ", arguments, " ended with ", result.status, ":\n", result.output));
  return std::move(*report);
}

std::string Sandbox::verdict(const std::string& arguments) const {
  const llvm::json::Object whole = report(arguments);
  Strings findings;
  for (const llvm::json::Value& value : *whole.getArray("findings")) {
    const auto field = [&](StringRef key) { return value.getAsObject()->getString(key).value_or(""); };
    addOnce(findings,
            cat(field("severity"), " ", field("rule"), field("cause").empty() ? "" : " ", field("cause")));
  }
  llvm::sort(findings);
  return llvm::join(findings, "; ");
}

std::string Sandbox::imports(const std::string& arguments) const {
  const llvm::json::Object whole = report(arguments);
  Strings counts;
  for (const StringRef fate : {"bound", "missing", "accepted", "assumed", "unverified"}) {
    const int64_t count = whole.getObject("summary")->getObject("imports")->getInteger(fate).value();
    if (count > 0) counts.push_back(cat(count, " ", fate));
  }
  return llvm::join(counts, ", ");
}

unsigned setting(const char* name, unsigned otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : static_cast<unsigned>(std::stoul(text));
}

}  // namespace linkproof
