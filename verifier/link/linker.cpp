#include "link/linker.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Process.h>

#include <deque>

#include "base/limits.h"
#include "loader/ld_so_config.h"

namespace linkproof {
namespace {

bool isNativeLink(const Link& link) {
  return link.format == Format::Elf && link.arches == Strings{machineArch().str()};
}

const Image* sharedImageOf(const Link& link, const File& file) {
  const Image* image = link.arches.empty() ? nullptr : file.binary.slice(link.arches.front());
  return image != nullptr && image->format == Format::Elf && image->isLoadable() ? image : nullptr;
}

Strings systemDirectoriesOf(const Link& link) {
  const std::string& sysroot = link.line.sysroot;
  const std::unique_ptr<Tree> root = sysroot.empty() ? nullptr : rootedTree(absolutePath(sysroot));
  Strings directories;
  for (const std::string& directory : readLdSoConf(root ? *root : disk()))
    directories.push_back(cat(sysroot, directory));
  llvm::append_range(directories, builtInDirectories(link));
  // The compiler's own C library lies where a cross linker looks.
  for (const LinkInput& input : link.inputs) {
    if (fileName(input.place.path).starts_with("libc.so")) directories.push_back(input.place.parent().path);
  }
  return directories;
}

}  // namespace

Linker linkerOf(const Link& link) {
  const StringRef name = fileName(link.line.linker);
  if (name.contains("lld")) return Linker::Lld;
  if (link.line.microsoft) return Linker::Microsoft;
  if (link.format == Format::MachO) return Linker::Apple;
  return name.contains("mold") ? Linker::Mold : name.contains("gold") ? Linker::Gold : Linker::Gnu;
}

bool searchesArchivesInOrder(const Link& link) {
  return linkerOf(link) == Linker::Gnu || linkerOf(link) == Linker::Gold;
}

bool isLinkedByGcc(const Link& link) {
  return llvm::any_of(link.line.plugins, [](StringRef path) { return path.contains("liblto_plugin"); });
}

bool isStaticLink(const Link& link) {
  return link.format == Format::Elf && !link.line.items.empty() && link.line.items.back().staticOnly;
}

Strings builtInDirectories(const Link& link) {
  Strings directories;
  if (link.format == Format::MachO) {
    directories = {"/usr/local/lib"};
  } else if (isNativeLink(link) && searchesArchivesInOrder(link)) {
    const std::string multiarch = cat("lib/", kernelArch(machineArch()), "-linux-gnu");
    for (const StringRef leaf : {StringRef(multiarch), StringRef("lib64"), StringRef("lib")}) {
      if (linkerOf(link) == Linker::Gnu) directories.push_back(cat("/usr/local/", leaf));
      directories.insert(directories.end(), {cat("/", leaf), cat("/usr/", leaf)});
    }
  }
  for (std::string& directory : directories) directory.insert(0, link.line.sysroot);
  return directories;
}

Strings directoriesInEnvironment(StringRef variable) {
  const std::string value = llvm::sys::Process::GetEnv(variable).value_or("");
  Strings directories;
  for (const StringRef piece : piecesOf(value, kOnWindows ? ';' : ':'))
    directories.push_back(fromNativePath(piece));
  return directories;
}

std::vector<IndirectLibrary> findIndirectLibraries(const Link& link, const Store& store) {
  std::deque<std::pair<Place, const Image*>> users;
  llvm::StringSet<> known;
  for (const LinkInput& input : link.inputs) {
    const Image* image = sharedImageOf(link, *input.file);
    if (image != nullptr && known.insert(image->id.empty() ? fileName(input.place.path) : image->id).second)
      users.emplace_back(input.place, image);
  }
  Strings first = link.line.runPaths;
  if (isNativeLink(link)) llvm::append_range(first, directoriesInEnvironment("LD_LIBRARY_PATH"));
  const Lazy<Strings> last;
  std::vector<IndirectLibrary> found;
  for (; !users.empty() && found.size() < limits::kGraphImages; users.pop_front()) {
    const auto [place, user] = users.front();
    for (const Dependency& dependency : user->dependencies) {
      if (!known.insert(dependency.name).second) continue;
      IndirectLibrary& library = found.emplace_back(IndirectLibrary{dependency.name.str(), user, place});
      Strings directories = first;
      directories.insert(directories.end(), user->runPaths().begin(), user->runPaths().end());
      llvm::append_range(directories, last.get([&] { return systemDirectoriesOf(link); }));
      for (StringRef directory : directories) {
        const bool isOwn = directory.consume_front("$ORIGIN") || directory.consume_front("${ORIGIN}");
        library.place = onDisk(dependency.name.contains('/')
                                   ? library.name
                                   : cat(isOwn ? place.parent().path : "", directory, "/", library.name));
        library.image = sharedImageOf(link, store.open(library.place));
        if (library.image != nullptr) break;
      }
      if (library.image != nullptr) users.emplace_back(library.place, library.image);
    }
  }
  return found;
}

}  // namespace linkproof
