#include "explain/failed_link.h"

#include <deque>
#include <set>

#include "build/cmake_packages.h"
#include "rules/phrases.h"

namespace linkproof {
namespace {

using LibraryFiles = std::multimap<std::string, LibraryFile>;

void addLibraryFile(const std::string& path, bool isSearched, LibraryFiles& files) {
  if (const StringRef name = libraryNameOf(path); !name.empty())
    files.emplace(name.lower(), LibraryFile{path, isSearched});
}

void addLibraryFiles(const Strings& directories, bool isSearched, std::set<FileId>& seen,
                     LibraryFiles& files) {
  for (const std::string& directory : directories) {
    const Place place = onDisk(directory);
    const Status status = disk().status(place.path);
    if (status.type != EntryType::Directory || !seen.insert(status.id).second) continue;
    for (const Entry& entry : entriesOf({&disk(), disk().realPath(place.path).value_or(place.path)}))
      addLibraryFile(entry.path, isSearched, files);
  }
}

Strings subdirectoriesOf(const std::string& directory, StringRef leaf) {
  Strings found;
  for (const Entry& entry : entriesOf(onDisk(directory))) {
    if (entry.type == EntryType::Directory || !leaf.empty()) found.push_back(cat(entry.path, leaf));
  }
  return found;
}

}  // namespace

const BuildTarget* compiledOwner(const Build* build, const std::string& path) {
  const BuildTarget* owner = build != nullptr && !path.empty() ? build->ownerOf(path) : nullptr;
  return owner != nullptr && owner->isCompiled() ? owner : nullptr;
}

Strings filesNear(const std::string& directory) {
  constexpr size_t kMostEntries = 20'000;
  constexpr size_t kDeepest = 6;
  Strings files;
  size_t entries = 0;
  for (std::deque pending = {std::pair(directory, size_t{0})}; !pending.empty() && entries < kMostEntries;
       pending.pop_front()) {
    const auto [current, depth] = pending.front();
    for (const Entry& entry : entriesOf(onDisk(current))) {
      ++entries;
      if (entry.type != EntryType::Directory) {
        files.push_back(entry.path);
      } else if (depth < kDeepest && !inTable(".* CMakeFiles", fileName(entry.path))) {
        pending.emplace_back(entry.path, depth + 1);
      }
    }
  }
  return files;
}

FailedLink::FailedLink(const Link& link, StringRef arch, const Build* build, const Store& store)
    : link(link),
      arch(arch),
      build(build),
      store(store),
      target(compiledOwner(build, link.line.output.empty() ? "" : absolutePath(link.line.output))),
      resolution(resolveLink(link, arch)) {}

const BuildTarget* FailedLink::compilerOf(const LinkedImage& object) const {
  const BuildTarget* owner = build != nullptr ? originOf(object).target : nullptr;
  return owner != nullptr && owner->isCompiled() ? owner : nullptr;
}

std::string FailedLink::describe(const LinkedImage& object) const {
  const BuildTarget* owner = build != nullptr ? originOf(object).target : nullptr;
  return owner == nullptr ? object.name() : cat(object.name(), " (", linkproof::describe(*owner), ")");
}

const Strings& FailedLink::directoriesOfPackages() const {
  return directoriesOfPackages_.get([&] {
    constexpr size_t kMostUsers = 16;
    std::set<const Image*> users;
    std::set<StringRef> includeDirectories;
    for (const Undefined& undefined : resolution.undefined) {
      if (undefined.users.empty() || users.size() == kMostUsers ||
          !users.insert(undefined.users.front().image).second)
        continue;
      for (const std::string& header : headersOf(build, originOf(undefined.users.front())))
        includeDirectories.insert(parentPath(header));
    }
    Strings directories;
    Strings prefixes;
    for (const StringRef directory : includeDirectories) {
      const size_t at = cat(directory, "/").rfind("/include/");
      at == std::string::npos ? addOnce(directories, directory) : addOnce(prefixes, directory.take_front(at));
    }
    if (build != nullptr) llvm::append_range(prefixes, prefixesOf(*build));
    for (const std::string& prefix : prefixes) {
      // The compiler's own headers lie beside libraries that only it should choose.
      if (prefix == "/usr" || StringRef(prefix).contains("/lib/clang/") ||
          StringRef(prefix).contains("/lib/gcc"))
        continue;
      for (const std::string& leaf : {cat("lib"), cat("lib64"), cat("lib/", kernelArch(arch), "-linux-gnu")})
        addOnce(directories, joinPath(prefix, leaf));
    }
    return directories;
  });
}

const LibraryFiles& FailedLink::libraries() const {
  return libraries_.get([&] {
    LibraryFiles files;
    std::set<FileId> seen;
    addLibraryFiles(link.directories, true, seen, files);
    addLibraryFiles(directoriesOfPackages(), false, seen, files);
    return files;
  });
}

const LibraryFiles& FailedLink::remoteLibraries() const {
  return remoteLibraries_.get([&] {
    LibraryFiles files;
    const Strings roots = build != nullptr ? Strings{build->sourceDirectory, build->binaryDirectory}
                                           : Strings{absolutePath(".")};
    for (const std::string& root : roots) {
      for (const std::string& path : filesNear(root)) addLibraryFile(path, false, files);
    }
    Strings directories = link.line.runPaths;
    for (const LinkInput& input : link.inputs) directories.push_back(input.place.parent().path);
    for (const StringRef variable : {"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"})
      llvm::append_range(directories, directoriesInEnvironment(variable));
    for (const std::string& prefix : directoriesInEnvironment("CONDA_PREFIX"))
      directories.push_back(joinPath(prefix, "lib"));
    directories.insert(directories.end(), {"/usr/local/lib", "/usr/local/lib64"});
    for (const char* directory : {"/opt", "/usr/local", "/opt/homebrew/opt", "/usr/local/opt"}) {
      for (const StringRef leaf : {"/lib", "/lib64"})
        llvm::append_range(directories, subdirectoriesOf(directory, leaf));
    }
    std::set<FileId> seen;
    for (const std::string& directory : link.directories) {
      if (seen.insert(disk().status(absolutePath(directory)).id).second)
        llvm::append_range(directories, subdirectoriesOf(directory, ""));
    }
    addLibraryFiles(directories, false, seen, files);
    return files;
  });
}

std::vector<const Image*> FailedLink::imagesIn(const std::string& path) const {
  LinkLine line{.items = {{LinkItem::Kind::File, path}}, .sysroot = link.line.sysroot, .format = link.format};
  if (store.open(onDisk(path)).state == File::State::NoBinary) line.libraryDirectories = link.directories;
  std::vector<const Image*> images;
  for (const LinkInput& input : findInputs(std::move(line), {.arches = {arch.str()}}, store).inputs) {
    const Binary& binary = input.file->binary;
    for (const Image& image : binary.images) {
      if (image.symbols && image.format == link.format &&
          (takesPartIn(link.format, arch, image) || &image == binary.slice(arch)))
        images.push_back(&image);
    }
  }
  return images;
}

bool FailedLink::isSuppliedBy(const std::string& path) const {
  const std::vector<Undefined>& all = resolution.undefined;
  return llvm::any_of(imagesIn(path), [&](const Image* image) {
    if (image->isLoadable())
      return llvm::any_of(all, [&](const Undefined& each) { return image->exports(each.symbol); });
    bool found = false;
    image->symbols->forEach([&](Symbol symbol) {
      if (found || !symbol.defined || !symbol.external) return;
      symbol.name.consume_front("__imp_");
      const auto at = llvm::partition_point(
          all, [&](const Undefined& each) { return StringRef(each.symbol) < symbol.name; });
      found = at != all.end() && at->symbol == symbol.name;
    });
    return found;
  });
}

Fix FailedLink::fixAtWord(std::string text, const Strings& spellings) const {
  const auto found = target == nullptr ? std::nullopt : findArgument(*build, *target, [&](StringRef word) {
    return llvm::is_contained(spellings, word);
  });
  return found ? Fix(std::move(text), found->second, found->first) : Fix(std::move(text), target);
}

}  // namespace linkproof
