#include "build/steps/early.h"

#include "image/name.h"
#include "rules/rules.h"
#include "target/hosts.h"

namespace linkproof {
namespace {

/// The targets that may load this one, and so give it libraries and symbols.
std::vector<const BuildTarget*> possibleLoaders(const Build& build, const BuildTarget& target,
                                                const LoadResult& process) {
  std::vector<const BuildTarget*> loaders;
  for (const BuildTarget& other : build.targets) {
    if (&other == &target || !other.isCompiled() || process.executable() != nullptr) continue;
    const std::string links = StringRef(llvm::join(other.links, " ")).lower();
    const auto embeds = [&](const HostKind* host) { return StringRef(links).contains(host->name); };
    const bool mayOpen = process.host.isKnown() ? llvm::any_of(process.runtimes, embeds)
                                                : other.exports || StringRef(links).contains("dynamic") ||
                                                      process.target.format == Format::MachO;
    if (process.host.kind == Host::Kind::Unknown || (other.type == TargetType::Executable && mayOpen) ||
        other.linksConditionally || llvm::is_contained(build.closureOf(other), &target))
      loaders.push_back(&other);
  }
  return loaders;
}

/// Whether a header has a definition of a name, and not just its declaration.
bool mayDefineInHeader(StringRef text, StringRef name) {
  while (!(text = text.split(name).second).empty()) {
    if (!text.substr(text.find_first_of(";{=")).starts_with(";")) return true;
  }
  return false;
}

// The answer is "no" only for plain text that does not have the name, and has no macro that could make it.
bool mayDefineInSource(const std::string& path, StringRef name) {
  const std::optional<std::string> text =
      inTable("*.c *.cc *.cpp *.cxx *.m *.mm", path) ? readText(onDisk(path)) : std::nullopt;
  if (!text || StringRef(*text).contains(name) || StringRef(*text).contains("#define")) return true;
  return llvm::any_of(llvm::split(*text, '\n'), [&](StringRef line) {
    if (line.starts_with("#") && line.contains('"')) {
      const auto header =
          readText(onDisk(joinPath(parentPath(path), line.split('"').second.split('"').first)));
      return !header || mayDefineInHeader(*header, name);
    }
    const StringRef word =
        line.ltrim().take_while([](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
    return word.size() > 1 &&
           (llvm::all_of(word.take_front(2), llvm::isUpper) || line.starts_with(cat(word, "(")));
  });
}

bool mayDefine(const Build& build, const BuildTarget& loader, const BuildTarget& user, const Name& symbol) {
  // A template's instance, a vtable and an operator are made without being spelled.
  if (!symbol.special.empty() || StringRef(symbol.text).contains('<') || symbol.base.starts_with("operator"))
    return true;
  return llvm::any_of(build.closureOf(loader), [&](const BuildTarget* part) {
    const auto isPrebuilt = [&](const std::string& link) { return build.named(link) == nullptr; };
    const auto mayHaveIt = [&](const std::string& source) {
      return mayDefineInSource(isAbsolute(source) ? source : joinPath(part->directory, source), symbol.base);
    };
    return part != &user && (part->type == TargetType::Imported || part->linksConditionally ||
                             llvm::any_of(part->links, isPrebuilt) || llvm::any_of(part->sources, mayHaveIt));
  });
}

/// Whether a host of the target may not be built yet, or be out of date.
bool awaitsHost(const Build& build, const BuildTarget& target, const Strings& hosts) {
  return llvm::any_of(hosts, [&](const std::string& host) {
    if (hostKindNamed(host) != nullptr) return false;
    const BuildTarget* owner = build.ownerOf(host);
    if (owner != nullptr && owner->type != TargetType::Imported)
      return !llvm::is_contained(build.builtFor({target.name}), owner);
    return isWithin(host, build.binaryDirectory) || onDisk(host).type() == EntryType::Absent;
  });
}

/// Whether a target that is built later may still do away with a finding.
bool mayStillChange(const Verdict& verdict, const BuildTarget& target,
                    const std::vector<const BuildTarget*>& loaders, const Finding& finding) {
  const Build& build = *verdict.deployment.build;
  const UnboundImport* import = finding.imports.empty() ? nullptr : &verdict.imports[finding.imports.front()];
  if (import != nullptr && import->status == ImportStatus::Incurable) return false;
  // Another target's own step may copy a library beside the file.
  if (finding.edge != nullptr && build.builtFor({target.name}).size() < build.targets.size() &&
      llvm::any_of(finding.edge->attempts,
                   [](const Attempt& attempt) { return attempt.candidate.route == Route::Relative; }))
    return true;
  const bool isOwnSymbol = import != nullptr && import->status == ImportStatus::NotExported &&
                           import->node == import->process->rootIndex();
  return llvm::any_of(loaders, [&](const BuildTarget* loader) {
    return !isOwnSymbol ||
           mayDefine(build, *loader, target, parseSymbol(import->user().image->format, import->import->name));
  });
}

}  // namespace

HeldBack holdBack(const BuildCheck& check, Moment moment, const Session& session, Report& report) {
  const Build& build = *session.build;
  const BuildTarget* target = build.named(check.target);
  if (target == nullptr || session.verdicts.empty() || !target->isCompiled()) return {};
  const Verdict& verdict = session.verdicts.front();
  const bool isMember =
      check.kind == BuildCheck::Kind::Member && !(report.findings.empty() && report.accepted.empty());
  const bool forHost = moment != Moment::Finish && awaitsHost(build, *target, session.options.hosts);
  const auto loaders = isMember && !verdict.processes.empty()
                           ? possibleLoaders(build, *target, verdict.processes.front())
                           : std::vector<const BuildTarget*>();
  bool hidesSome = false;
  llvm::erase_if(report.findings, [&](const Finding& finding) {
    // One target cannot tell what is unused, and each program that loads a library would repeat its warnings.
    if (isMember &&
        (finding.rule == &kAcceptUnused ||
         (!llvm::is_contained(target->files, finding.diskPath) && !session.policy.fails({finding}))))
      return true;
    const bool isEarly = forHost || (moment == Moment::Linked && finding.rule != &kSymbolUnresolved) ||
                         (isMember && mayStillChange(verdict, *target, loaders, finding));
    hidesSome = hidesSome || isEarly;
    return isEarly;
  });
  return {.waits = isMember || forHost || moment == Moment::Linked,
          .hidesAll = hidesSome && report.findings.empty()};
}

}  // namespace linkproof
