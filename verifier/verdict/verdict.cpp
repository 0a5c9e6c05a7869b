#include "verdict/verdict.h"

#include "image/demangle.h"
#include "verdict/simulation.h"

namespace linkproof {

Verdict::Verdict(Deployment given) : deployment(std::move(given)) {
  deployment.index();
  processes = Simulation(deployment).loadAll();

  llvm::DenseSet<Deployment::ImageKey> seen;
  llvm::DenseSet<Deployment::ImageKey> hosted;  ///< some process holds it under a host that is known
  for (const LoadResult& process : processes) {
    const bool isHosted =
        process.executable() == &process.root() || (process.host.isKnown() && !process.host.assumed);
    for (const Node& node : process.nodes) {
      if (node.host) continue;
      const Deployment::ImageKey key = deployment.keyOf(node);
      if (isHosted) hosted.insert(key);
      if ((key.first != nullptr || (!node.system && !node.image->macho.stub)) && seen.insert(key).second)
        ownImages.emplace_back(&process, &node);
    }
  }

  const auto badness = [](const UnboundImport& import) {
    return std::pair(import.fate(), !import.behindMissingLibrary);
  };
  llvm::DenseMap<std::pair<const DeployedFile*, const Import*>, size_t> indexOfImport;
  for (const LoadResult& process : processes) {
    for (const UnboundImport& import : process.imports) {
      const Deployment::ImageKey key = deployment.keyOf(process.nodes[import.node]);
      if (import.status == ImportStatus::LeftToProgram && hosted.contains(key)) continue;
      const auto [index, isNew] = indexOfImport.try_emplace({key.first, import.import}, imports.size());
      if (isNew) imports.emplace_back();
      UnboundImport& worst = imports[index->second];
      if (!isNew && badness(import) <= badness(worst)) continue;
      worst = import;
      worst.process = &process;
    }
  }
}

Finding about(const Fault& fault, const Place& place, StringRef arch, const Strings& words) {
  Finding finding(fault, place.display(), arch, words);
  if (place.tree == &disk()) finding.diskPath = place.path;
  return finding;
}

Finding Verdict::about(const Fault& fault, const Node& node, const Strings& words) const {
  const DeployedFile* entry = deployment.entryOf(node);
  return linkproof::about(fault, entry != nullptr ? entry->place : ownNameOf(node.place), node.image->arch,
                          words);
}

Finding Verdict::about(const Fault& fault, const UnboundImport& import, const Strings& words) const {
  Finding finding = about(fault, import.user(), words);
  finding.rawSymbol = import.import->name.empty() ? cat("#", import.import->key) : import.import->name.str();
  finding.symbol = sourceName(import.user().image->format, finding.rawSymbol);
  finding.library = import.library;
  finding.aspect = import.import->version;
  finding.imports = {static_cast<size_t>(&import - imports.data())};
  return finding;
}

ImportCounts countImports(const std::list<Verdict>& verdicts) {
  // One file may be in several deployments, and under several names.
  using FileKey = std::pair<std::string, const Image*>;
  std::map<FileKey, size_t> sizes;
  std::map<FileKey, llvm::DenseMap<const Import*, Fate>> fates;
  for (const Verdict& verdict : verdicts) {
    const auto keyOf = [&](const Node& node) {
      const Place& place = verdict.deployment.placeOf(node);
      return FileKey(verdict.store().real(place).value_or(place).path, node.image);
    };
    for (const auto& [process, node] : verdict.ownImages)
      sizes[keyOf(*node)] = process->importsOf(*node).size();
    for (const UnboundImport& import : verdict.imports) {
      Fate& fate = fates[keyOf(import.user())][import.import];
      fate = std::max(fate, import.fate());
    }
  }
  ImportCounts counts;
  for (const auto& [key, size] : sizes) counts[Fate::Bound] += size - fates[key].size();
  for (const auto& [key, ofFile] : fates) {
    for (const auto& [import, fate] : ofFile) ++counts[fate];
  }
  return counts;
}

}  // namespace linkproof
