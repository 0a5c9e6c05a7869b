#include "verdict/classify.h"

#include <llvm/ADT/STLExtras.h>

#include "image/demangle.h"
#include "loader/bind.h"
#include "target/system_libraries.h"
#include "verdict/minimum_versions.h"
#include "verdict/own_classes.h"

namespace linkproof {
namespace {

AbsentLibrary classifyLibrary(const Deployment& deployment, const LoadResult& process, const Node& user,
                              const Edge& edge) {
  const auto hasLoaded = [&](const HostKind* host) {
    return host->hasLoaded(edge.name, process.target.platform);
  };
  if (llvm::any_of(process.runtimes, hasLoaded)) return {LibraryStatus::InHost};
  if (!edge.pastLimit && edge.reachesSystem() && process.loader->paths.tables != Tables::Never)
    return {LibraryStatus::InSystem};
  if (edge.optional) return {LibraryStatus::Optional};
  const bool isOutOfReach = edge.metAFile() || deployment.findLibrary(*user.image, edge.name) != nullptr;
  for (const PartialLayer& layer : deployment.layers.partial) {
    if (!edge.pastLimit && (layer.beforeInput || !isOutOfReach) &&
        layer.mayHold({deployment.layers, process.target, process, user, edge}))
      return {LibraryStatus::InPartialLayer, &layer};
  }
  return {LibraryStatus::Missing};
}

class ImportClassifier {
 public:
  using enum ImportStatus;

  ImportClassifier(const Deployment& deployment, const Neighbours& neighbours, const LoadResult& process)
      : deployment_(deployment),
        neighbours_(neighbours),
        process_(process),
        format_(process.root().image->format),
        missesLibrary_(!process.missingLibraries().empty()),
        hasFramework_(llvm::any_of(process.runtimes, std::mem_fn(&HostKind::loadsFramework))) {
    for (const MissingVersion& missing : process.missingVersions)
      missingVersions_.insert({missing.node, missing.need->version});
    llvm::StringSet<> names;
    for (const Node& node : process.nodes) {
      if (tableOf(node) != nullptr) tabled_.push_back(&node);
      for (const Edge& edge : node.edges) {
        const LibraryStatus status = process.statusOf(edge);
        hasFramework_ =
            hasFramework_ || (edge.name.starts_with("/System/") && status != LibraryStatus::Optional);
        // The host's table stands for its libraries, but for the C++ library that it brings.
        const bool mayBeLoaded = !edge.node && status != LibraryStatus::Optional &&
                                 (status != LibraryStatus::InHost || findAppLibrary(edge.name) != nullptr);
        if (mayBeLoaded && names.insert(edge.name).second) gaps_.push_back({&edge, linkedCopy(node, edge)});
      }
    }
  }

  UnboundImport classify(const Unbound& unbound) {
    const Node& user = process_.nodes[unbound.node];
    const Import& import = *unbound.import;
    if (hasInternalLinkage(import.name)) return {Incurable, unbound.library};
    if (missingVersions_.contains({unbound.node, import.version})) return {VersionMissing};
    if (!isFlat(*user.image, import)) return classifyDirect(user, unbound);
    UnboundImport result =
        ownsClass(user, import.name) ? UnboundImport{Incurable} : classifyFlat(user, import);
    result.behindMissingLibrary = missesLibrary_;
    return result;
  }

 private:
  /// A library that is not in the process here, and may be on the target system.
  struct Gap {
    const Edge* edge = nullptr;
    const Image* atLinkTime =
        nullptr;  ///< the copy that the linker was given, if it tells all that the name brings
  };

  /// A build still has the objects, which show what is inline even where the output hides it.
  bool ownsClass(const Node& user, StringRef symbol) {
    if (!symbol.contains("_ZTV")) return false;
    return classes_.owns(*user.image, symbol) ||
           llvm::any_of(deployment_.linkInputsOf(deployment_.placeOf(user)), [&](const std::string& path) {
             const Binary& binary = process_.store().open(onDisk(path)).binary;
             const Image* object = binary.holds(ImageKind::Object) ? binary.slice(user.image->arch) : nullptr;
             return object != nullptr && object->symbols && classes_.owns(*object, symbol);
           });
  }

