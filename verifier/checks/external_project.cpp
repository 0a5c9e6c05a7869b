// What an external project made has the last word, because a toolchain file or its own CMake code may
// set what its cache does not show. Its cache then tells what it was given.
#include <map>

#include "checks/phrases.h"
#include "checks/propagation.h"

namespace linkproof {
namespace {

struct Product {
  Place place;
  const Binary* binary;

  bool isLibrary() const { return binary->archive || binary->images.front().kind != ImageKind::Executable; }
};

/// The project itself, or a CMake project that it builds inside its own build directory.
struct Child {
  std::string cache;
  std::vector<Product> products;

  std::optional<std::string> cached(StringRef variable) const {
    for (const StringRef line : lines(cache)) {
      if (line.starts_with(cat(variable, ":"))) return line.split('=').second.str();
    }
    return std::nullopt;
  }
};

bool isScratch(StringRef path) {
  return path.contains("/CMakeFiles/") || path.contains("/meson-private/") || fileStem(path) == "conftest";
}

/// By build directory.
std::map<std::string, Child> childrenOf(const std::string& top, const Store& store) {
  std::map<std::string, Child> children = {{top, {}}};
  const Walk files = walk(onDisk(top));
  for (const Entry& entry : files.files) {
    if (fileName(entry.path) == "CMakeCache.txt" && !isScratch(StringRef(entry.path).substr(top.size()))) {
      children[parentPath(entry.path).str()].cache = readText(onDisk(entry.path)).value_or("");
    }
  }
  for (const Entry& entry : files.files) {
    if (entry.type != EntryType::File || isScratch(StringRef(entry.path).substr(top.size()))) continue;
    if (!looksLikeBinary(llvm::expectedToOptional(disk().head(entry.path)).value_or(""))) continue;
    const Binary& binary = store.open(onDisk(entry.path)).binary;
    if (binary.arches().empty() || binary.images.empty() ||
        (!binary.archive && !binary.images.front().isLoadable()))
      continue;
    StringRef directory = parentPath(entry.path);
    while (!children.contains(directory.str())) directory = parentPath(directory);
    children[directory.str()].products.push_back({onDisk(entry.path), &binary});
  }
  // A project may build its own generators for the build machine. Its libraries are what get linked.
  for (auto& [directory, child] : children) {
    if (llvm::any_of(child.products, std::mem_fn(&Product::isLibrary)))
      llvm::erase_if(child.products, std::not_fn(&Product::isLibrary));
  }
  return children;
}

class ExternalCheck {
 public:
  ExternalCheck(const Build& build, const BuildTarget& project, const Store& store)
      : build_(build),
        project_(project),
        goal_(goalOf(build, store)),
        top_(foldedPath(absolutePath(project.directories.front()))),
        children_(childrenOf(top_, store)) {}

  Findings run() && {
    for (const auto& [directory, child] : children_) {
      if (child.products.empty()) continue;
      const size_t before = findings_.size();
      for (const std::string& arch : goal_.arches) checkArch(directory, child, arch);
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
        return product.isLibrary() && (stem == fileStem(link) || stem == cat("lib", link));
      });
    };
    return llvm::any_of(build_.targets, [&](const BuildTarget& target) {
      // An imported target of a subdirectory is not visible, but what waits for a library means to link it.
      const bool waits =
          target.isCompiled() && llvm::is_contained(target.needs, project_.name) && children_.size() == 1;
      return !target.hostTool && (llvm::any_of(target.links, isProduct) ||
                                  (target.type == "IMPORTED" && llvm::any_of(target.files, isProduct)) ||
                                  (waits && child.products.front().isLibrary()));
    });
  }

  /// A project that was given no architecture, and that nothing links, may be meant to run during the build.
  bool mayBeHostTool(const Child& child) const {
    return child.cached("CMAKE_OSX_ARCHITECTURES").value_or("").empty() &&
           child.products.front().binary->slice(machineArch()) != nullptr && !isLinked(child);
  }

