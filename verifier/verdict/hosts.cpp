#include "verdict/hosts.h"

#include <llvm/ADT/STLExtras.h>

#include "loader/bind.h"

namespace linkproof {
namespace {

/// With no `kind`, what every process of the system has loaded.
void loadTable(LoadResult& process, const HostKind* kind) {
  const Subject host{{&disk(), kind != nullptr ? kind->name.str() : "every process"},
                     nullptr,
                     &hostImage(process.target, kind)};
  if (!process.nodeOfImage.contains(host.image)) loadImage(process, host, {.global = true, .host = true});
}

// A host whose file is given, as an executable or as libpython, has what it exports and no more.
void setRuntime(LoadResult& process, const HostKind* runtime, bool isKnown) {
  if (runtime == nullptr) return;
  process.host.runtime = runtime;
  if (isKnown) process.host.kind = Host::Kind::Runtime;
  if (holdsHost(process, *runtime, /*amongHosts=*/true)) return;
  addOnce(process.runtimes, runtime);
  loadTable(process, runtime);
}

/// Whether some flat import of the root, or else of any image, is unbound and belongs to a host's API.
bool leavesApiOf(const LoadResult& process, const HostKind& kind, bool byRoot) {
  return llvm::any_of(process.unbound, [&](const Unbound& unbound) {
    return unbound.library.empty() && (!byRoot || unbound.node == process.rootIndex()) &&
           kind.isMarkedBy(process.root().image->format, unbound.import->name);
  });
}

/// The first runtime that passes a test, starting with the one that the input expects.
const HostKind* firstRuntime(const LoadResult& process, llvm::function_ref<bool(const HostKind&)> test) {
  if (const HostKind* expected = process.entry->host.runtime; expected != nullptr && test(*expected))
    return expected;
  const HostKind* found = llvm::find_if(hostKinds(), test);
  return found == hostKinds().end() ? nullptr : found;
}

void findRuntimeByImports(LoadResult& process) {
  const Node& root = process.root();
  const HostKind* own = firstRuntime(process, [&](const HostKind& kind) {
    return leavesApiOf(process, kind, /*byRoot=*/true) ||
           (!process.unbound.empty() && exportsNativeMethods(kind, *root.image));
  });
  if (own != nullptr) return setRuntime(process, own, /*isKnown=*/true);

  // What loads a host's library can only be opened in a program that embeds that host.
  const HostKind* embedded = firstRuntime(process, [&](const HostKind& kind) {
    return leavesApiOf(process, kind, /*byRoot=*/false) || llvm::any_of(process.nodes, [&](const Node& node) {
             return !node.host && !node.system && needsLibraryOf(kind, *node.image);
           });
  });
  const Host& expected = process.entry->host;
  if (embedded != nullptr && embedded != expected.runtime)
    return setRuntime(process, embedded, /*isKnown=*/false);
  process.host.assumed = expected.assumed;
  setRuntime(process, expected.runtime, /*isKnown=*/true);
}

}  // namespace

void findHost(const Deployment& deployment, LoadResult& process) {
  const Node& root = process.root();
  Host& host = process.host;
  const auto hasFlatImports = [&](const Node& node) {
    return process.judges(node) && llvm::any_of(process.importsOf(node), [&](const Import& import) {
             return isFlat(*node.image, import);
           });
  };
  if (root.image->kind != ImageKind::Executable) {
    const bool hasProgram = process.hostsWithoutSlice.size() <
                            static_cast<size_t>(llvm::count_if(host.files, std::mem_fn(&HostFile::required)));
    const bool isAlone = process.entry->host.kind == Host::Kind::None && process.hostsWithoutSlice.empty();
    host.kind = hasProgram ? Host::Kind::Program : isAlone ? Host::Kind::None : Host::Kind::Unknown;
    host.release = process.entry->host.release;
    for (const HostKind* runtime : deployment.preloaded.runtimes)
      setRuntime(process, runtime, /*isKnown=*/true);
    if (process.executable() == nullptr)
      setRuntime(process, runtimeOfModule(*root.image, root.place.path), /*isKnown=*/true);
  }
  if (process.target.format == Format::MachO && llvm::any_of(process.nodes, hasFlatImports))
    loadTable(process, nullptr);
}

bool findHostByImports(const Deployment& deployment, LoadResult& process) {
  if (process.executable() != nullptr) return false;
  const size_t before = process.nodes.size();
  if (process.host.runtime == nullptr) findRuntimeByImports(process);
  // An interpreter is not built with a sanitizer.
  process.sanitized = (process.host.kind != Host::Kind::Runtime || deployment.preloaded.sanitizers) &&
                      leavesApiOf(process, sanitizedProgram(), /*byRoot=*/false);
  if (process.sanitized) loadTable(process, &sanitizedProgram());
  return process.nodes.size() > before;
}

bool holdsHost(const LoadResult& process, const HostKind& kind, bool amongHosts) {
  const std::string witness = decorated(process.root().image->format, kind.witness);
  return llvm::any_of(process.nodes, [&](const Node& node) {
    return node.file != nullptr && (node.host || !amongHosts) && node.image->exports(witness);
  });
}

}  // namespace linkproof
