#include "explain/explain.h"

#include <map>

#include "explain/findings.h"
#include "explain/surroundings.h"
#include "rules/rules.h"
#include "verdict/verdict.h"

namespace linkproof {
namespace {

using Users = llvm::StringMap<std::vector<LinkedImage>>;

Users usersAmong(const Strings& inputs, StringRef arch, const std::vector<StringRef>& symbols,
                 const Store& store) {
  Users users;
  if (inputs.empty()) return users;
  for (const StringRef raw : symbols) users[raw];
  for (const std::string& path : inputs) {
    for (const Image& image : store.open(onDisk(path)).binary.images) {
      if (image.kind != ImageKind::Object || !takesPartIn(image.format, arch, image) || !image.symbols)
        continue;
      image.symbols->forEach([&](const Symbol& symbol) {
        const auto entry = symbol.defined ? users.end() : users.find(symbol.name);
        if (entry != users.end()) entry->second.push_back({path, &image});
      });
    }
  }
  return users;
}

/// The unresolved imports of one image in one process.
struct Failure {
  const LoadResult* process = nullptr;
  size_t user = 0;
  std::vector<Finding*> findings;

  const Image& image() const { return *process->nodes[user].image; }
};

void explainImage(const Verdict& verdict, const Failure& failure, Surroundings& surroundings) {
  const Image& image = failure.image();
  const std::string& path = failure.findings.front()->diskPath;
  const Strings linkInputs = verdict.deployment.linkInputsOf(onDisk(path));
  std::vector<StringRef> symbols;
  symbols.reserve(failure.findings.size());
  for (const Finding* finding : failure.findings) symbols.emplace_back(finding->rawSymbol);
  Users users = usersAmong(linkInputs, image.arch, symbols, verdict.store());
  // What is too new has its cause already.
  if (failure.findings.front()->rule != &kSymbolUnresolved) {
    for (Finding* finding : failure.findings) nameUsers(users.lookup(finding->rawSymbol), *finding);
    return;
  }
  const Evidence evidence =
      surroundings.ofLoad(verdict, *failure.process, failure.user, linkInputs, std::move(symbols));
  const BuildTarget* target = compiledOwner(verdict.deployment.build, path);
  for (Finding* finding : failure.findings) {
    const bool leftToLoader = image.format == Format::MachO &&
                              verdict.imports[finding->imports.front()].import->library == Import::kAnywhere;
    explainSymbol({.raw = finding->rawSymbol,
                   .evidence = evidence,
                   .format = image.format,
                   .build = verdict.deployment.build,
                   .target = target,
                   .leftToLoader = leftToLoader,
                   .users = users[finding->rawSymbol],
                   .loaded = &image},
                  *finding);
  }
}

/// Some of the symbols that a warning leaves to a host, each as if it were missing.
Findings sampleOf(const Verdict& verdict, const Finding& warning) {
  constexpr size_t kSample = 32;
  Findings each;
  for (const size_t index : llvm::ArrayRef(warning.imports).take_front(kSample)) {
    each.push_back(verdict.about({kSymbolUnresolved, Severity::Error}, verdict.imports[index]));
    each.back().details = {{"needs", ""}};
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
  for (const Detail& detail : explained->details) {
    if (detail.label == "cause")
      warning.details.push_back({"cause", cat("for ", explained->symbol, ", ", detail.text)});
  }
  warning.fix = warning.group =
      cat(explained->fix, "; or, if this file is a plugin, name the program that loads it with --host");
}

}  // namespace

void explainLoadFailures(const Verdict& verdict, Findings& findings) {
  std::map<std::tuple<const LoadResult*, size_t, const Rule*>, Failure> failures;
  const auto add = [&](Finding& finding) {
    const UnboundImport& unbound = verdict.imports[finding.imports.front()];
    Failure& failure = failures
                           .try_emplace({unbound.process, unbound.node, finding.rule},
                                        Failure{unbound.process, unbound.node})
                           .first->second;
    failure.findings.push_back(&finding);
  };
  std::deque<std::pair<Findings, Finding*>> samples;
  for (Finding& finding : findings) {
    if (finding.imports.empty() || !finding.acceptedBy.empty()) continue;
    if (verdict.imports[finding.imports.front()].hasOwnCause()) continue;
    if (verdict.deployment.build != nullptr && finding.rule == &kUnderlinked)
      llvm::for_each(samples.emplace_back(sampleOf(verdict, finding), &finding).first, add);
    if (finding.symbols.empty() && finding.rule != &kVersionUnresolved) add(finding);
  }

  std::map<std::pair<Format, StringRef>, Surroundings> shared;
  const auto surroundingsOf = [&](const Image& image) -> Surroundings& {
    return shared
        .try_emplace({image.format, image.arch}, verdict.store(), verdict.deployment.build, image.format,
                     image.arch)
        .first->second;
  };
  for (const auto& [key, failure] : failures) {
    SymbolIndex& index = surroundingsOf(failure.image()).index;
    for (const Finding* finding : failure.findings) index.want(finding->rawSymbol);
  }
  for (const auto& [key, failure] : failures) explainImage(verdict, failure, surroundingsOf(failure.image()));
  for (const auto& [each, warning] : samples) explainUnderlinked(each, *warning);
}

}  // namespace linkproof