  const Image* linkedCopy(const Node& user, const Edge& edge) const {
    const auto isKnown = [&](const Dependency& dependency) {
      return process_.nodeOfName.contains(dependency.name) ||
             findSystemLibrary(process_.target, dependency.name) != nullptr;
    };
    for (const std::string& path :
         edge.system == nullptr ? deployment_.linkInputsOf(deployment_.placeOf(user)) : Strings()) {
      const Image* image = process_.store().open(onDisk(path)).binary.slice(user.image->arch);
      if (image != nullptr && image->id == edge.name)
        return llvm::all_of(image->dependencies, isKnown) ? image : nullptr;
    }
    return nullptr;
  }

  bool hostExports(const Import& import) const {
    return llvm::any_of(process_.runtimes,
                        [&](const HostKind* host) { return host->exports(format_, import.name); });
  }

  /// The table that stands in for a node.
  const Table* tableOf(const Node& node) const {
    return node.file == nullptr && node.library != nullptr ? node.library->tableFor(process_.target)
                                                           : nullptr;
  }

  /// For a name that looks like the host's, and that no table has.
  UnboundImport inUnseenHost(const Import& import) const {
    if (hostHasOtherSpelling(process_, import)) return {Assumed};
    const std::optional<Release> release = knownReleaseWithout(process_, import);
    return release ? UnboundImport{HostLacks, "", *release} : UnboundImport{InUnseenHost};
  }

  /// For an import that names a library which is not in the process.
  UnboundImport inAbsentLibrary(const Edge& edge, const Import& import) const {
    const LibraryStatus status = process_.statusOf(edge);
    if (status == LibraryStatus::Optional) return {Bound};
    if (status == LibraryStatus::InHost) return {hostExports(import) ? Bound : Assumed};
    // The linker saw it in the library that the import names, which says nothing of what that re-exports.
    const bool isKnown =
        status == LibraryStatus::InSystem || (status == LibraryStatus::InPartialLayer &&
                                              (isRedistributable(edge.name) || isDebugRuntime(edge.name)));
    return {.status = isKnown && !edge.reexported ? Assumed : InAbsentLibrary,
            .library = edge.name,
            .suppliers = {&edge},
            .namesSupplier = true,
            .behindMissingLibrary = status == LibraryStatus::Missing};
  }

  /// For an import that names a library whose table lacks it. The linker saw it there, so some release has
  /// it.
  UnboundImport notInTable(const Table& table, const Edge& edge, const Import& import) const {
    if (table.isPartial()) return {Assumed};
    const std::optional<Span> version =
        import.version.empty() ? std::nullopt : table.spanOf(cat("@", import.version));
    const bool listedInFull = version &&
                              version->first <= table.covers(tableArch(process_.target.arch)).last &&
                              process_.loader->traits.versioning == Versioning::Glibc;
    return {listedInFull ? NotExported : InLaterRelease, edge.name};
  }

  bool isTheSystems(const Edge& edge) const { return !edge.node || process_.nodes[*edge.node].system; }

  /// The linker saw the import in the library that the system's hides, which says nothing of the system's.
  static UnboundImport behindSystemLibrary(const Edge& edge) {
    return {.status = edge.node ? NotExported : InAbsentLibrary,
            .library = joinPath("/usr/lib", fileName(edge.name)),
            .suppliers = {&edge}};
  }

  /// A library that exports a symbol, and that a lookup of a weak definition does not search.
  const Node* strongDefiner(const Import& import) const {
    if (import.library != Import::kCoalesced) return nullptr;
    const auto found = llvm::find_if(process_.nodes, [&](const Node& node) {
      return node.image->symbols && node.image->exports(import.name);
    });
    return found == process_.nodes.end() || found->image->macho.weakDefinitions ? nullptr : &*found;
  }

  /// What is known of a library that the target system or the host has, and whose exports are not listed.
  const SystemLibrary* unlisted(const Edge& edge) const {
    const LibraryStatus status = process_.statusOf(edge);
    return status == LibraryStatus::InSystem ? edge.system
           : status == LibraryStatus::InHost ? findAppLibrary(edge.name)
                                             : nullptr;
  }

