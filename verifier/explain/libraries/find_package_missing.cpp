// The name is that of a package, or of a target that only find_package makes.
#include "build/cmake_packages.h"
#include "explain/causes.h"

namespace linkproof {
namespace {

Answer findPackageMissing(const MissingLibrary& library) {
  const FailedLink& failed = library.failed;
  if (failed.target == nullptr || library.item.kind != LinkItem::Kind::Library) return std::nullopt;
  const std::string name = library.name();
  for (const BuildTarget& target : failed.build->targets) {
    if (target.type != TargetType::Imported || !StringRef(target.name).ends_with_insensitive(cat("::", name)))
      continue;
    return Explanation{
        cat("imported target ", target.name),
        "the package's target has a namespace; without it, CMake treats the name as a system library",
        library.replaceWith({target.name})};
  }
  const std::optional<PackageTarget> package = findPackageTarget(*failed.build, name);
  if (!package) return std::nullopt;
  const CMakeLibrary named{package->target, cat("find_package(", package->package, " REQUIRED)")};
  return Explanation{cat("target ", package->target, " in ", package->file),
                     cat("find_package is not called for that target in this directory, so CMake treats ",
                         name, " as a system library"),
                     package->target == name ? library.fixInPlace(named.finder) : library.replaceWith(named)};
}

}  // namespace

const LibraryCause kFindPackageMissing = {
    .name = "find-package-missing",
    .meaning =
        "An installed CMake package has a target of that name, and the project does not find it or omits its "
        "namespace.",
    .example = "`target_link_libraries(app PRIVATE ZLIB)`, with no `find_package(ZLIB)`.",
    .fix = "Call `find_package`, and link the package's target by its full name.",
    .explain = findPackageMissing};

}  // namespace linkproof
