#include "explain/explain.h"

#include <llvm/ADT/SetVector.h>

#include <map>

#include "explain/causes.h"
#include "explain/surroundings.h"
#include "image/demangle.h"
#include "plan/settle.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kSymbolMissing = {kSymbolUnresolved, Severity::Error, "will not load"};
constexpr Fault kSymbolUndefined = {kSymbolUnresolved, Severity::Error, "does not link"};

using Users = llvm::StringMap<std::vector<SymbolUser>>;

Users usersAmong(const Strings& inputs, StringRef arch, const std::vector<StringRef>& symbols,
                 const Store& store) {
  Users users;
  if (inputs.empty()) return users;
  for (const StringRef raw : symbols) users[raw];
  for (const std::string& path : inputs) {
    for (const Image& image : store.open(onDisk(path)).binary.images) {
      if (image.kind != ImageKind::Object || image.arch != arch || !image.symbols) continue;
      image.symbols->forEach([&](const Symbol& symbol) {
        const auto entry = symbol.defined ? users.end() : users.find(symbol.name);
        if (entry != users.end()) entry->second.push_back({objectName(onDisk(path), image), path});
      });
    }
  }
  return users;
}

void nameUsers(const std::vector<SymbolUser>& users, Finding& finding) {
  llvm::SmallSetVector<StringRef, 8> names;
  for (const SymbolUser& user : users) names.insert(user.name);
  if (!names.empty())
    finding.details.insert(finding.details.begin() + 1, {"from", abridged({names.begin(), names.end()})});
}

void explainOne(Question question, const std::vector<SymbolUser>& users, Finding& finding) {
  nameUsers(users, finding);
  question.arch = finding.arch;
  if (question.build != nullptr && !users.empty()) {
    const BuildTarget* owner = question.build->ownerOf(users.front().path);
    if (owner != nullptr && owner->type == TargetType::StaticLibrary) question.userTarget = owner;
  }
  if (const Answer answer = findCause(question)) {
    finding.cause = answer->cause;
    finding.definer = answer->definer;
    if (!answer->found.empty()) finding.details.push_back({"found", answer->found});
    finding.details.push_back({"cause", cat(answer->reason, " [", answer->cause, "]")});
    finding.fix = answer->fix;
  }
  finding.group = cat(finding.file, finding.arch, finding.cause, finding.fix);
}

/// The unresolved imports of one image in one trial.
struct Failure {
  const Trial* trial = nullptr;
  size_t user = 0;
  std::vector<Finding*> findings;

  const Image& image() const { return *trial->nodes[user].image; }
};

void explainImage(const Unit& unit, const Failure& failure, Surroundings& surroundings) {
  const Image& image = failure.image();
  const std::string& path = failure.findings.front()->diskPath;
  const Strings linkInputs =
      unit.build != nullptr && !path.empty() ? recordedLinkInputs(*unit.build, path) : Strings();
  std::vector<StringRef> symbols;
  symbols.reserve(failure.findings.size());
  for (const Finding* finding : failure.findings) symbols.emplace_back(finding->rawSymbol);
  const Users users = usersAmong(linkInputs, image.arch, symbols, unit.store());
  // What is too new has its cause already.
  if (failure.findings.front()->rule != &kSymbolUnresolved) {
    for (Finding* finding : failure.findings) nameUsers(users.lookup(finding->rawSymbol), *finding);
    return;
  }
  const Evidence evidence =
      surroundings.ofLoad(unit, *failure.trial, failure.user, linkInputs, std::move(symbols));
  const BuildTarget* target = compiledOwner(unit.build, path);
  for (Finding* finding : failure.findings) {
    const bool leftToLoader = image.format == Format::MachO &&
                              unit.openImports[*finding->import].import->library == Import::kAnywhere;
    explainOne({finding->rawSymbol, evidence, image.format, unit.build, target, nullptr, leftToLoader},
               users.lookup(finding->rawSymbol), *finding);
  }
}

/// Some of the symbols that a warning leaves to a host, each as if it were missing.
Findings sampleOf(const Unit& unit, const Finding& warning) {
  constexpr size_t kSample = 32;
  Findings each;
  for (const size_t index : llvm::ArrayRef(warning.leftToHost).take_front(kSample)) {
    each.push_back(aboutImport(unit, unit.openImports[index], kSymbolMissing));
    each.back().details = {{"needs", ""}};
    each.back().import = index;
  }
  return each;
}