  // An ELF import with no version does not say which library had it, nor does one in a flat namespace, as
  // Go's linker makes.
  bool isFromUnlistedLibrary(const Node& user, const Import& import) const {
    if (format_ == Format::MachO && !user.image->macho.flatNamespace) return false;
    const StringRef name = undecorated(format_, import.name);
    // On the BSDs these are in the start-up code of every program.
    if (process_.target.platform == Platform::OtherElf && inTable("environ __progname", name)) return true;
    // A linker finds every name of a program. With only the system's libraries, it found this one there.
    const bool linkerSawIt =
        user.image->kind == ImageKind::Executable &&
        llvm::all_of(user.edges, [](const Edge& edge) { return edge.system != nullptr; });
    return llvm::any_of(user.edges, [&](const Edge& edge) {
      const SystemLibrary* library = unlisted(edge);
      return library != nullptr && mayExport({&edge}, user, import) &&
             (linkerSawIt || library->isAssumedToExport(name) ||
              (edge.name.starts_with("/System/") && isNamedAsFrameworksAre(name)));
    });
  }

  UnboundImport classifyDirect(const Node& user, const Unbound& unbound) const {
    const Import& import = *unbound.import;
    if (unbound.ofExecutable) return hostExports(import) ? UnboundImport{Bound} : inUnseenHost(import);
    const Edge* named = namedEdge(user, import);
    if (named != nullptr && named->hidden && isTheSystems(*named)) return behindSystemLibrary(*named);
    if (named != nullptr && named->node) {
      if (const Table* table = tableOf(process_.nodes[*named->node]))
        return notInTable(*table, *named, import);
    }
    UnboundImport best{NotExported, unbound.library};
    for (const EdgeId id : unbound.deadEnds) {
      UnboundImport other = inAbsentLibrary(process_.edge(id), import);
      if (best.status == NotExported || other.fate() < best.fate()) best = std::move(other);
    }
    return best;
  }

  // Had the linker found the symbol in a library that it was given, the import would say so: by its
  // ordinal in a two-level image, or by its version where the library versions every symbol.
  bool linkerRuledOut(const Node& user, const Import& import, StringRef name,
                      const SystemLibrary* system) const {
    if (llvm::none_of(user.edges, [&](const Edge& edge) { return edge.name == name; })) return false;
    if (format_ == Format::MachO)
      return !user.image->macho.flatNamespace && import.library == Import::kAnywhere;
    // The NDK leaves ARM's run-time helpers without a version on purpose.
    if (inTable("__aeabi_* __gnu_Unwind_Find_exidx", import.name)) return false;
    return system != nullptr && system->versionsEverySymbol() && import.version.empty() &&
           process_.loader->traits.versioning == Versioning::Glibc && !user.image->elf.versionNeeds.empty();
  }

  bool mayExport(const Gap& gap, const Node& user, const Import& import) const {
    const SystemLibrary* system = gap.edge->system != nullptr ? gap.edge->system : unlisted(*gap.edge);
    if (system != nullptr && !system->prefixes.empty()) return system->isAssumedToExport(import.name);
    if (gap.atLinkTime != nullptr && !gap.atLinkTime->exports(import.name)) return false;
    if (system != nullptr && isMangled(import.name) && !(system->cxxRuntime && isStandardCxx(import.name)))
      return false;
    return !linkerRuledOut(user, import, gap.edge->name, system);
  }

  /// Whether a release that a system library's table does not know may have a name.
  bool mayHaveGained(const Node& library, const Node& user, const Import& import) const {
    if (linkerRuledOut(user, import, library.place.path, library.library)) return false;
    const Table& table = *tableOf(library);
    const StringRef name = undecorated(format_, import.name);
    const StringRef arch = tableArch(process_.target.arch);
    if (const std::optional<Span> span = table.spanOf(name, arch))
      return span->first > table.covers(arch).last;
    return (library.library->cxxRuntime && isStandardCxx(import.name)) ||
           (table.isPartial() && table.hasFamilyOf(name));
  }

  /// From 1.2.4 musl exports no `open64` and the like, and its loader binds each to the name without "64".
  bool isMuslsAlias(StringRef name) const {
    if (process_.target.platform != Platform::Musl || !name.contains("64")) return false;
    const auto [head, tail] = name.split("64");
    return tableNamed("musl").has(name) && tableNamed("musl").has(cat(head, tail));
  }

