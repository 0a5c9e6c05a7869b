#include "loader/elf_loader.h"

#include "target/system_libraries.h"

namespace linkproof {

const SystemLibrary* ElfLoader::systemLibrary(const Process& /*process*/, size_t /*requester*/,
                                              StringRef name) const {
  const SystemLibrary* library = findSystemLibrary(Format::Elf, traits.platform, name);
  const bool muslWheel = traits.platform == Platform::Musl && environment.bareMusl;
  return library != nullptr && muslWheel && !library->inMuslWheels ? nullptr : library;
}

// With no sysroot, the target's own directories may hold anything. But a file whose run paths lead
// nowhere, or that needs an unversioned name as no distribution ships, meant a library of its own.
bool ElfLoader::mayBeOutOfSight(const Process& /*process*/, size_t /*requester*/, const Edge& edge) const {
  if (traits.seesWholeSystem || environment.selfContained || StringRef(edge.name).contains('/') ||
      edge.metAFile())
    return false;
  const bool unversioned = StringRef(edge.name).ends_with(".so") && traits.platform != Platform::OtherElf;
  return !unversioned && llvm::none_of(edge.attempts, [&](const Attempt& attempt) {
    return attempt.candidate.route == Route::Relative &&
           !environment.store->real(attempt.candidate.place.parent());
  });
}

bool ElfLoader::lacksInterpreter(const Image& image) const {
  if (!traits.seesWholeSystem || environment.selfContained || image.kind != ImageKind::Executable ||
      !isAbsolute(image.elf.interpreter)) {
    return false;
  }
  Candidates candidates(environment, native_);
  candidates.addTargetPath(image.elf.interpreter, Route::Absolute, "");
  candidates.addToolchain(fileName(image.elf.interpreter));
  return llvm::none_of(candidates.take(),
                       [](const Candidate& candidate) { return candidate.place.type() == EntryType::File; });
}

void ElfLoader::addExpanded(Candidates& candidates, const Node& holder, StringRef path, StringRef how) const {
  if (path.consume_front("$ORIGIN") || path.consume_front("${ORIGIN}")) {
    // The kernel tells the loader an executable's real path. A library keeps the path it was found by.
    const Place origin = originOf(*environment.store, holder, holder.image->kind == ImageKind::Executable);
    candidates.add({origin.tree, cat(origin.path, path)}, Route::Relative, how);
  } else {
    candidates.addTargetPath(path, Route::Absolute, how);
  }
}

const Tree* ElfLoader::systemRoot() const {
  if (environment.sysroot != nullptr) return environment.sysroot;
  return native_ ? &disk() : nullptr;
}

bool machineRunsElf([[maybe_unused]] StringRef arch) {
#ifdef __linux__
  return arch == machineArch();
#else
  return false;
#endif
}

StringRef kernelArch(StringRef arch) {
  return arch == "arm64"     ? "aarch64"
         : arch == "ppc64le" ? "powerpc64le"
         : arch == "ppc64"   ? "powerpc64"
                             : arch;
}

}  // namespace linkproof
