#include "plan/build_tree.h"

#include <llvm/ADT/StringSet.h>

#include <set>

#include "build/requested_archs.h"

namespace linkproof {
namespace {

std::vector<Place> linkedFrom(const Build& build, const Strings& linkInputs) {
  std::set<std::string> seen;
  std::vector<Place> directories;
  const auto addBeside = [&](StringRef file) {
    if (inTable("*.o *.obj", file)) return;
    // A framework is sought by its whole name. An import library is in lib/ and its DLL in bin/.
    const StringRef directory = parentPath(file.split(".framework/").first);
    if (!seen.insert(directory.str()).second) return;
    directories.push_back(onDisk(directory));
    if (build.asked.system == "Windows")
      directories.push_back(onDisk(joinPath(parentPath(directory), "bin")));
  };
  llvm::for_each(linkInputs, addBeside);
  for (const BuildTarget& target : build.targets) {
    if (target.type != TargetType::StaticLibrary && target.type != TargetType::Module)
      llvm::for_each(target.files, addBeside);
  }
  return directories;
}

// A toolkit keeps in `stubs` what only the linker may see of a driver, under no name that the loader would
// find. Any other library that is linked and not found has lost its symlink.
std::optional<Place> linkedStub(const Build& build, const Store& store, StringRef name) {
  for (const BuildTarget& target : build.targets) {
    if (!target.isCompiled() || target.files.empty()) continue;
    for (const std::string& path : recordedLinkInputs(build, target.files.front())) {
      if (fileName(parentPath(path)) != "stubs") continue;
      const std::vector<Image>& images = store.open(onDisk(path)).binary.images;
      if (!images.empty() && images.front().id == name) return onDisk(path);
    }
  }
  return std::nullopt;
}

/// An executable that a plugin links is its host.
void addLinkedHosts(const Build& build, const BuildTarget& target, const Strings& linkInputs, Brief& unit) {
  Strings paths = linkInputs;
  for (const std::string& name : target.links) {
    const BuildTarget* other = build.named(name);
    if (other != nullptr && other->type == TargetType::Executable) llvm::append_range(paths, other->files);
  }
  for (const std::string& path : paths) {
    if (inTable("*.o *.obj *.a *.lib *.so *.dylib *.tbd", path)) continue;
    const File& file = unit.store().open(onDisk(path));
    if (!file.binary.images.empty() && file.binary.images.front().kind == ImageKind::Executable)
      unit.linkedHosts[&unit.store().open(onDisk(target.files.front()))].push_back({onDisk(path), &file});
  }
}

}  // namespace

Strings outputsJudgedTogether(const Build& build) {
  Strings paths;
  for (const BuildTarget& target : build.targets) {
    if (target.judgedWithAll) llvm::append_range(paths, target.files);
  }
  return paths;
}

void applyBuildTree(const Build& build, std::vector<std::unique_ptr<Tree>>& trees, Brief& unit) {
  const RequestedArchs requested = requestedArchs(build, unit.store());
  unit.build = &build;
  if (!unit.claims.minOs && requested.system.format != Format::Elf)
    unit.claims.minOs = requested.system.floor;

  Environment& environment = unit.environment;
  const std::optional<Place>& sysroot = unit.store().real(onDisk(build.asked.sysroot));
  if (environment.sysroot == nullptr && isAbsolute(build.asked.sysroot) && sysroot) {
    environment.sysroot = trees.emplace_back(rootedTree(sysroot->path)).get();
  }
  Environment::BuildTree& tree = environment.build.emplace(Environment::BuildTree{});
  tree.root = unit.store().real(onDisk(build.binaryDirectory)).value_or(onDisk(build.binaryDirectory));
  tree.stubFor = [&build, &store = unit.store(),
                  known = std::make_shared<Memo<std::string, std::optional<Place>>>()](StringRef name) {
    return known->get(name.str(), [&] { return linkedStub(build, store, name); });
  };
  const bool elsewhere = build.cross || requested.system.format == Format::Pe;
  for (const std::string& directory : elsewhere ? build.toolchainDirectories : Strings())
    tree.toolchainDirectories.push_back(onDisk(directory));

  Strings linkInputs;
  llvm::StringSet<> paths;
  for (const UnitFile& entry : unit.files) paths.insert(entry.place.path);
  for (const BuildTarget& target : build.targets) {
    if (!target.isCompiled() || target.files.empty()) continue;
    const bool isChecked = paths.contains(target.files.front());
    if (!isChecked && !(unit.together && target.judgedWithAll)) continue;
    tree.hasInstallRpaths = tree.hasInstallRpaths || target.hasInstallRpath;
    if (isChecked && target.isPublished)
      unit.published.insert(&unit.store().open(onDisk(target.files.front())));
    const bool mayHaveHost =
        isChecked && (target.type == TargetType::Module || target.type == TargetType::SharedLibrary);
    const bool leadsElsewhere = !unit.together || elsewhere || target.hasInstallRpath;
    if (!mayHaveHost && !leadsElsewhere) continue;
    const Strings inputs = recordedLinkInputs(build, target.files.front());
    if (mayHaveHost) addLinkedHosts(build, target, inputs, unit);
    if (leadsElsewhere) llvm::append_range(linkInputs, inputs);
  }
  if (elsewhere || tree.hasInstallRpaths) tree.linkedFrom = linkedFrom(build, linkInputs);
  // VerifyAll.cmake has judged architectures when it configured, where it knows the host tools.
  if (unit.claims.arches.empty() && !unit.together) unit.claims.arches = requested.arches;
  unit.usualArches = requested.arches;
}

}  // namespace linkproof
