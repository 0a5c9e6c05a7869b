#include "loader/simulation.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

#include "base/parallel.h"
#include "loader/ownership.h"
#include "target/hosts.h"

namespace linkproof {
namespace {

/// The slices of the hosts that can share a process with `image`, an executable first.
std::vector<Subject> hostSlices(const Image& image, const Hosts& hosts, std::vector<Place>& withoutSlice) {
  std::vector<Subject> slices;
  for (const HostFile& host : hosts.files) {
    const Image* slice = host.file->binary.slice(image.arch, image.platform());
    if (slice == nullptr || slice->format != image.format || !slice->isLoadable()) {
      if (host.required) withoutSlice.push_back(host.place);
    } else if (slice != &image) {
      slices.insert(slice->kind == ImageKind::Executable ? slices.begin() : slices.end(),
                    {host.place, host.file, slice});
    }
  }
  return slices;
}

// On Windows a module names its host's DLL, which is loaded by then and need not be found.
void assumeHostDlls(Process& process) {
  for (Node& node : process.nodes) {
    for (Edge& edge : node.edges) {
      const auto hasIt = [&](const HostKind* kind) {
        return inTable(kind->dlls, StringRef(edge.name).lower());
      };
      if (edge.state != Edge::State::Found && llvm::any_of(process.hostKinds, hasIt))
        edge.state = Edge::State::Waived;
    }
  }
}

void addHostRuntime(Process& process) {
  const bool withCxx =
      llvm::any_of(process.hostKinds, [](const HostKind* kind) { return kind->loadsCxxRuntime; });
  const Image& runtime = hostRuntime(process.rootImage(), process.loader->traits.platform, withCxx);
  loadImage(process, {process.nodes[process.root].place, nullptr, &runtime}, /*host=*/true);
  llvm::erase_if(process.unbound, [&](const Unbound& unbound) {
    return isFlat(*process.nodes[unbound.node].image, *unbound.import) &&
           providerOf(process, unbound.node, *unbound.import) != nullptr;
  });
}

bool isOpen(const Unbound& unbound) {
  return unbound.reason != Unbound::Reason::LibraryUnseen;
}

/// The libraries that were not found, or not seen though no system has them.
Strings wantedLibraries(const Process& process) {
  Strings names;
  for (const Node& node : process.nodes) {
    for (const Edge& edge : node.edges) {
      const bool unexplained = edge.state == Edge::State::Unseen && edge.system == nullptr;
      if (!node.host && (edge.state == Edge::State::Missing || unexplained)) names.push_back(edge.name);
    }
  }
  return names;
}

bool isHostOfKind(const Process& host, const HostKind& kind, bool amongHosts = false) {
  const std::string witness = decorated(host.rootImage().format, kind.witness);
  return llvm::any_of(host.nodes, [&](const Node& node) {
    return (node.host || !amongHosts) && node.image->exports(witness);
  });
}

}  // namespace

std::shared_ptr<const Loader> Simulation::loaderFor(const Image& image,
                                                    const std::vector<Subject>& hosts) const {
  // An ELF library that needs no C library runs under whichever loader its host has.
  const bool hostDecides =
      image.format == Format::Elf && !hosts.empty() && !hosts.front().image->platforms.empty();
  const Platform platform = (hostDecides ? *hosts.front().image : image).platform();
  return loaders_.get({image.format, platform, image.arch}, [&] {
    if (image.format == Format::MachO) return dyldLoader(environment_, image);
    if (image.format == Format::Pe) return windowsLoader(environment_, image);
    return platform == Platform::Musl ? muslLoader(environment_, image)
                                      : glibcLoader(environment_, image, platform);
  });
}

Process Simulation::load(const Subject& subject, const Hosts& hosts) const {
  Process process;
  const bool executable = subject.image->kind == ImageKind::Executable;
  const std::vector<Subject> slices =
      executable ? std::vector<Subject>() : hostSlices(*subject.image, hosts, process.hostsWithoutSlice);
  process.loader = loaderFor(*subject.image, slices);
  for (const Subject& host : slices) {
    process.root = process.nodes.size();
    loadImage(process, host, /*host=*/true);
  }
  process.root = process.nodes.size();
  process.root = loadImage(process, subject, /*host=*/false);
  process.nodes[process.root].host = false;  // its host may link it

  // A host executable gives what it exports, and no more.
  const bool recognises = process.executable() == nullptr;
  if (!executable) process.hostKinds = hosts.kinds;
  for (const HostKind& kind : hostKinds()) {
    if (recognises && looksLikeModule(kind, *subject.image, subject.place.path))
      addOnce(process.hostKinds, &kind);
  }
  assumeHostDlls(process);
  binder_.bind(process);

  const bool hostGiven =
      llvm::any_of(hosts.files, [](const HostFile& host) { return host.required; }) && !slices.empty();
  process.hostKnown = !recognises || hostGiven || !process.hostKinds.empty();
  if (recognises) recogniseHostsByImports(process);
  // A library that is the host itself, as libpython is, gives what it exports too, and no more.
  llvm::erase_if(process.hostKinds, [&](const HostKind* kind) {
    return hostGiven && !llvm::is_contained(hosts.kinds, kind) &&
           isHostOfKind(process, *kind, /*amongHosts=*/true);
  });
  // On a Mac every process has the same runtime, whatever its host.
  const bool hasRuntime = !process.hostKinds.empty() || subject.image->format == Format::MachO;
  if (hasRuntime && !process.unbound.empty()) addHostRuntime(process);
  attributeUnbound(process);
  return process;
}

std::vector<Process> Simulation::loadEach(const std::vector<Subject>& subjects) const {
  std::vector<Process> processes(subjects.size());
  forEachIndex(subjects.size(), 3, [&](size_t index) { processes[index] = load(subjects[index], hosts_); });
  return processes;
}

std::vector<Process> Simulation::loadTogether(const std::vector<Subject>& subjects) const {
  // A first guess, by name, at what is loaded by something else. What it misses gets the next round.
  llvm::StringSet<> needed;
  for (const Subject& subject : subjects) {
    for (const Dependency& dependency : subject.image->dependencies)
      needed.insert(fileName(dependency.name).lower());
  }
  const auto seemsNeeded = [&](const Subject& subject) {
    return subject.image->kind == ImageKind::Library &&
           (needed.contains(fileName(subject.place.path).lower()) ||
            needed.contains(fileName(subject.image->id).lower()));
  };

  std::vector<Process> processes;
  // By file, not by slice: a library may have more slices than the files that load it.
  llvm::DenseSet<const File*> loaded;
  llvm::DenseSet<const Image*> chosen;
  for (const bool lastRound : {false, true}) {
    std::vector<Subject> roots;
    for (const Subject& subject : subjects) {
      const bool isRoot = lastRound ? !loaded.contains(subject.file) : !seemsNeeded(subject);
      if (isRoot && chosen.insert(subject.image).second) roots.push_back(subject);
    }
    for (Process& process : loadEach(roots)) {
      for (const Node& node : process.nodes) {
        if (!node.host) loaded.insert(node.file);
      }
      processes.push_back(std::move(process));
    }
  }
  adoptHosts(processes);
  return processes;
}

/// Tries a plugin in an executable that lies beside it, and keeps the result if that is its host.
std::optional<Process> Simulation::loadInto(const Process& guest, const Process& host) const {
  const Node& executable = host.nodes[host.root];
  const Image& image = guest.rootImage();
  if (executable.image->format != image.format || executable.image->arch != image.arch) return std::nullopt;
  const bool givesSymbols =
      llvm::any_of(llvm::ArrayRef(guest.unbound).take_front(256), [&](const Unbound& unbound) {
        return isOpen(unbound) && executable.image->exports(unbound.import->name);
      });
  const Strings wanted = wantedLibraries(guest);
  const bool givesLibraries = llvm::any_of(wanted, [&](const std::string& name) {
    return host.nodeOfName.contains(name) || host.nodeOfName.contains(StringRef(name).lower()) ||
           llvm::any_of(host.loader->candidates(host, host.root, name), [&](const Candidate& candidate) {
             return candidate.route != Route::WorkingDirectory &&
                    environment_.store->open(candidate.place).ok();
           });
  });
  if (!givesSymbols && !givesLibraries) return std::nullopt;
  if (!llvm::all_of(guest.hostKinds, [&](const HostKind* kind) { return isHostOfKind(host, *kind); }))
    return std::nullopt;

  Hosts hosts = hosts_;
  hosts.files.push_back({executable.place, executable.file});
  Process process = load({guest.nodes[guest.root].place, guest.nodes[guest.root].file, &image}, hosts);
  const size_t stillWanted = wantedLibraries(process).size();
  if (stillWanted > wanted.size() || (!givesSymbols && stillWanted == wanted.size())) return std::nullopt;
  // Where the plugin does not say that this is its host, only a whole cure shows it.
  const bool saysSo = !guest.hostKinds.empty() || llvm::any_of(guest.unbound, [](const Unbound& unbound) {
    return unbound.import->library == Import::kExecutable;
  });
  process.hostKnown = saysSo || llvm::none_of(process.unbound, isOpen);
  return process;
}

void Simulation::adoptHosts(std::vector<Process>& processes) const {
  std::vector<const Process*> executables;
  std::vector<Process*> guests;
  for (Process& process : processes) {
    if (process.rootImage().kind == ImageKind::Executable) executables.push_back(&process);
    if (process.executable() == nullptr &&
        (!wantedLibraries(process).empty() || llvm::any_of(process.unbound, isOpen))) {
      guests.push_back(&process);
    }
  }
  if (executables.empty()) return;
  const auto troubles = [](const Process& process) {
    return std::pair(wantedLibraries(process).size(), llvm::count_if(process.unbound, isOpen));
  };
  forEachIndex(guests.size(), 3, [&](size_t index) {
    std::optional<Process> best;
    for (const Process* host : executables) {
      std::optional<Process> tried = loadInto(*guests[index], *host);
      if (tried && (!best || troubles(*tried) < troubles(*best))) best = std::move(tried);
      if (best && troubles(*best).first == 0 && troubles(*best).second == 0) break;
    }
    if (best) *guests[index] = std::move(*best);
  });
}

}  // namespace linkproof
