// Turns what a failed link's inputs show into findings, in the order in which a linker meets them.
#include "explain/explain.h"
#include "explain/findings.h"
#include "explain/surroundings.h"
#include "image/demangle.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kSymbolUndefined = {kSymbolUnresolved, Severity::Error, "does not link: undefined symbol {}"};
constexpr Fault kDefinedTwice = {kDuplicateDefinition, Severity::Error,
                                 "does not link: multiple definitions of {}"};
constexpr Fault kLibraryNotFoundByLinker = {kLibraryNotFound, Severity::Error,
                                            "does not link: the linker cannot find {}"};
constexpr Fault kInputNotLinkable = {kInputIncompatible, Severity::Error,
                                     "does not link: the linker cannot use {}"};

class LinkExplainer {
 public:
  LinkExplainer(const FailedLink& failed, const std::string& user)
      : failed_(failed), link_(failed.link), user_(user) {}

  Findings explain() && {
    using enum InputFault::Effect;
    for (const LinkItem& item : link_.missing) addLibrary({failed_, item});
    if (!findings_.empty()) return std::move(findings_);
    const std::vector<InputFault> faults = findInputFaults(failed_);
    addFaults(faults, Stops);
    if (!findings_.empty()) return std::move(findings_);
    addFaults(faults, Fails);
    addDuplicates();
    // The other linkers check what a shared library imports in some releases, or for some libraries.
    const bool checksLibraries = linkerOf(link_) == Linker::Gnu;
    addUndefined(/*ofObjects=*/true, checksLibraries);
    if (findings_.empty() && !checksLibraries) addUndefined(/*ofObjects=*/false, true);
    if (findings_.empty()) addFaults(faults, MayFail);
    return std::move(findings_);
  }

 private:
  Finding start(const Fault& fault, const Strings& words = {}) const {
    Finding finding(fault, user_, failed_.arch, words);
    if (!link_.line.output.empty()) finding.diskPath = absolutePath(link_.line.output);
    finding.linkFailed = true;
    return finding;
  }

  void addLibrary(const MissingLibrary& library) {
    Finding& finding = findings_.emplace_back(start(kLibraryNotFoundByLinker, {library.spelled()}));
    finding.library = library.spelled();
    if (const Answer answer = findCause(library)) addExplanation(*answer, failed_.target, finding);
  }

  void addFaults(const std::vector<InputFault>& faults, InputFault::Effect effect) {
    for (const InputFault& fault : faults) {
      if (fault.effect != effect) continue;
      Finding& finding = findings_.emplace_back(start(kInputNotLinkable, {fault.input}));
      finding.library = fault.input;
      addExplanation(fault.explanation, failed_.target, finding);
    }
  }

  void addDuplicates() {
    for (const Duplicate& duplicate : failed_.resolution.duplicates) {
      const Name name = parseSymbol(link_.format, duplicate.symbol);
      Finding& finding = findings_.emplace_back(start(kDefinedTwice, {name.text}));
      finding.rawSymbol = duplicate.symbol;
      finding.symbol = name.text;
      Strings definers(duplicate.definers.size());
      for (const auto& [text, definer] :
           llvm::zip(definers, llvm::ArrayRef(duplicate.definers).take_front(3)))
        text = failed_.describe(definer);
      finding.details = {{"in", abridged(definers)}};
      if (const Answer answer = findCause(Clash{failed_, name, duplicate.definers[0], duplicate.definers[1]}))
        addExplanation(*answer, failed_.target, finding);
    }
  }

  /// A library whose own dependency is not found lacks all that it would get from there.
  bool addLostDependencies(const Undefined& undefined) {
    bool found = false;
    for (const IndirectLibrary& library : link_.indirect) {
      if (library.image != nullptr || library.user != undefined.users.front().image) continue;
      found = true;
      if (lost_.insert(&library).second)
        addLibrary({failed_, {LinkItem::Kind::File, library.name}, &library});
    }
    return found;
  }

  // An input that could not be read may define the rest, and Microsoft's linker has names of its own. Beside
  // a library for another CPU, only a definition that was found is evidence.
  bool isShown(const Finding& finding) const {
    if (link_.lacksLibrary) return inTable("wrong-architecture library-not-linked", finding.cause);
    return !finding.cause.empty() ||
           (failed_.resolution.complete && !(link_.followsDirectives && finding.rawSymbol.starts_with("__")));
  }

  void addUndefined(bool ofObjects, bool ofLibraries) {
    Surroundings surroundings(failed_.store, failed_.build, link_.format, failed_.arch);
    std::vector<const Undefined*> missing;
    std::vector<StringRef> symbols;
    for (const Undefined& undefined : failed_.resolution.undefined) {
      // Where symbols may stay undefined, the link still fails on one that no other file can define.
      if (allowsUndefined(link_) && !undefined.mustBeLocal && !hasInternalLinkage(undefined.symbol)) continue;
      if (undefined.ofLibrary ? !ofLibraries || addLostDependencies(undefined) : !ofObjects) continue;
      missing.push_back(&undefined);
      surroundings.index.want(symbols.emplace_back(undefined.symbol));
    }
    if (missing.empty()) return;
    const Evidence evidence = surroundings.ofLink(failed_, std::move(symbols));
    for (const Undefined* undefined : missing) {
      const std::string& symbol = evidence.nameOf(undefined->symbol).text;
      Finding finding = start(kSymbolUndefined, {symbol});
      finding.rawSymbol = undefined->symbol;
      finding.symbol = symbol;
      finding.details = {{"needs", finding.symbol}};
      if (undefined->ofLibrary) finding.aspect = undefined->users.front().name();
      explainSymbol({.raw = undefined->symbol,
                     .evidence = evidence,
                     .format = link_.format,
                     .build = failed_.build,
                     .target = failed_.target,
                     .users = undefined->users,
                     .failed = &failed_,
                     .undefined = undefined},
                    finding);
      if (isShown(finding)) findings_.push_back(std::move(finding));
    }
  }

  const FailedLink& failed_;
  const Link& link_;
  const std::string& user_;
  llvm::DenseSet<const IndirectLibrary*> lost_;
  Findings findings_;
};

}  // namespace

Findings explainLinkFailure(const Link& link, const std::string& user, const Build* build,
                            const Store& store) {
  Link whole = link;
  whole.knowsIndirect = true;
  if (link.format == Format::Elf) whole.indirect = findIndirectLibraries(link, store);
  Findings findings;
  // With no object to name a CPU, a library or an input can still be at fault.
  for (const std::string& arch : link.arches.empty() ? Strings{""} : link.arches) {
    const FailedLink failed(whole, arch, build, store);
    llvm::move(LinkExplainer(failed, user).explain(), std::back_inserter(findings));
  }
  return findings;
}

}  // namespace linkproof
