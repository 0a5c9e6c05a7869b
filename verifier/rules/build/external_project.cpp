// What an external project made has the last word, because a toolchain file or its own CMake code may
// set what its cache does not show. Its cache then tells what it was given.
#include "build/children.h"
#include "rules/build/propagation.h"
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kExternalMayBeHostTool = {
    kArchNotPropagated, Severity::Warning,
    "is an external project that is not built for {}, which the main project needs"};
constexpr Fault kExternalLosesArch = {
    kArchNotPropagated, Severity::Error,
    "is an external project that is not built for {}, which the main project needs"};
constexpr Fault kExternalOfOtherArch = {
    kArchMismatch, Severity::Error,
    "is an external project that is not built for {}, which the main project needs"};
constexpr Fault kExternalOfOtherPlatform = {
    kPlatformMismatch, Severity::Error,
    "is an external project that is not built for {}, which the main project needs"};
constexpr Fault kExternalTooNew = {
    kMinOsTooNew, Severity::Error,
    "is an external project that is not built for {}, which the main project needs"};

bool serves(const Product& product, StringRef wanted) {
  return llvm::any_of(product.arches, [&](StringRef arch) { return archServes(arch, wanted); });
}

class ExternalCheck {
 public:
  ExternalCheck(const Build& build, const BuildTarget& project, bool built, const Store& store)
      : build_(build),
        project_(project),
        requested_(requestedArchs(build, store)),
        top_(foldedPath(absolutePath(project.directories.front()))),
        built_(built),
        children_(built ? builtChildren(top_, store) : plannedChildren(top_, store)) {}

  Findings run() && {
    for (const auto& [directory, child] : children_) {
      if (child.products.empty()) continue;
      const size_t before = findings_.size();
      for (const std::string& arch : requested_.arches) checkArch(directory, child, arch);
      if (findings_.size() == before) checkSystem(directory, child);
    }
    return std::move(findings_);
  }

 private:
  bool isLinked(const Child& child) const {
    const auto isProduct = [&](StringRef link) {
      const auto isBelow = [&](const std::string& directory) { return isWithin(link, directory); };
      const bool elsewhere = isAbsolute(link) && !isBelow(build_.binaryDirectory) &&
                             llvm::none_of(project_.directories, isBelow);
      if (elsewhere || build_.named(link) != nullptr) return false;
      link.consume_front("-l");
      return llvm::any_of(child.products, [&](const Product& product) {
        const StringRef stem = fileStem(product.place.path);
        return product.isLibrary && (stem == fileStem(link) || stem == cat("lib", link));
      });
    };
    return llvm::any_of(build_.targets, [&](const BuildTarget& target) {
      // An imported target of a subdirectory is not visible, but what waits for a library means to link it.
      const bool waits =
          target.isCompiled() && llvm::is_contained(target.needs, project_.name) && children_.size() == 1;
      return !target.hostTool &&
             (llvm::any_of(target.links, isProduct) ||
              (target.type == TargetType::Imported && llvm::any_of(target.files, isProduct)) ||
              (waits && child.products.front().isLibrary));
    });
  }

  /// In a superbuild, what nothing waits for cannot run during the build.
  bool isEndOfSuperbuild() const {
    return children_.size() == 1 && llvm::none_of(build_.targets, [&](const BuildTarget& target) {
             return target.isCompiled() || llvm::is_contained(target.needs, project_.name);
           });
  }

  Detail found(const Product& product, StringRef what) const {
    return {"found", built_ ? cat(product.place.display(), ", built for ", what)
                            : cat(onDisk(top_).display(), ", configured for ", what)};
  }

  /// A project that was given no architecture, and that nothing links, may be meant to run during the build.
  bool mayBeHostTool(const Child& child) const {
    return child.cached("CMAKE_OSX_ARCHITECTURES").value_or("").empty() &&
           serves(child.products.front(), machineArch()) && !isLinked(child) && !isEndOfSuperbuild();
  }

  Finding about(const Fault& fault, const std::string& directory, const Child& child, StringRef what) const {
    Finding finding(mayBeHostTool(child) ? kExternalMayBeHostTool : fault, project_.name, "", {what.str()});
    finding.target = project_.name;
    BuildTarget blamed = project_;
    if (directory != top_) {
      StringRef name = fileName(directory);
      blamed.name =
          name.consume_back("-build") ? name.str() : child.cached("CMAKE_PROJECT_NAME").value_or(name.str());
      finding.file = blamed.name;
      finding.details.push_back({"in", describe(project_)});
    }
    finding.fix = rebuildAdvice(&blamed, what, "", !child.cache.empty());
    return finding;
  }

