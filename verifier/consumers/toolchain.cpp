#include "consumers/toolchain.h"

#include "link/driver.h"
#include "link/execute.h"

namespace linkproof {
namespace {

bool isMicrosofts(const Strings& linkCommand) {
  const std::optional<LinkLine> line = llvm::expectedToOptional(parseLinkLine(linkCommand, readNoFile));
  return line && line->microsoft;
}

Error mustSucceed(const Workspace& workspace, const Strings& command) {
  Expected<ToolRun> run = workspace.run(command);
  if (!run) return run.takeError();
  if (run->ok()) return Error::success();
  return failure(command.front(), " cannot build an empty program (",
                 run->timedOut ? "it did not finish in time" : run->complaint(),
                 "); check the compiler and its flags in CC, CXX, CFLAGS, CXXFLAGS and LDFLAGS");
}

}  // namespace

ToolchainCommands commandsFromEnvironment(const std::string& sysroot) {
  ToolchainCommands all;
  for (const auto& [language, variable, usual, flags] :
       {std::tuple(Language::C, "CC", Strings{"cc", "gcc", "clang"}, "CFLAGS"),
        std::tuple(Language::Cxx, "CXX", Strings{"c++", "g++", "clang++"}, "CXXFLAGS")}) {
    const std::string given = environmentValue(variable);
    Strings words = findTool({given}) ? Strings{given} : shellWords(given);
    if (words.empty()) words = {findTool(usual).value_or(usual.front())};
    if (!sysroot.empty()) words.push_back(cat("--sysroot=", sysroot));
    llvm::append_range(words, shellWords(environmentValue(flags)));
    all[language] = {words, words};
    llvm::append_range(all[language].link, shellWords(environmentValue("LDFLAGS")));
  }
  return all;
}

Strings Driver::linkCommand(const Strings& flags, const std::string& output) const {
  Strings command = commands.link;
  llvm::append_range(command, isMicrosofts(command) ? Strings{cat("/out:", output)} : Strings{"-o", output});
  llvm::append_range(command, flags);
  llvm::append_range(command, commands.libraries);
  return command;
}

Link Driver::inputsOf(const Strings& flags, const Store& store, bool staticOnly) const {
  Strings command = {emptyLink.line.microsoft ? "link" : "cc"};
  llvm::append_range(command, flags);
  LinkLine line = llvm::expectedToOptional(parseLinkLine(command, readResponseFile)).value_or(LinkLine());
  line.format = emptyLink.format;
  line.sysroot = emptyLink.line.sysroot;
  for (LinkItem& item : line.items) item.staticOnly = item.staticOnly || staticOnly;
  return findInputs(std::move(line), {emptyLink.arches, emptyLink.line.libraryDirectories}, store);
}

const Driver& Drivers::of(Language language) const {
  if (!commands_.contains(language)) language = commands_.begin()->first;
  return drivers_.get(language, [&] {
    Driver driver{commands_.at(language)};
    if (Error error = prepare(language, driver)) driver.problem = llvm::toString(std::move(error));
    return driver;
  });
}

Error Drivers::prepare(Language language, Driver& driver) const {
  Expected<std::string> source =
      workspace_.write(language == Language::C ? ".c" : ".cpp", "int main(void) { return 0; }\n");
  if (!source) return source.takeError();
  const bool microsoft = isMicrosofts(driver.commands.link);
  driver.object = workspace_.newPath(microsoft ? ".obj" : ".o");
  Strings compile = driver.commands.compile;
  llvm::append_range(compile, microsoft ? Strings{"/c", cat("/Fo", driver.object),
                                                  cat(language == Language::C ? "/Tc" : "/Tp", *source)}
                                        : Strings{"-c", "-o", driver.object, *source});
  if (Error error = mustSucceed(workspace_, compile)) return error;
  const Strings command = driver.linkCommand({driver.object}, workspace_.newPath(".exe"));
  if (Error error = mustSucceed(workspace_, command)) return error;
  Expected<std::vector<Link>> links = linksOf(command, workspace_, store_);
  if (!links) return links.takeError();
  driver.emptyLink = links->front();
  for (const Link& slice : *links) {
    for (const std::string& arch : slice.arches) addOnce(driver.emptyLink.arches, arch);
  }
  return Error::success();
}

Expected<std::vector<Link>> linksOf(const Strings& command, const Workspace& workspace, const Store& store) {
  Expected<LinkLine> given = parseLinkLine(command, readResponseFile);
  if (!given) return given.takeError();
  const auto errorsOf = [&](const Strings& question) -> Expected<std::string> {
    Expected<ToolRun> answer = workspace.run(question);
    if (!answer) return answer.takeError();
    return answer->errors;
  };
  Expected<std::vector<Strings>> commands = linkerCommands(command, errorsOf);
  if (!commands) return commands.takeError();
  std::vector<Link> links;
  for (const Strings& words : *commands) {
    Expected<LinkLine> line = parseLinkLine(words, readResponseFile);
    if (!line) return line.takeError();
    if (!given->linker.empty()) line->linker = given->linker;
    if (given->format) line->format = given->format;
    links.push_back(findInputs(std::move(*line), {}, store));
  }
  if (links.empty()) links.push_back(findInputs(std::move(*given), {}, store));
  return links;
}

}  // namespace linkproof