  UnboundImport classifyFlat(const Node& user, const Import& import) const {
    const auto isCallback = [&](const Image* caller) { return caller->exports(import.name); };
    if (isMuslsAlias(import.name) || llvm::any_of(process_.callers, isCallback)) return {Bound};
    // A version names the library that had the symbol when the file was linked.
    const Edge* named = namedEdge(user, import);
    if (named != nullptr && !named->node && process_.statusOf(*named) != LibraryStatus::Optional)
      return inAbsentLibrary(*named, import);
    if (const Table* table =
            named != nullptr && named->node ? tableOf(process_.nodes[*named->node]) : nullptr)
      return notInTable(*table, *named, import);

    if (const Node* definer = strongDefiner(import))
      return {NotWeak, deployment_.placeOf(*definer).display()};
    if (isFromUnlistedLibrary(user, import)) return {Assumed};

    UnboundImport absent{InAbsentLibrary};
    for (const Gap& gap : gaps_) {
      if (!mayExport(gap, user, import)) continue;
      if (gap.atLinkTime != nullptr)
        return {InAbsentLibrary, gap.edge->name, {}, {gap.edge}, /*namesSupplier=*/true};
      if (absent.suppliers.empty()) absent.library = gap.edge->name;
      absent.suppliers.push_back(gap.edge);
    }
    if (!absent.suppliers.empty()) return absent;

    if (format_ == Format::MachO && hasFramework_ &&
        isNamedAsFrameworksAre(undecorated(format_, import.name)))
      return {InFramework};
    for (const Node* node : tabled_) {
      if (mayHaveGained(*node, user, import))
        return {
            InLaterRelease,
            cat("a newer ", node->library->runtime == Runtime::Musl ? "musl" : fileName(node->place.path))};
    }
    const auto mayBeIn = [&](const HostKind* host) { return host->mayExport(format_, import.name); };
    if (llvm::any_of(process_.runtimes, mayBeIn) || (process_.sanitized && mayBeIn(&sanitizedProgram())))
      return inUnseenHost(import);
    return classifyByHost(user, import, named != nullptr ? named->name : "");
  }

  /// Nothing in the process can have it, so only what the host has loaded besides is left.
  UnboundImport classifyByHost(const Node& user, const Import& import, const std::string& library) const {
    const Host& host = process_.host;
    if (host.kind == Host::Kind::Unknown)
      return {neighbours_.showNoProgramSupplies(user, import) ? NotExported : LeftToProgram, library};
    if (host.assumed) {
      if (neighbours_.mayBeLoadedFirst(*user.image, import)) return {LeftToProgram, library};
      const auto layer = llvm::find_if(deployment_.layers.partial, std::mem_fn(&PartialLayer::mayExport));
      if (layer != deployment_.layers.partial.end()) return {InPartialLayer, layer->name.str()};
    }
    return {host.kind == Host::Kind::Runtime && neighbours_.isOpenedByLinkedModule(process_, import)
                ? Assumed
                : NotExported,
            library};
  }

  const Deployment& deployment_;
  const Neighbours& neighbours_;
  const LoadResult& process_;
  const Format format_;
  const bool missesLibrary_;
  bool hasFramework_;
  std::vector<Gap> gaps_;
  std::vector<const Node*> tabled_;
  llvm::DenseSet<std::pair<size_t, StringRef>> missingVersions_;
  OwnClasses classes_;
};

}  // namespace

void classify(const Deployment& deployment, const Neighbours& neighbours, LoadResult& process) {
  for (const Node& node : process.nodes) {
    for (const Edge& edge : node.edges) {
      if (!edge.node) process.absent[&edge] = classifyLibrary(deployment, process, node, edge);
    }
  }
  if (!process.unbound.empty()) {
    ImportClassifier classifier(deployment, neighbours, process);
    for (const Unbound& unbound : process.unbound) {
      UnboundImport import = classifier.classify(unbound);
      import.node = unbound.node;
      import.import = unbound.import;
      // This machine's libraries may be newer than the tables, which is no doubt about the user's files.
      const bool ofMachine =
          process.nodes[unbound.node].system && import.status == ImportStatus::InLaterRelease;
      if (!ofMachine) process.imports.push_back(std::move(import));
    }
  }
  // What is bound here may be too new for the oldest system or host that the file claims.
  holdToMinimumVersions(deployment, process);
}

}  // namespace linkproof
