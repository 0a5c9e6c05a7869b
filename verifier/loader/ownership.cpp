#include "loader/ownership.h"

#include "image/demangle.h"
#include "loader/bind.h"
#include "loader/load.h"
#include "target/hosts.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

std::vector<const Edge*> unseenEdges(const Process& process) {
  std::vector<const Edge*> edges;
  llvm::StringMap<bool> names;
  for (const Node& node : process.nodes) {
    for (const Edge& edge : node.edges) {
      if (edge.state == Edge::State::Unseen && names.try_emplace(edge.name).second) edges.push_back(&edge);
    }
  }
  return edges;
}

// Had the linker found the symbol in a library that it was given, the import would say so: by its
// ordinal in a two-level image, or by its version where the library versions every symbol.
bool linkerRuledOut(const Process& process, const Node& user, const Import& import, const Edge& unseen) {
  const auto isSame = [&](const Edge& edge) { return edge.name == unseen.name; };
  if (llvm::none_of(user.edges, isSame)) return false;
  if (user.image->format == Format::MachO)
    return !user.image->macho.flatNamespace && import.library == Import::kAnywhere;
  return unseen.system != nullptr && unseen.system->versionsEverySymbol && import.version.empty() &&
         process.loader->traits.versioning == Versioning::Glibc && !user.image->elf.versionNeeds.empty();
}

const Edge* unseenProvider(const Process& process, const Unbound& unbound,
                           const std::vector<const Edge*>& unseen) {
  const Node& user = process.nodes[unbound.node];
  const Import& import = *unbound.import;
  if (import.library >= 0) {
    const Edge& edge = user.edges[static_cast<size_t>(import.library)];
    if (edge.state == Edge::State::Unseen) return &edge;
  }
  const auto provider = llvm::find_if(unseen, [&](const Edge* edge) {
    // In a flat namespace no import names its library, and the table's lists of C names are partial.
    const bool open = edge->system == nullptr || (user.image->macho.flatNamespace && !isMangled(import.name));
    return (open || edge->system->mayExport(import.name)) && !linkerRuledOut(process, user, import, *edge);
  });
  return provider == unseen.end() ? nullptr : *provider;
}

bool belongsToHost(const Process& process, Format format, StringRef symbol) {
  if (process.executable() == nullptr && isInstrumentation(format, symbol)) return true;
  return llvm::any_of(process.hostKinds, [&](const HostKind* kind) { return kind->exports(format, symbol); });
}

}  // namespace

void recogniseHostsByImports(Process& process) {
  const HostKind* last = nullptr;  // a module's imports are mostly of one host
  for (const Unbound& unbound : process.unbound) {
    const Format format = process.rootImage().format;
    const bool settled = last != nullptr && (process.hostKnown || unbound.node != process.root);
    if (!unbound.library.empty() || (settled && last->exports(format, unbound.import->name))) continue;
    for (const HostKind& kind : hostKinds()) {
      if (!inTable(kind.marks, undecorated(format, unbound.import->name))) continue;
      addOnce(process.hostKinds, last = &kind);
      process.hostKnown = process.hostKnown || unbound.node == process.root;
    }
  }
}

void attributeUnbound(Process& process) {
  const Format format = process.rootImage().format;
  const std::vector<const Edge*> unseen = unseenEdges(process);
  const Loader::Traits& traits = process.loader->traits;
  const bool incomplete = missesLibraries(process);
  const bool openEnded =
      llvm::any_of(process.hostKinds, [](const HostKind* kind) { return kind->openEnded; });

  const auto stays = [&](Unbound& unbound) {
    const Import& import = *unbound.import;
    if (hasInternalLinkage(import.name)) return true;
    if (unbound.reason == Unbound::Reason::HostUnseen) return !belongsToHost(process, format, import.name);
    if (!isFlat(*process.nodes[unbound.node].image, import)) return true;
    if (incomplete || belongsToHost(process, format, import.name)) return false;
    if (const Edge* edge = unseenProvider(process, unbound, unseen)) {
      unbound.reason = Unbound::Reason::LibraryUnseen;
      unbound.library = edge->name;
    } else if (traits.platform == Platform::Musl && !traits.seesWholeSystem && isRecentInMusl(import.name)) {
      unbound.reason = Unbound::Reason::LibraryUnseen;
      unbound.library = "a newer musl";
    } else if (openEnded && !isMangled(import.name)) {
      unbound.reason = Unbound::Reason::HostUnseen;
    }
    return true;
  };
  std::vector<Unbound> remaining;
  for (Unbound& unbound : process.unbound) {
    if (stays(unbound)) remaining.push_back(std::move(unbound));
  }
  process.unbound = std::move(remaining);
}

}  // namespace linkproof