  void addSetting(const Child& child, StringRef variable, const std::string& wanted, Finding& finding) const {
    if (child.cache.empty() || wanted.empty()) return;
    const std::string value = child.cached(variable).value_or("");
    finding.details.push_back({"got", value.empty() ? cat("no ", variable) : cat(variable, "=", value)});
    finding.details.push_back({"wanted", cat(variable, "=", wanted)});
  }

  void report(Finding finding) {
    if (finding.severity == Severity::Warning)
      finding.fix = hostToolAdvice(build_, project_.name, finding.fix);
    findings_.push_back(std::move(finding));
  }

  void checkArch(const std::string& directory, const Child& child, const std::string& arch) {
    const Product& first = child.products.front();
    if (llvm::any_of(child.products, [&](const Product& product) { return serves(product, arch); })) return;
    // A superbuild may build for more than one target, and its toolchain file may refine the processor.
    if (requested_.byProcessor && !serves(first, machineArch())) return;
    const std::string given = child.cached("CMAKE_OSX_ARCHITECTURES").value_or("");
    const bool byEnvironment = !requested_.onlyAskedBy.empty();
    if (byEnvironment && (!given.empty() || child.cache.empty())) return;
    const bool lacksToolchain =
        requested_.byProcessor && child.cached("CMAKE_TOOLCHAIN_FILE").value_or("").empty();
    const bool byVariable =
        (requested_.askedByName || byEnvironment || lacksToolchain) && !child.cache.empty();
    Finding finding = about(byVariable ? kExternalLosesArch : kExternalOfOtherArch, directory, child, arch);
    finding.arch = arch;
    finding.library = first.place.display();
    if (byEnvironment) {
      finding.details.push_back({"wanted", cat(archList(requested_.arches), ", by ", requested_.onlyAskedBy,
                                               ", which CMake does not read")});
      finding.fix = cat("configure with \"-DCMAKE_OSX_ARCHITECTURES=", llvm::join(requested_.arches, ";"),
                        "\"; ", finding.fix);
    }
    if (requested_.askedByName)
      addSetting(child, "CMAKE_OSX_ARCHITECTURES", llvm::join(requested_.arches, ";"), finding);
    if (lacksToolchain) addSetting(child, "CMAKE_TOOLCHAIN_FILE", build_.request.toolchainFile, finding);
    finding.details.push_back(found(first, archList(first.arches)));
    if (requested_.arches.size() > 1 && canonicalArch(given) == requested_.arches.front()) {
      finding.details.push_back(
          {"cause", "the list was split at its semicolon, and only its first item arrived"});
    }
    report(std::move(finding));
  }

  void checkSystem(const std::string& directory, const Child& child) {
    // A project may choose its SDK and deployment target after the probe was built.
    const Target system = built_ ? requested_.system : Target{.format = requested_.system.format};
    const auto fits = [&](const Product& product) {
      return fitOf(*product.binary, system).otherSystem == nullptr;
    };
    if (const Product& first = child.products.front(); llvm::none_of(child.products, fits)) {
      Finding finding = about(kExternalOfOtherPlatform, directory, child, requested_.system.systemName());
      addSetting(child, "CMAKE_OSX_SYSROOT",
                 requested_.system.format == Format::MachO ? build_.asked.sysroot : "", finding);
      finding.details.push_back(found(first, first.binary->images.front().systemName()));
      return report(std::move(finding));
    }
    for (const Product& product : child.products) {
      for (const std::string& arch : requested_.arches) {
        const Image* tooNew = fitOf(*product.binary, system.on(arch)).tooNew;
        if (tooNew == nullptr) continue;
        const Image& image = *tooNew;
        Finding finding = about(kExternalTooNew, directory, child,
                                cat(image.systemName(), " ", requested_.system.floor.str()));
        addSetting(child, "CMAKE_OSX_DEPLOYMENT_TARGET", build_.asked.minOs, finding);
        finding.details.push_back(found(product, minOsOf(image)));
        return report(std::move(finding));
      }
    }
  }

  const Build& build_;
  const BuildTarget& project_;
  RequestedArchs requested_;
  std::string top_;
  bool built_;
  Children children_;
  Findings findings_;
};

}  // namespace

Findings checkExternalProject(const Build& build, const BuildTarget& project, bool built,
                              const Store& store) {
  if (!built && project.hasOwnBuildCommand) return {};
  // A project that builds in its parent's own directories has no files that are plainly its own.
  if (project.directories.empty() || isWithin(build.binaryDirectory, project.directories.front())) return {};
  return ExternalCheck(build, project, built, store).run();
}

}  // namespace linkproof
