#include "run/failed_link.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Process.h>

#include "explain/advice.h"
#include "explain/explain.h"
#include "image/lto.h"
#include "link/compile_again.h"
#include "link/driver.h"
#include "link/execute.h"
#include "rules/link/link_inputs.h"
#include "rules/rules.h"
#include "run/findings.h"

namespace linkproof {
namespace {

namespace sys = llvm::sys;

Expected<std::string> errorsOf(const Strings& command) {
  llvm::SmallString<128> path;
  Expected<Program> program = Program::find(command);
  if (!program) return program.takeError();
  if (const std::error_code code = sys::fs::createTemporaryFile("linkproof", "txt", path))
    return llvm::errorCodeToError(code);
  const llvm::FileRemover remover(path);
  program->run(path.c_str());
  return readText(onDisk(path)).value_or("");
}

/// Only a failed link pays for the question.
std::vector<Strings> commandsBehind(const Strings& command) {
  if (!findDriver(command)) return {};
  return llvm::expectedToOptional(linkerCommands(command, errorsOf)).value_or(std::vector<Strings>());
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

/// Whether all the places that a Microsoft linker searches are known. lld-link can find Visual Studio by
/// itself.
bool showsItsDirectories(const Link& link) {
  const auto namesSdk = [](StringRef word) {
    return inTable("winsysroot* vctoolsdir* winsdkdir*", word.substr(1).lower());
  };
  return linkerOf(link) != Linker::Lld ||
         (llvm::none_of(link.driverCommand, namesSdk) && (!kOnWindows || sys::Process::GetEnv("LIB")));
}

Link asTheLinkerSawIt(LinkLine line, bool hasBuiltInDirectories, const Link& asGiven,
                      const Session& session) {
  line.output = asGiven.line.output;
  if (!asGiven.line.linker.empty()) line.linker = asGiven.line.linker;
  line.format = asGiven.format;
  line.hasSources = asGiven.line.hasSources;
  // GCC passes its inputs on in a response file of its own, which is gone by now.
  const auto isResponseFile = [](const LinkItem& item) { return item.name.starts_with("@"); };
  if (llvm::any_of(line.items, isResponseFile)) {
    const auto at = llvm::find_if(llvm::reverse(line.items), isResponseFile);
    std::vector<LinkItem> items = asGiven.line.items;
    for (LinkItem& item : items) item.staticOnly = item.staticOnly || at->staticOnly;
    line.items.insert(at.base(), items.begin(), items.end());
    llvm::erase_if(line.items, isResponseFile);
    line.libraryDirectories.insert(line.libraryDirectories.begin(), asGiven.line.libraryDirectories.begin(),
                                   asGiven.line.libraryDirectories.end());
    llvm::append_range(line.runPaths, asGiven.line.runPaths);
    if (!line.allowsUndefined) line.allowsUndefined = asGiven.line.allowsUndefined;
    line.allowsDuplicates = line.allowsDuplicates || asGiven.line.allowsDuplicates;
    line.checksLibraries = line.checksLibraries && asGiven.line.checksLibraries;
    line.bindsLocally = line.bindsLocally || asGiven.line.bindsLocally;
  }
  Link outline{.line = {.sysroot = line.sysroot, .linker = line.linker, .microsoft = line.microsoft},
               .format = asGiven.format,
               .arches = asGiven.arches};
  for (const LinkInput& input : asGiven.inputs) {
    const StringRef arch = input.file->ok() ? bitcodeArch(input.file->buffers.front()->getBuffer()) : "";
    if (outline.arches.empty() && !arch.empty()) outline.arches = {arch.str()};
  }
  Link link = findInputs(std::move(line),
                         {outline.arches, hasBuiltInDirectories ? builtInDirectories(outline) : Strings()},
                         session.store);
  link.lacksLibrary = llvm::any_of(link.notFound, [](StringRef name) { return name.starts_with("-l"); });
  // A compiler may leave a file that is not there out of its linker's command.
  for (const LinkItem& item : asGiven.missing) {
    const auto isSame = [&](const LinkItem& other) { return other.name == item.name; };
    if (item.kind == LinkItem::Kind::File && llvm::none_of(link.missing, isSame))
      link.missing.push_back(item);
  }
  return link;
}

std::vector<Link> linksBehind(const Strings& driverCommand, const Link& asGiven, const Session& session) {
  std::vector<Link> links;
  for (const Strings& command : commandsBehind(driverCommand)) {
    if (std::optional<LinkLine> line = llvm::expectedToOptional(parseLinkLine(command, readResponseFile)))
      links.push_back(
          asTheLinkerSawIt(std::move(*line), !llvm::is_contained(command, "-nostdlib"), asGiven, session));
  }
  const bool isKnown = !links.empty();
  if (!isKnown) links.emplace_back(asGiven).notFound.emplace_back(kCompilersOwnLibraries);
  for (Link& link : links) {
    link.driverCommand = driverCommand;
    const bool knowsDirectories = link.line.microsoft ? showsItsDirectories(link) : isKnown;
    // A word that is not named as an input is the value of some option, and a compiler's own objects are
    // gone.
    llvm::erase_if(link.missing, [&](const LinkItem& item) {
      if (item.kind != LinkItem::Kind::File) return !knowsDirectories;
      return libraryNameOf(item.name).empty() && (link.line.hasSources || !inTable("*.o *.obj", item.name));
    });
  }
  return links;
}

Findings explainLinks(const std::vector<Link>& links, const Session& session, const std::string& user) {
  Findings findings;
  for (const Link& link : links) {
    // A library that exists only for another CPU is why -l found nothing.
    Link passedOver = link;
    passedOver.inputs = link.passedOver;
    llvm::move(checkLinkInputs(passedOver, user, session.buildOrNull()), std::back_inserter(findings));
    llvm::move(explainLinkFailure(link, user, session.buildOrNull(), session.store),
               std::back_inserter(findings));
    // What a library of this build lacks is told best by loading it.
    const auto isOfLibrary = [](const Finding& finding) {
      return finding.rule == &kSymbolUnresolved && !finding.aspect.empty();
    };
    if (Findings own = llvm::all_of(findings, isOfLibrary) ? explainByLibraries(session, link) : Findings();
        !own.empty())
      findings = std::move(own);
  }
  llvm::erase_if(findings, [&](const Finding& finding) {
    return session.policy.allows(finding.rawSymbol) && finding.rule == &kSymbolUnresolved;
  });
  return findings;
}

}  // namespace

Findings explainFailure(const Session& session, const Link& asGiven, const std::string& user) {
  const Strings& given = session.options.linkCommand;
  if (!asGiven.line.hasSources || asGiven.line.microsoft)
    return explainLinks(linksBehind(given, asGiven, session), session, user);
  const Recompilation objects(given);
  std::optional<LinkLine> line = llvm::expectedToOptional(parseLinkLine(objects.command(), readResponseFile));
  if (!line) return {};
  const Link link = findInputs(std::move(*line), {.arches = asGiven.arches}, session.store);
  return explainLinks(linksBehind(objects.command(), link, session), session, user);
}

std::string withoutCause(const Link& link, const std::string& user) {
  return cat(
      "the cause of the failed link of ", user, " was not found. LinkProof searched its ",
      counted(link.inputs.size(), "input"),
      " for missing libraries, undefined and duplicate symbols, and code that cannot be linked together");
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
