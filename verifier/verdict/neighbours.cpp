#include "verdict/neighbours.h"

#include <llvm/ADT/STLExtras.h>

#include <atomic>

#include "base/parallel.h"
#include "build/strays.h"

namespace linkproof {
namespace {

bool gives(const Image& library, const Image& user, const Import& import) {
  return &library != &user && library.format == user.format && library.serves(user.arch) && library.symbols &&
         library.symbols->find(import, Versioning::DefaultOnly);
}

}  // namespace

bool opensLibraries(const Store& store, const Image& image) {
  return image.isLoadable() && llvm::any_of(store.imports(image).list, [&](const Import& import) {
           return undecorated(image.format, import.name) == "dlopen" ||
                  import.name.starts_with("LoadLibrary");
         });
}

Neighbours::Neighbours(const Deployment& deployment) : deployment_(deployment) {
  if (!deployment.together) return;
  for (const DeployedFile& entry : deployment.files) {
    for (const Image& image : entry.file->binary.images) {
      for (const Dependency& dependency : image.dependencies)
        needed_.insert(fileName(dependency.name).lower());
    }
  }
}

bool Neighbours::isNeeded(const DeployedFile& entry, const Image& image) const {
  return image.kind == ImageKind::Library && (needed_.contains(fileName(entry.place.path).lower()) ||
                                              needed_.contains(fileName(image.id).lower()));
}

std::vector<Neighbours::Slice> Neighbours::exportersOf(const Image& user, const Import& import) const {
  std::vector<Slice> exporters;
  if (!deployment_.together) return exporters;
  for (const DeployedFile& entry : deployment_.files) {
    const Image* image = entry.file->binary.archive ? nullptr : entry.file->binary.slice(user.arch);
    if (image != nullptr && image->isLoadable() && gives(*image, user, import))
      exporters.emplace_back(&entry, image);
  }
  return exporters;
}

bool Neighbours::opens(const Image& image) const {
  return opens_.get(&image, [&] { return opensLibraries(deployment_.store(), image); });
}

bool Neighbours::opensByName(const Image& opener, const DeployedFile& library) const {
  return opensByName_.get({&opener, &library}, [&] {
    return opens(opener) && std::string_view(opener.bytes).find(cat(fileStem(library.place.path), ".")) !=
                                std::string_view::npos;
  });
}

bool Neighbours::isOpenedByName(const DeployedFile& library) const {
  return openedByName_.get(&library, [&] {
    // What opens a library is most often of its own family, and reading every file is slow.
    const StringRef family = fileName(library.place.path).take_front(6);
    std::atomic<bool> found = false;
    for (const bool ofFamily : {true, false}) {
      forEachIndex(deployment_.files.size(), 64, [&](size_t index) {
        const DeployedFile& entry = deployment_.files[index];
        const auto opensIt = [&](const Image& image) { return opensByName(image, library); };
        if (!found && entry.file != library.file &&
            fileName(entry.place.path).starts_with(family) == ofFamily &&
            llvm::any_of(entry.file->binary.images, opensIt))
          found = true;
      });
    }
    return found.load();
  });
}

bool Neighbours::isDefinedByBuild(const Node& user, const Import& import) const {
  const BuildTarget* owner = deployment_.ownerOf(user.place);
  if (owner == nullptr || !owner->isCompiled()) return false;
  // A program that exports it may supply it, and so may a library that opens plugins itself.
  if (llvm::any_of(exportersOf(*user.image, import), [&](const Slice& exporter) {
        return exporter.second->kind == ImageKind::Executable ||
               (!exporter.first->plugin && opens(*exporter.second));
      }))
    return false;
  const llvm::StringSet<>& defined = definedByBuild_.get(user.image->arch, [&] {
    llvm::StringSet<> names;
    for (const DeployedFile& entry : deployment_.files) {
      for (const Image& image : entry.file->binary.images) {
        if (!image.symbols || !image.serves(user.image->arch)) continue;
        // Hiding makes a library's symbol local. Elsewhere a local symbol is another one of the same name.
        image.symbols->forEach([&](const Symbol& symbol) {
          if (symbol.defined && (symbol.external || entry.linkable)) names.insert(symbol.name);
        });
      }
    }
    return names;
  });
  return defined.contains(import.name) ||
         strayDefining(*deployment_.build, *owner, parseSymbol(user.image->format, import.name)) != nullptr;
}

bool Neighbours::showNoProgramSupplies(const Node& user, const Import& import) const {
  if (import.name.contains("FLAGS_") && parseSymbol(user.image->format, import.name).flag()) return true;
  if (isDefinedByBuild(user, import)) return true;
  const Place directory = deployment_.placeOf(user).parent();
  const std::vector<Slice>& libraries = unneededLibraries_.get(directory, [&] {
    std::vector<Slice> found;
    for (const DeployedFile& entry : deployment_.files) {
      if (parentPath(entry.place.path) != directory.path) continue;
      // Plugins often use each other's symbols, and their program opens them all. Nothing could link those.
      for (const Image& image : entry.file->binary.images) {
        if (image.kind == ImageKind::Library && fileName(image.id).starts_with("lib") &&
            !isNeeded(entry, image))
          found.emplace_back(&entry, &image);
      }
    }
    return found;
  });
  const auto isStray = [&](const Slice& library) {
    return gives(*library.second, *user.image, import) && !opens(*library.second);
  };
  // Several libraries with the symbol are alternatives, of which each program links the one that it wants.
  llvm::StringSet<> strays;
  for (const Slice& library : llvm::make_filter_range(libraries, isStray))
    strays.insert(library.second->id.split(".so").first);
  return strays.size() == 1 && !mayBeLoadedFirst(*user.image, import);
}

bool Neighbours::mayBeLoadedFirst(const Image& user, const Import& import) const {
  return llvm::any_of(exportersOf(user, import), [&](const Slice& exporter) {
    const auto [entry, image] = exporter;
    return image->kind == ImageKind::Executable || isNeeded(*entry, *image) ||
           runtimeOfModule(*image, entry->place.path) != nullptr || isOpenedByName(*entry) ||
           (deployment_.package != nullptr && deployment_.package->opensLibrariesGlobally());
  });
}

bool Neighbours::isOpenedByLinkedModule(const LoadResult& process, const Import& import) const {
  return deployment_.together && llvm::any_of(process.root().edges, [&](const Edge& edge) {
           const Node* module = edge.node ? &process.nodes[*edge.node] : nullptr;
           return module != nullptr && module->file != nullptr && !module->system &&
                  runtimeOfModule(*module->image, module->place.path) == process.host.runtime &&
                  llvm::any_of(exportersOf(*process.root().image, import), [&](const Slice& exporter) {
                    return opensByName(*module->image, *exporter.first);
                  });
         });
}

}  // namespace linkproof
