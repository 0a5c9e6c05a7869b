#include "verdict/requirements.h"

#include <set>

#include "image/demangle.h"
#include "target/python_module.h"
#include "verdict/needs.h"

namespace linkproof {
namespace {

using Requirements = std::map<Runtime, Requirement>;

/// A file, and what it loads that is no part of the system.
std::vector<const Node*> closureOf(const LoadResult& process, const Node& file) {
  std::vector<const Node*> nodes = {&file};
  std::set<const Node*> seen = {&file};
  for (size_t next = 0; next < nodes.size(); ++next) {
    for (const Edge& edge : nodes[next]->edges) {
      const Node* library = edge.node ? &process.nodes[*edge.node] : nullptr;
      if (library != nullptr && !library->system && seen.insert(library).second) nodes.push_back(library);
    }
  }
  return nodes;
}

void raise(Requirement& requirement, Version release, bool after, const std::string& symbol = "") {
  const auto [wanted, known] =
      std::pair(std::pair(release, after), std::pair(requirement.release, requirement.after));
  if (wanted < known) return;
  if (wanted > known) requirement.symbols.clear();
  std::tie(requirement.release, requirement.after) = wanted;
  requirement.orOlder = false;
  if (!symbol.empty()) requirement.symbols.push_back(symbol);
}

void addSystem(const LoadResult& process, const Node& node, Requirements& all) {
  const Image& image = *node.image;
  const Runtime system = runtimeOf(image.format, process.target.platform);
  if (system == Runtime::Musl)
    all.try_emplace(system, Requirement{.release = tableNamed("musl").covers().first, .orOlder = true});
  if (system == Runtime::MacOs) raise(all[system], std::max(image.minOs, oldestMacOs(image.arch)), false);
  if ((system == Runtime::Ios || system == Runtime::Android || system == Runtime::Glibc) && image.minOs)
    raise(all[system], image.minOs, false);
  for (const SystemNeed& need : systemNeeds(process, node, /*hostIsOpen=*/false)) {
    if (!need.since) continue;
    const std::string name =
        need.import != nullptr ? sourceName(image.format, need.import->name) : need.version.str();
    if (need.optional) {
      all[need.runtime].optional.emplace_back(need.since, name);
    } else {
      raise(all[need.runtime], need.isPastTable() ? need.known.last : need.since, need.isPastTable(), name);
    }
  }
}

/// A module that is built for one release needs that one, whatever it imports.
std::optional<Claim> builtFor(const HostKind& host, const LoadResult& process) {
  for (const Edge& edge : process.root().edges) {
    if (const std::optional<Claim> claim = claimOfDll(edge.name); claim && host.runtime == Runtime::Python)
      return claim;
  }
  return claimOfModule(host, *process.root().image, process.root().place.path);
}

Requirement ofHost(const HostKind& host, const LoadResult& process, const std::vector<const Node*>& nodes) {
  Claim claim = builtFor(host, process).value_or(Claim{});
  const auto claimed = process.target.releases.find(host.runtime);
  claim.stableAbi = claim.stableAbi || (!claim.releases.last && claimed != process.target.releases.end() &&
                                        claimed->second.stableAbi);
  std::map<Version, Strings> lackedBy;
  for (const Node* node : nodes) {
    for (const HostNeed& need : hostNeeds(process, *node, host, claim)) {
      for (const Version release : need.lacking)
        lackedBy[release].push_back(sourceName(node->image->format, need.import->name));
    }
  }
  if (const Version only = claim.releases.last)
    return {.release = lackedBy.contains(only) ? Version{} : only, .last = only, .symbols = lackedBy[only]};

  const std::vector<Version> releases = HostApi(host, process.root().image->format, claim).releases();
  // An older Python would not look for its name, or for its entry point.
  const Node& root = process.root();
  const PythonEntryPoints entries = pythonEntryPoints(*root.image, root.place.path);
  const bool onlyHook = host.runtime == Runtime::Python && entries.exportHook && !entries.init;
  for (const Version release : releases) {
    if (onlyHook && release < kPython315) {
      lackedBy[release].push_back(cat("PyModExport_", moduleName(root.place.path)));
    } else if (release < claim.releases.first) {
      lackedBy.try_emplace(release);
    }
  }
  const auto lacksSome = [&](Version release) { return lackedBy.contains(release); };
  const auto first = llvm::find_if_not(releases, lacksSome);
  if (first == releases.end()) return {.symbols = lackedBy[releases.back()]};
  const auto end = std::find_if(first, releases.end(), lacksSome);
  return {.release = *first,
          .orOlder = first == releases.begin(),
          .last = end == releases.end() ? Version{} : end[-1],
          .symbols = first == releases.begin() ? Strings() : lackedBy[first[-1]]};
}

template <class Item>
void sortOnce(std::vector<Item>& items) {
  llvm::sort(items);
  items.erase(llvm::unique(items), items.end());
}

}  // namespace

std::vector<Requirement> requirementsOf(const LoadResult& process, const Node& file) {
  Requirements all;
  const std::vector<const Node*> nodes = closureOf(process, file);
  for (const Node* node : nodes) addSystem(process, *node, all);
  for (const HostKind* host : hostsWithReleases(process)) {
    const auto usesHost = [&](const Node* node) {
      return llvm::any_of(process.importsOf(*node), [&](const Import& import) {
        return host->isMarkedBy(node->image->format, import.name);
      });
    };
    if (&file == &process.root() || llvm::any_of(nodes, usesHost))
      all[host->runtime] = ofHost(*host, process, nodes);
  }

  std::vector<Requirement> found;
  for (auto& [runtime, requirement] : all) {
    requirement.runtime = runtime;
    llvm::erase_if(requirement.optional,
                   [&, &floor = requirement.release](const auto& weak) { return weak.first <= floor; });
    sortOnce(requirement.symbols);
    sortOnce(requirement.optional);
    if (requirement.release || !requirement.symbols.empty()) found.push_back(std::move(requirement));
  }
  return found;
}

}  // namespace linkproof
