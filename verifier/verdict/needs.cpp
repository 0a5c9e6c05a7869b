#include "verdict/needs.h"

#include "image/demangle.h"
#include "loader/bind.h"
#include "target/system_libraries.h"
#include "verdict/hosts.h"

namespace linkproof {
namespace {

/// The system library behind a dependency, if it has a table with releases.
const SystemLibrary* datedLibrary(const LoadResult& process, const Node& node) {
  const bool dated = node.library != nullptr && node.library->runtime != Runtime::None &&
                     node.library->tableFor(process.target) != nullptr;
  return dated ? node.library : nullptr;
}

/// Whether a file that is no part of the system, nor of the host, exports a flat import.
bool isShipped(const LoadResult& process, const Import& import) {
  return llvm::any_of(process.nodes, [&](const Node& node) {
    return !node.system && !node.host && !import.copied && node.image->exports(import.name);
  });
}

bool hostExports(const LoadResult& process, const Import& import, bool orItsTable) {
  return llvm::any_of(process.nodes, [&](const Node& node) {
    return node.host && !node.system && (orItsTable || node.file != nullptr) &&
           node.image->exports(import.name);
  });
}

/// A version that the table does not know is later than all that it does, and may say by how much.
Version releaseOfVersion(const Table& table, StringRef version) {
  if (const std::optional<Span> known = table.spanOf(cat("@", version))) return known->first;
  const auto [family, digits] = version.rsplit('_');
  const std::optional<Version> number = Version::parse(digits);
  if (!number) return {};
  if (family == "GLIBC" || family == "GLIBCXX") return *number;
  Version next = table.covers("x86_64").last;
  ++next.parts[2];
  return next;
}

// glibc refuses a file for each version that it names, even if only weak symbols have that version.
void addVersionNeeds(const LoadResult& process, const Node& node, std::vector<SystemNeed>& needs) {
  for (const VersionNeed& version : node.image->elf.versionNeeds) {
    const auto edge =
        llvm::find_if(node.edges, [&](const Edge& other) { return other.name == version.library; });
    const SystemLibrary* library =
        edge != node.edges.end() && edge->node ? datedLibrary(process, process.nodes[*edge->node]) : nullptr;
    if (library == nullptr) continue;
    const Table& table = *library->tableFor(process.target);
    const SystemNeed ofVersion{library->runtime,
                               releaseOfVersion(table, version.version),
                               table.covers("x86_64"),
                               nullptr,
                               edge->name,
                               version.version,
                               version.weak};
    const size_t before = needs.size();
    for (const Import& import : process.importsOf(node)) {
      if (import.version != version.version || namedEdge(node, import) != &*edge) continue;
      needs.emplace_back(ofVersion).import = &import;
    }
    if (needs.size() == before) needs.push_back(ofVersion);
  }
}

struct Dated {
  const Node* node;
  const Table* table;
  Span covers;
};

std::vector<Dated> datedLibraries(const LoadResult& process) {
  std::vector<Dated> found;
  for (const Node& node : process.nodes) {
    if (const SystemLibrary* library = datedLibrary(process, node)) {
      const Table* table = library->tableFor(process.target);
      found.push_back({&node, table, table->covers(tableArch(process.target.arch))});
    }
  }
  return found;
}

/// The earliest that one of the system's libraries in reach has an import without a version.
std::optional<SystemNeed> needByName(const LoadResult& process, const std::vector<Dated>& libraries,
                                     const Node& node, const Import& import) {
  const bool flat = isFlat(*node.image, import);
  const Edge* named = flat ? nullptr : namedEdge(node, import);
  std::optional<SystemNeed> earliest;
  for (const auto& [provider, table, covers] : libraries) {
    if (!flat && (named == nullptr || !named->node || &process.nodes[*named->node] != provider)) continue;
    const StringRef symbol = undecorated(node.image->format, import.name);
    const auto span = table->spanOf(symbol, tableArch(process.target.arch));
    if (!span || (earliest && earliest->since <= span->first)) continue;
    const StringRef name = named != nullptr ? StringRef(named->name) : fileName(provider->place.path);
    earliest = {provider->library->runtime, span->first, covers, &import, name, "", import.weak};
    if (span->first > covers.first)
      earliest->lackedBy = table->spanOf(cat("@after:", symbol)).value_or(Span{}).first;
  }
  if (!earliest || earliest->since <= earliest->known.first) return std::nullopt;
  // A host may bring its own copy of what the system gained late, as PostgreSQL does with strlcpy.
  if (flat && (isShipped(process, import) || hostExports(process, import, /*orItsTable=*/true)))
    return std::nullopt;
  return earliest;
}

/// glibc 2.34 took these libraries into libc. Before that, most programs that open modules had loaded them.
bool movedIntoLibc(const Import& import) {
  return tableNamed("glibc-pthread").has(import.name) || tableNamed("glibc-dl").has(import.name);
}

bool comesFromHost(const Node& node, const Import& import, const HostKind& host) {
  // Neither Python nor Node gives its symbols versions.
  if (!import.version.empty()) return false;
  if (const Edge* named = namedEdge(node, import))
    return host.hasLoaded(named->name, node.image->platform()) && !named->name.starts_with("vcruntime");
  return import.library == Import::kExecutable || isFlat(*node.image, import);
}

}  // namespace

std::vector<SystemNeed> systemNeeds(const LoadResult& process, const Node& node, bool hostIsOpen) {
  std::vector<SystemNeed> needs;
  const bool byVersion = process.loader->traits.versioning == Versioning::Glibc;
  if (byVersion) addVersionNeeds(process, node, needs);
  const std::vector<Dated> libraries = datedLibraries(process);
  for (const Import& import : process.importsOf(node)) {
    if (byVersion && !import.version.empty()) continue;
    const std::optional<SystemNeed> need = needByName(process, libraries, node, import);
    if (!need) continue;
    const bool counts = process.target.platform != Platform::Musl || need->runtime == Runtime::Musl;
    if (counts && !(hostIsOpen && need->runtime == Runtime::Glibc && movedIntoLibc(import)))
      needs.push_back(*need);
  }
  return needs;
}

std::vector<const HostKind*> hostsWithReleases(const LoadResult& process) {
  std::vector<const HostKind*> hosts;
  const Node& root = process.root();
  if (root.image->kind == ImageKind::Executable || process.host.assumed ||
      isForOtherImplementation(root.place.path))
    return hosts;
  for (const HostKind& kind : hostKinds()) {
    if (kind.runtime != Runtime::None &&
        (llvm::is_contained(process.runtimes, &kind) || holdsHost(process, kind, /*amongHosts=*/true)))
      hosts.push_back(&kind);
  }
  return hosts;
}

void claimHostReleases(const Claims& claims, LoadResult& process) {
  const Node& root = process.root();
  for (const HostKind* host : hostsWithReleases(process)) {
    const auto promised = claims.promised.find(host->runtime);
    std::optional<Claim> claim =
        promised == claims.promised.end() ? std::nullopt : std::optional(promised->second);
    const std::optional<Claim> own = claimOfModule(*host, *root.image, root.place.path);
    if (own && !own->stableAbi) {
      claim = own;
    } else if (own && !(claim && claim->releases.last)) {
      // A package for one Python promises no more for a module that is named for the stable ABI.
      claim = Claim{.releases = claim ? claim->releases : own->releases,
                    .stableAbi = true,
                    .freeThreaded = own->freeThreaded};
    } else if (!claim && host->runtime == Runtime::Python) {
      claim = process.host.release;
    }
    const auto isCxxApi = [&](const Import& import) {
      return isMangled(import.name) && host->isMarkedBy(root.image->format, import.name);
    };
    if (claim && claim->byRange && llvm::any_of(process.importsOf(root), isCxxApi)) claim.reset();

    process.target.releases.erase(host->runtime);
    claim = underSpec(claims, host->runtime, claim);
    if (claim) process.target.releases[host->runtime] = *claim;
  }
}

std::vector<HostNeed> hostNeeds(const LoadResult& process, const Node& node, const HostKind& host,
                                const Claim& claim) {
  std::vector<HostNeed> needs;
  const Format format = node.image->format;
  // python312.dll has more than the tables do, and the linker saw each name in it.
  if (format == Format::Pe && host.runtime == Runtime::Python && !claim.stableAbi) return needs;
  const HostApi api(host, format, claim);
  llvm::SmallVector<const Table*> tables;
  for (const StringRef name : llvm::split(host.tables, ' ')) tables.push_back(&tableNamed(name));
  for (const Import& import : process.importsOf(node)) {
    const auto lists = [&](const Table* table) { return table->has(undecorated(format, import.name)); };
    if (import.weak || !comesFromHost(node, import, host) || llvm::none_of(tables, lists)) continue;
    // Patch releases add private names, so for those a Python that is at hand knows better than the tables.
    if (!claim.stableAbi && undecorated(format, import.name).starts_with("_Py") &&
        hostExports(process, import, /*orItsTable=*/false))
      continue;
    std::vector<Version> lacking = api.lacking(import.name);
    if (!lacking.empty() && (format == Format::Pe || !isShipped(process, import)))
      needs.push_back({&import, std::move(lacking)});
  }
  return needs;
}

}  // namespace linkproof
