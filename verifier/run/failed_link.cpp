#include "run/failed_link.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>

#include "explain/explain.h"
#include "link/execute.h"
#include "rules/link/link_inputs.h"
#include "rules/rules.h"
#include "run/findings.h"

namespace linkproof {
namespace {

namespace sys = llvm::sys;

// A compiler driver adds libraries and directories of its own, and with -### it prints its linker's
// command without running it. Only a failed link pays for the question.
std::vector<Strings> linkerCommands(const Strings& command) {
  const std::optional<size_t> driver = findDriver(command);
  if (!driver) return {};
  Strings question(command.begin() + static_cast<std::ptrdiff_t>(*driver), command.end());
  if (isLinker(question.front())) return {question};
  if (!showsItsCommands(question.front())) return {};
  question.insert(question.begin() + 1, "-###");
  llvm::SmallString<128> answerPath;
  if (sys::fs::createTemporaryFile("linkproof", "txt", answerPath)) return {};
  const std::optional<Program> program = llvm::expectedToOptional(Program::find(question));
  if (program) program->run(answerPath.c_str());
  const std::string answer = readText(onDisk(answerPath)).value_or("");
  if (sys::fs::remove(answerPath)) return {};
  std::vector<Strings> commands;
  for (const StringRef line : lines(answer)) {
    Strings words = splitWords(line);
    if (!words.empty() && isLinker(words.front())) commands.push_back(std::move(words));
  }
  return commands;
}

/// An ELF program's link fails too on what its shared libraries import. The fault is then a library's.
Findings explainByLibraries(const Session& session, const Link& link) {
  if (link.format != Format::Elf || link.line.shared || !session.build) return {};
  Findings findings;
  for (const LinkInput& input : link.inputs) {
    const BuildTarget* owner = session.build->ownerOf(input.place.path);
    if (owner == nullptr || owner->type != TargetType::SharedLibrary) continue;
    Options options = session.options;
    options.paths = owner->files;
    options.together = false;
    Session alone(options, session);
    if (Verdict* verdict = alone.loadQuietly())
      llvm::move(findingsOf(*verdict, alone.policy), std::back_inserter(findings));
  }
  llvm::erase_if(findings, [](const Finding& finding) {
    return finding.rule != &kSymbolUnresolved || finding.severity != Severity::Error;
  });
  if (findings.empty()) return {};
  llvm::StringSet<> defined;
  for (const LinkInput& input : link.inputs) {
    for (const Image& image : input.file->binary.images) {
      if (!image.symbols) continue;
      image.symbols->forEach([&](const Symbol& symbol) {
        if (symbol.defined && symbol.exported) defined.insert(symbol.name);
      });
    }
  }
  llvm::erase_if(findings, [&](const Finding& finding) { return defined.contains(finding.rawSymbol); });
  return findings;
}

}  // namespace

Findings explainFailure(const Session& session, const Link& asGiven, const std::string& user) {
  std::vector<Link> links;
  for (const Strings& command : linkerCommands(session.options.linkCommand)) {
    std::optional<LinkLine> line = llvm::expectedToOptional(parseLinkLine(command, readResponseFile));
    if (!line) continue;
    line->output = asGiven.line.output;
    if (!asGiven.line.linker.empty()) line->linker = asGiven.line.linker;
    line->format = asGiven.format;
    line->hasSources = asGiven.line.hasSources;
    // GCC passes its inputs on in a response file of its own, which is gone by now.
    if (llvm::any_of(line->items, [](const LinkItem& item) { return item.name.starts_with("@"); })) {
      llvm::erase_if(line->items, [](const LinkItem& item) { return item.name.starts_with("@"); });
      line->items.insert(line->items.begin(), asGiven.line.items.begin(), asGiven.line.items.end());
      llvm::append_range(line->libraryDirectories, asGiven.line.libraryDirectories);
      if (!line->allowsUndefined) line->allowsUndefined = asGiven.line.allowsUndefined;
    }
    Link& link = links.emplace_back(findInputs(std::move(*line), {.arches = asGiven.arches}, session.store));
    link.lacksLibrary = llvm::any_of(link.notFound, [](StringRef name) { return name.starts_with("-l"); });
  }
  if (links.empty()) links.emplace_back(asGiven).notFound.emplace_back("the compiler's own libraries");

  Findings findings;
  for (Link& link : links) {
    // A library that exists only for another CPU is why -l found nothing.
    Link passedOver = link;
    passedOver.inputs = link.passedOver;
    llvm::move(checkLinkInputs(passedOver, user, session.buildOrNull()), std::back_inserter(findings));
    llvm::move(explainLinkFailure(link, user, session.buildOrNull(), session.store),
               std::back_inserter(findings));
    if (findings.empty()) findings = explainByLibraries(session, link);
  }
  llvm::erase_if(findings, [&](const Finding& finding) {
    return session.policy.allows(finding.rawSymbol) && !finding.rawSymbol.empty();
  });
  return findings;
}

void foldIntoInputs(Findings& findings) {
  std::map<size_t, Strings> lost;
  std::map<std::pair<StringRef, StringRef>, size_t> inputs;
  for (const auto& [index, finding] : llvm::enumerate(findings)) {
    if (finding.rule == &kArchMismatch) inputs.try_emplace({finding.arch, finding.library}, index);
  }
  for (Finding& finding : findings) {
    const auto input = inputs.lower_bound({finding.arch, finding.definer});
    if (finding.definer.empty() || input == inputs.end() || input->first.first != finding.arch ||
        !input->first.second.starts_with(finding.definer)) {
      finding.definer.clear();
    } else {
      lost[input->second].push_back(finding.symbol);
    }
  }
  for (auto& [index, symbols] : lost) {
    findings[index].details.push_back({"needs", abridged(symbols)});
    findings[index].symbols = std::move(symbols);
    findings[index].cause = "wrong-architecture";
  }
  llvm::erase_if(findings, [](const Finding& finding) { return !finding.definer.empty(); });
}

}  // namespace linkproof
