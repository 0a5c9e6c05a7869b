#include "plan/simulation.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

#include "base/parallel.h"
#include "plan/floors.h"
#include "plan/hosting.h"
#include "plan/plugins.h"
#include "plan/published.h"
#include "plan/ruling.h"
#include "plan/standing.h"

namespace linkproof {
namespace {

/// The slices of the hosts that can share a process with `image`, an executable first.
std::vector<Subject> hostSlices(const Image& image, const std::vector<HostFile>& hosts,
                                std::vector<Place>& withoutSlice) {
  std::vector<Subject> slices;
  if (image.kind == ImageKind::Executable) return slices;
  for (const HostFile& host : hosts) {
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

}  // namespace

Trial Simulation::load(const Subject& subject, const std::vector<HostFile>& hosts) const {
  // The hosts that were named come first, and the file joins them as a dlopen would.
  Trial trial = start(subject, hosts);

  // A module's entry point shows its host, which has loaded libraries of its own.
  recogniseHostsByShape(trial);
  loadHosts(trial);
  bind(trial);

  // What stays unbound may show one more.
  if (recogniseHostsByImports(trial)) {
    loadHosts(trial);
    bind(trial);
  }

  // The record is complete. Now each gap in it gets its reason.
  judgeLibraries(unit_, trial);
  ruleOnImports(unit_, trial);

  // What is bound here may be too new for the oldest system or host that the file claims.
  holdToFloors(unit_, trial);
  return trial;
}

Trial Simulation::start(const Subject& subject, const std::vector<HostFile>& hosts) const {
  const Image& image = *subject.image;
  Trial trial;
  const std::vector<Subject> slices = hostSlices(image, hosts, trial.hostsWithoutSlice);
  // An ELF library runs under whichever loader its host has.
  const bool hostDecides =
      image.format == Format::Elf && !slices.empty() && !slices.front().image->platforms.empty();
  trial.target = targetOf(hostDecides ? *slices.front().image : image, unit_.claims);
  if (image.kind != ImageKind::Executable) trial.target.hosts = unit_.claims.hosts;

  const Environment& environment = unit_.environment;
  trial.judgesSystem = environment.hasRealSystem(trial.target);
  trial.loader = loaders_.get({image.format, trial.target.platform, image.arch},
                              [&] { return loaderFor(environment.searchPaths(trial.target), trial.target); });
  for (const Subject& host : slices) loadImage(trial, host, {.global = true, .host = true});
  trial.load = loadImage(trial, subject, {.global = image.kind == ImageKind::Executable});
  trial.nodes[trial.rootIndex()].host = false;  // its host may link it
  trial.hostKnown = trial.executable() != nullptr || !trial.target.hosts.empty() ||
                    (!slices.empty() && llvm::any_of(hosts, std::mem_fn(&HostFile::required)));
  return trial;
}

void Simulation::bind(Trial& trial) const {
  binder_.bind(trial, trial.load,
               [&](const Node& node) { return trial.judges(node) || &node == &trial.root(); });
}

std::vector<Trial> Simulation::loadEach(const std::vector<Subject>& subjects) const {
  std::vector<Trial> trials(subjects.size());
  forEachIndex(subjects.size(), 3, [&](size_t index) {
    std::vector<HostFile> hosts = unit_.hosts;
    if (const auto own = unit_.linkedHosts.find(subjects[index].file); own != unit_.linkedHosts.end())
      llvm::append_range(hosts, own->second);
    trials[index] = load(subjects[index], hosts);
  });
  return trials;
}

std::vector<Trial> Simulation::loadTogether(const std::vector<Subject>& subjects) const {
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

  std::vector<Trial> trials;
  // By file, not by slice: a library may have more slices than the files that load it.
  llvm::DenseSet<const UnitFile*> loaded;
  for (const bool lastRound : {false, true}) {
    std::vector<Subject> roots;
    llvm::copy_if(subjects, std::back_inserter(roots), [&](const Subject& subject) {
      if (!lastRound) return !seemsNeeded(subject);
      return seemsNeeded(subject) &&
             !loaded.contains(unit_.entryOf({.file = subject.file, .place = subject.place}));
    });
    for (Trial& trial : loadEach(roots)) {
      for (const Node& node : trial.nodes) {
        // A system library that stands in for the target's was not bound there.
        if (trial.judges(node)) loaded.insert(unit_.entryOf(node));
      }
      trials.push_back(std::move(trial));
    }
  }
  adoptPlugins(*this, unit_, trials);
  tryPublishedAlone(*this, unit_, subjects, trials);
  return trials;
}

}  // namespace linkproof