/// Lends a warning the objects and the first cause of its sample.
void explainUnderlinked(const Findings& each, Finding& warning) {
  Strings objects;
  for (const Finding& finding : each) {
    if (finding.details.size() > 1 && finding.details[1].label == "from")
      addOnce(objects, finding.details[1].text);
  }
  if (!objects.empty()) warning.details.push_back({"from", abridged(objects)});
  const auto explained = llvm::find_if(each, [](const Finding& finding) { return !finding.cause.empty(); });
  if (explained == each.end()) return;
  warning.cause = explained->cause;
  warning.details.push_back({"cause", cat("for ", explained->symbol, ", ", explained->details.back().text)});
  warning.fix = warning.group = cat(explained->fix, "; or name the program that loads it with --host");
}

}  // namespace

void explainLoadFailures(const Unit& unit, Findings& findings) {
  std::map<std::tuple<const Trial*, size_t, const Rule*>, Failure> failures;
  const auto add = [&](Finding& finding) {
    const OpenImport& open = unit.openImports[*finding.import];
    Failure& failure =
        failures.try_emplace({open.trial, open.node, finding.rule}, Failure{open.trial, open.node})
            .first->second;
    failure.findings.push_back(&finding);
  };
  std::deque<std::pair<Findings, Finding*>> samples;
  for (Finding& finding : findings) {
    if (unit.build != nullptr && !finding.leftToHost.empty())
      llvm::for_each(samples.emplace_back(sampleOf(unit, finding), &finding).first, add);
    if (finding.import) add(finding);
  }

  std::map<std::pair<Format, StringRef>, Surroundings> shared;
  const auto surroundingsOf = [&](const Image& image) -> Surroundings& {
    return shared.try_emplace({image.format, image.arch}, unit.store(), unit.build, image.format, image.arch)
        .first->second;
  };
  for (const auto& [key, failure] : failures) {
    SymbolIndex& index = surroundingsOf(failure.image()).index;
    for (const Finding* finding : failure.findings) index.want(finding->rawSymbol);
  }
  for (const auto& [key, failure] : failures) explainImage(unit, failure, surroundingsOf(failure.image()));
  for (const auto& [each, warning] : samples) explainUnderlinked(each, *warning);
}

Findings explainLinkFailure(const Link& link, const std::string& user, const Build* build,
                            const Store& store) {
  Findings findings;
  const std::string output = link.line.output.empty() ? "" : absolutePath(link.line.output);
  for (const std::string& arch : link.arches) {
    Resolution resolution = resolveLink(link, arch);
    // Where symbols may stay undefined, the link still fails on one that no other file can define.
    llvm::erase_if(resolution.undefined, [&](const Undefined& undefined) {
      return allowsUndefined(link) && !undefined.mustBeLocal && !hasInternalLinkage(undefined.symbol);
    });
    Surroundings surroundings(store, build, link.format, arch);
    std::vector<StringRef> symbols;
    symbols.reserve(resolution.undefined.size());
    for (const Undefined& undefined : resolution.undefined)
      surroundings.index.want(symbols.emplace_back(undefined.symbol));
    if (symbols.empty()) continue;
    const Evidence evidence = surroundings.ofLink(link, std::move(symbols));
    const BuildTarget* target = compiledOwner(build, output);
    for (const Undefined& undefined : resolution.undefined) {
      Finding finding(kSymbolUndefined, user, arch);
      finding.rawSymbol = undefined.symbol;
      finding.symbol = evidence.nameOf(undefined.symbol).text;
      finding.details = {{"needs", finding.symbol}};
      finding.fix = "define it, or link the library that does";
      finding.diskPath = output;
      finding.linkFailed = true;
      explainOne({undefined.symbol, evidence, link.format, build, target}, undefined.users, finding);
      // An input that could not be read may define the rest.
      // Beside a library that was not found, only a definition at hand is evidence.
      const bool isShown = link.lacksLibrary ? inTable("wrong-architecture library-not-linked", finding.cause)
                                             : resolution.complete || !finding.cause.empty();
      if (isShown) findings.push_back(std::move(finding));
    }
  }
  return findings;
}

}  // namespace linkproof
