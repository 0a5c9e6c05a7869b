// What may supply a library to any input, though it cannot be seen from here. Packages and builds add their
// own.
#include "deployment/layers.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

bool mayBeBesideProgram(const FailedSearch& search) {
  const StringRef name = search.edge.name;
  if (search.process.executable() != nullptr) return false;
  // A Windows module names the program that loads it.
  if (search.target.format == Format::Pe) return name.ends_with_insensitive(".exe");
  if (search.target.format != Format::MachO || search.edge.metAFile()) return false;

  const auto needsProgram = [](StringRef path) { return path.starts_with("@executable_path"); };
  if (!name.starts_with("@rpath/")) return needsProgram(name);
  if (StringRef(search.user.place.path).contains(".xcframework/")) return true;
  // Xcode gives every library a run path from the executable. One from the library itself is meant to work.
  const std::vector<StringRef>& rpaths = search.user.image->rpaths;
  return !search.layers.selfContained && !rpaths.empty() && llvm::all_of(rpaths, needsProgram);
}

bool mayBeInRedistributable(const FailedSearch& search) {
  return search.target.format == Format::Pe && !search.layers.selfContained &&
         isRedistributable(search.edge.name);
}

bool mayComeWithVisualStudio(const FailedSearch& search) {
  return search.target.format == Format::Pe && !search.layers.selfContained && !search.layers.isShipped() &&
         isDebugRuntime(search.edge.name);
}

bool mayBeInstalledOnSystem(const FailedSearch& search) {
  const Layers& layers = search.layers;
  return search.target.format == Format::Elf && !layers.seesWholeSystem(search.target) &&
         !layers.selfContained && !layers.isShipped() && !StringRef(search.edge.name).contains('/') &&
         !meansOwnLibrary(*layers.complete.store, search.user, search.edge);
}

}  // namespace

std::vector<PartialLayer> usualPartialLayers() {
  constexpr StringRef kShowTheSystem =
      "to check it, give the directory that has the library with --library-path";
  return {{.name = "the program that loads this file",
           .fix = "to check it, give the path of that program with --host",
           .mayHold = mayBeBesideProgram,
           .beforeInput = true},
          {.name = "the Visual C++ redistributable",
           .fix = kShowTheSystem,
           .mayHold = mayBeInRedistributable,
           .beforeInput = true},
          {.name = "Visual Studio, which installs the debug runtime",
           .fix = kShowTheSystem,
           .mayHold = mayComeWithVisualStudio,
           .beforeInput = true},
          {.name = "a package that is installed on the target system",
           .fix = kShowTheSystem,
           .mayHold = mayBeInstalledOnSystem}};
}

bool meansOwnLibrary(const Store& store, const Node& user, const Edge& edge) {
  const bool unversioned = StringRef(edge.name).ends_with(".so") && isLinux(user.image->platform());
  return unversioned || llvm::any_of(edge.attempts, [&](const Attempt& attempt) {
           return attempt.candidate.route == Route::Relative && !store.real(attempt.candidate.place.parent());
         });
}

}  // namespace linkproof