  Finding about(Fault fault, const std::string& directory, const Child& child, StringRef what) const {
    Finding finding(mayBeHostTool(child) ? Fault::ExternalMayBeHostTool : fault, project_.name, "",
                    {what.str()});
    finding.target = project_.name;
    BuildTarget blamed = project_;
    if (directory != top_) {
      StringRef name = fileName(directory);
      blamed.name =
          name.consume_back("-build") ? name.str() : child.cached("CMAKE_PROJECT_NAME").value_or(name.str());
      finding.file = blamed.name;
      finding.details.push_back({"in", describe(project_)});
    }
    finding.fix = rebuildAdvice(&blamed, what, !child.cache.empty());
    return finding;
  }

  void addSetting(const Child& child, StringRef variable, const std::string& wanted, Finding& finding) const {
    if (child.cache.empty() || wanted.empty()) return;
    const std::string value = child.cached(variable).value_or("");
    finding.details.push_back({"got", value.empty() ? cat("no ", variable) : cat(variable, "=", value)});
    finding.details.push_back({"wanted", cat(variable, "=", wanted)});
  }

  void report(Finding finding) {
    if (finding.fault == Fault::ExternalMayBeHostTool)
      finding.fix = hostToolAdvice(build_, project_.name, finding.fix);
    findings_.push_back(std::move(finding));
  }

  void checkArch(const std::string& directory, const Child& child, const std::string& arch) {
    if (!llvm::all_of(child.products, [&](const Product& product) {
          return fitOf(*product.binary, {.arch = arch}).lacksArch;
        }))
      return;
    const bool byVariable = goal_.askedByName && !child.cache.empty();
    const Product& first = child.products.front();
    Finding finding =
        about(byVariable ? Fault::ExternalLosesArch : Fault::ExternalOfOtherArch, directory, child, arch);
    finding.arch = arch;
    finding.library = first.place.display();
    const std::string given = child.cached("CMAKE_OSX_ARCHITECTURES").value_or("");
    if (byVariable) addSetting(child, "CMAKE_OSX_ARCHITECTURES", llvm::join(goal_.arches, ";"), finding);
    finding.details.push_back(
        {"found", cat(finding.library, ", built for ", archList(first.binary->arches()))});
    if (goal_.arches.size() > 1 && canonicalArch(given) == goal_.arches.front()) {
      finding.fix =
          cat("the list was split at its semicolon, and only its first item arrived: ", finding.fix);
    }
    report(std::move(finding));
  }

  void checkSystem(const std::string& directory, const Child& child) {
    const auto fits = [&](const Product& product) {
      return fitOf(*product.binary, goal_.system).otherSystem == nullptr;
    };
    if (const Product& first = child.products.front(); llvm::none_of(child.products, fits)) {
      Finding finding = about(Fault::ExternalOfOtherPlatform, directory, child, goal_.system.systemName());
      addSetting(child, "CMAKE_OSX_SYSROOT", goal_.system.format == Format::MachO ? build_.asked.sysroot : "",
                 finding);
      finding.details.push_back(
          {"found", cat(first.place.display(), ", built for ", first.binary->images.front().systemName())});
      return report(std::move(finding));
    }
    for (const Product& product : child.products) {
      for (const std::string& arch : goal_.arches) {
        const Image* tooNew = fitOf(*product.binary, goal_.system.on(arch)).tooNew;
        if (tooNew == nullptr) continue;
        const Image& image = *tooNew;
        Finding finding = about(Fault::ExternalTooNew, directory, child,
                                cat(image.systemName(), " ", goal_.system.floor.str()));
        addSetting(child, "CMAKE_OSX_DEPLOYMENT_TARGET", build_.asked.minOs, finding);
        finding.details.push_back({"found", cat(product.place.display(), ", built for ", minOsOf(image))});
        return report(std::move(finding));
      }
    }
  }

  const Build& build_;
  const BuildTarget& project_;
  Goal goal_;
  std::string top_;
  std::map<std::string, Child> children_;
  Findings findings_;
};

}  // namespace

Findings checkExternalProject(const Build& build, const BuildTarget& project, const Store& store) {
  // A project that builds in its parent's own directories has no files that are plainly its own.
  if (project.directories.empty() || isWithin(build.binaryDirectory, project.directories.front())) return {};
  return ExternalCheck(build, project, store).run();
}

}  // namespace linkproof
