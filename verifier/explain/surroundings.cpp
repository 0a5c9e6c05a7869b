#include "explain/surroundings.h"

#include <set>

#include "link/resolution.h"
#include "rules/phrases.h"
#include "verdict/verdict.h"

namespace linkproof {
namespace {

void addLinkInputs(const Store& store, const Image& user, const Strings& linkInputs, Providers& providers) {
  for (const std::string& path : linkInputs) {
    const Binary& binary = store.open(onDisk(path)).binary;
    if (binary.slice(user.arch) == nullptr) providers.addFile(onDisk(path), Relation::OtherArch);
    if (binary.archive)
      providers.addFile(onDisk(path),
                        user.format == Format::Elf ? Relation::EarlierArchive : Relation::Linked);
    // --as-needed drops a library that gave nothing, and it is still the one that was meant.
    if (!binary.archive && !binary.images.empty() && binary.images.front().isLoadable())
      providers.addFile(onDisk(path), Relation::Linked);
  }
}

/// Adds the later files of the same name as each library of a node, and every place that was looked at.
void addShadowed(const Verdict& verdict, const LoadResult& process, size_t node, Providers& providers,
                 std::vector<Candidate>& searched) {
  for (const Edge& edge : process.nodes[node].edges) {
    if (!edge.node || process.nodes[*edge.node].file == nullptr) continue;
    // A library that this build makes is the one that was meant, whatever the machine has under its name.
    const bool isMeant =
        compiledOwner(verdict.deployment.build, process.nodes[*edge.node].place.path) != nullptr;
    const std::string first = verdict.deployment.placeOf(process.nodes[*edge.node]).display();
    for (Candidate& candidate : process.loader->candidates(process, node, edge.name)) {
      if (candidate.route == Route::WorkingDirectory) continue;
      if (!isMeant) providers.addFile(candidate.place, Relation::Shadowed, first);
      searched.push_back(std::move(candidate));
    }
  }
}

/// Adds the files of the input that lost to a library of the system, for want of a run path.
void addOffPath(const Verdict& verdict, const LoadResult& process, const Node& user, Providers& providers) {
  for (const Edge& edge : user.edges) {
    if (!edge.node || !process.nodes[*edge.node].system || user.image->format == Format::Pe) continue;
    const DeployedFile* own = verdict.deployment.findLibrary(*user.image, edge.name);
    if (own == nullptr || own->place.tree != verdict.deployment.placeOf(user).tree) continue;
    providers.addOffPath(
        own->place, process.nodes[*edge.node].place.display(),
        runPathBetween(user.image->format, verdict.deployment.placeOf(user).path, own->place.path));
  }
}

}  // namespace

const Surroundings::Loaded& Surroundings::loadedIn(const Verdict& verdict, const LoadResult& process) {
  Loaded& loaded = loaded_[&process];
  if (loaded.group != nullptr) return loaded;
  Providers& group = newGroup();
  for (const Node& node : process.nodes) {
    if (node.file != nullptr) group.addFile(verdict.deployment.placeOf(node), Relation::Linked);
  }
  Providers& shadowed = newGroup();
  std::set<Place> seen;
  for (size_t node = 0; node < process.nodes.size(); ++node) {
    std::vector<Candidate> searched;
    if (!process.nodes[node].system) addShadowed(verdict, process, node, shadowed, searched);
    for (const Candidate& candidate : searched) {
      if (seen.insert(candidate.place.parent()).second)
        loaded.searched.push_back({candidate.place.parent(), candidate.route == Route::System});
    }
  }
  loaded.group = &group;
  loaded.shadowed = &shadowed;
  return loaded;
}

Evidence::Groups Surroundings::unlinkedIn(const std::vector<Directory>& directories) {
  if (targets_ == nullptr) {
    Providers& group = newGroup();
    group.addBuildTargets();
    targets_ = &group;
  }
  Evidence::Groups found = {targets_};
  std::set<Place> seen;
  Evidence::Groups last;
  for (const auto& [place, ofSystem, kinds, holdsFrameworks] : directories) {
    const std::optional<Place>& real = store_.real(place);
    if (!real || !seen.insert(*real).second) continue;
    Evidence::Groups& groups = directories_[{*real, ofSystem, kinds, holdsFrameworks}];
    if (groups.empty()) {
      Providers& runtimes = newGroup();
      if (ofSystem && kinds != Providers::Kinds::OnlyArchives) runtimes.addRuntimes(*real);
      Providers& others = newGroup();
      holdsFrameworks ? others.addFrameworks(*real, index)
                      : others.addDirectory(*real, ofSystem, kinds, index);
      groups = {&runtimes, &others};
    }
    llvm::append_range(ofSystem ? last : found, groups);
  }
  llvm::append_range(found, last);
  return found;
}

Evidence Surroundings::ofLoad(const Verdict& verdict, const LoadResult& process, size_t user,
                              const Strings& linkInputs, std::vector<StringRef> missing) {
  const Node& self = process.nodes[user];
  const Loaded& loaded = loadedIn(verdict, process);
  Providers& own = newGroup();
  own.addFile(verdict.deployment.placeOf(self), Relation::Self);
  Providers& inputs = newGroup();
  addLinkInputs(store_, *self.image, linkInputs, inputs);
  Providers& passedOver = newGroup();
  std::vector<Candidate> searched;
  if (self.system) addShadowed(verdict, process, user, passedOver, searched);
  addOffPath(verdict, process, self, passedOver);
  const auto findUnlinked = [this, &verdict, &process, &self, &loaded, user] {
    std::vector<Directory> directories = {{self.place.parent(), self.system}};
    for (const Place& directory : verdict.deployment.layers.complete.libraryPath)
      directories.push_back({directory});
    llvm::append_range(directories, loaded.searched);
    // A file with no dependency at all has searched nothing yet.
    for (const Candidate& candidate :
         process.loader->candidates(process, user, format_ == Format::MachO ? "@rpath/-" : "-")) {
      if (candidate.route != Route::WorkingDirectory)
        directories.push_back({candidate.place.parent(), candidate.route == Route::System});
    }
    const Build* build = verdict.deployment.build;
    if (format_ == Format::MachO && build != nullptr && isAbsolute(build->asked.sysroot)) {
      directories.push_back({.place = onDisk(joinPath(build->asked.sysroot, "System/Library/Frameworks")),
                             .ofSystem = true,
                             .holdsFrameworks = true});
    }
    return unlinkedIn(directories);
  };
  return {
      index, std::move(missing), {&own, loaded.group, &inputs, loaded.shadowed, &passedOver}, findUnlinked};
}

Evidence Surroundings::ofLink(const FailedLink& failed, std::vector<StringRef> missing) {
  const Link& link = failed.link;
  Providers& inputs = newGroup();
  std::set<std::optional<Place>> withArchives;
  for (const LinkInput& input : link.inputs) {
    const Binary& binary = input.file->binary;
    const bool object =
        !binary.archive && !binary.images.empty() && binary.images.front().kind == ImageKind::Object;
    inputs.addFile(input.place, object                                            ? Relation::Self
                                : binary.archive && searchesArchivesInOrder(link) ? Relation::EarlierArchive
                                                                                  : Relation::Linked);
    if (binary.archive) withArchives.insert(store_.real(input.place.parent()));
  }
  for (const LinkInput& input : link.passedOver) inputs.addFile(input.place, Relation::OtherArch);

  const auto findUnlinked = [this, &failed, &link, withArchives] {
    using enum Providers::Kinds;
    std::vector<Directory> directories;
    const auto add = [&](const Place& place) {
      const bool ofSystem = isSystemDirectory(place.path);
      const bool prefersArchives = !ofSystem && withArchives.contains(store_.real(place));
      // What a library that was not found would have given, the system's need not make up for.
      if (!ofSystem || !link.lacksLibrary)
        directories.push_back({place, ofSystem,
                               isStaticLink(link) ? OnlyArchives
                               : prefersArchives  ? ArchivesFirst
                                                  : Any});
    };
    for (const std::string& directory : link.directories) add(onDisk(directory));
    for (const LinkInput& input : link.inputs) {
      if (!StringRef(input.place.path).contains(".framework/")) add(input.place.parent());
    }
    for (const IndirectLibrary& library : link.indirect) {
      if (library.image != nullptr) add(library.place.parent());
    }
    for (const std::string& directory : failed.directoriesOfPackages()) add(onDisk(directory));
    for (const std::string& directory : link.format == Format::MachO ? link.frameworkDirectories : Strings())
      directories.push_back({.place = onDisk(directory), .ofSystem = true, .holdsFrameworks = true});
    return unlinkedIn(directories);
  };
  return {index, std::move(missing), {&inputs}, findUnlinked};
}

}  // namespace linkproof
