// musl's loader: one kind of run path, inherited by all that is loaded; no symbol versions; and the
// first file of the right name is taken, whatever it holds.
#include "loader/elf_loader.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

std::string muslFile(StringRef prefix, StringRef arch, StringRef suffix) {
  return cat(prefix, "ld-musl-", arch == "arm" ? "armhf" : kernelArch(arch), suffix);
}

bool hasUnknownToken(StringRef path) {
  return path.count('$') != path.count("$ORIGIN") + path.count("${ORIGIN}");
}

class Musl final : public ElfLoader {
 public:
  using ElfLoader::ElfLoader;

  std::vector<Candidate> candidates(const Process& process, size_t requester, StringRef name) const override {
    Candidates found(environment, native_);
    if (name.contains('/')) {
      found.addTargetPath(name, Route::Absolute, "its path");
      return found.take();
    }
    if (findSystemLibrary(Format::Elf, Platform::Musl, name) ==
        findSystemLibrary(Format::Elf, Platform::Musl, "libc.so")) {
      found.addTargetPath(muslFile("/lib/", arch_, ".so.1"), Route::System, "musl itself");
      for (const StringRef directory : {"/lib", "/usr/lib"}) {
        if (environment.sysroot != nullptr)
          found.addTargetPath(joinPath(directory, "libc.so"), Route::System, "musl itself");
      }
      found.addToolchain("libc.so");
      return found.take();
    }
    found.addLinkedFrom(name, /*beforeRunPaths=*/true);
    found.addEach(environment.libraryPath, name, Route::LibraryPath, "the library path");
    for (const Node* holder : loadChain(process, requester)) {
      const std::vector<StringRef> paths = holder->image->elf.runpaths.value_or(holder->image->rpaths);
      if (llvm::any_of(paths, hasUnknownToken)) continue;  // musl then drops the whole list
      for (const StringRef path : paths) {
        if (!path.empty()) addExpanded(found, *holder, joinPath(path, name), "a run path");
      }
    }
    found.addLinkedFrom(name, /*beforeRunPaths=*/false);
    for (const std::string& directory : directories_.get([&] { return systemDirectories(); })) {
      found.addTargetPath(joinPath(directory, name), Route::System, "musl's search path");
    }
    found.addToolchain(name);
    return found.take();
  }

 private:
  Strings systemDirectories() const {
    const Tree* root = systemRoot();
    if (root == nullptr) return {};
    const std::optional<std::string> text = readText({root, muslFile("/etc/", arch_, ".path")});
    if (!text) return {"/lib", "/usr/local/lib", "/usr/lib"};
    Strings directories;
    for (const StringRef line : lines(*text)) {
      for (const StringRef directory : piecesOf(line, ':')) directories.push_back(directory.str());
    }
    return directories;
  }

  Lazy<Strings> directories_;
};

}  // namespace

std::shared_ptr<const Loader> muslLoader(const Environment& environment, const Image& image) {
  // A glibc machine may have musl beside it, and still lack what a musl system has.
  const bool native = machineRunsElf(image.arch) &&
                      disk().status(muslFile("/lib/", image.arch, ".so.1")).type == EntryType::File;
  const Loader::Traits traits{.platform = Platform::Musl,
                              .matchesIds = false,
                              .skipsWrongArch = false,
                              .seesWholeSystem = environment.sysroot != nullptr};
  return std::make_shared<Musl>(environment, traits, image.arch, native);
}

}  // namespace linkproof
