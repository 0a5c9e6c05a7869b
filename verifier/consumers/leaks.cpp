#include "consumers/leaks.h"

#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kLeadsIntoTree = {
    kConsumerFails, Severity::Error,
    "is broken: it gives users of `{}` a path that exists only on the build machine"};

struct LocalTree {
  std::string directory;
  StringRef kind;
};

std::string realOrFolded(StringRef path) {
  return disk().realPath(path.str()).value_or(foldedPath(path));
}

bool hasOneOf(StringRef directory, std::initializer_list<StringRef> names) {
  return llvm::any_of(
      names, [&](StringRef name) { return onDisk(joinPath(directory, name)).type() == EntryType::File; });
}

/// The innermost tree around a path. With no build to ask, a build system's own files show one.
std::optional<LocalTree> treeAround(const std::string& path, const Installation& installation,
                                    const ConsumerContext& context) {
  const auto isAt = [](StringRef directory, const std::string& tree) {
    return realOrFolded(tree) == directory;
  };
  for (StringRef above = path; !isRoot(above); above = parentPath(above)) {
    // A prefix may lie in either tree.
    if (above == installation.prefix || above == installation.configuredPrefix) return std::nullopt;
    const Build* build = context.build;
    if (build != nullptr ? isAt(above, build->binaryDirectory)
                         : hasOneOf(above, {"CMakeCache.txt", "config.status", "meson-private/coredata.dat"}))
      return LocalTree{above.str(), "the build tree"};
    // Some packages install sources, with their CMakeLists.txt.
    if (build != nullptr ? isAt(above, build->sourceDirectory)
                         : !isWithin(above, installation.prefix) &&
                               hasOneOf(above, {"CMakeLists.txt", "configure.ac", "meson.build"}))
      return LocalTree{above.str(), "the source tree"};
    if (llvm::any_of(context.localTrees, [&](const std::string& tree) { return isAt(above, tree); }))
      return LocalTree{above.str(), "a directory that the target system will not have"};
  }
  return std::nullopt;
}

std::string leakAdvice(const Consumer& consumer, const std::string& path, StringRef property,
                       const ConsumerContext& context) {
  if (consumer.kind == Consumer::Kind::PkgConfig) {
    return cat("install the files that users need from that directory, and write ",
               property == "Cflags" ? "${includedir}" : "${libdir}", " instead of that directory in ",
               property);
  }
  if (property != "INTERFACE_LINK_LIBRARIES")
    return cat("in the library's CMakeLists.txt, write the path as $<BUILD_INTERFACE:", path,
               ">, and install the files that users need from it");
  const BuildTarget* owner = context.build != nullptr ? context.build->ownerOf(path) : nullptr;
  if (owner != nullptr && owner->isCompiled())
    return cat("link the CMake target ", owner->name,
               " instead of its file, and add it to install(TARGETS ... EXPORT)");
  return cat("install ", fileName(path),
             ", and in target_link_libraries replace the path with $<BUILD_INTERFACE:", path,
             "> and $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/lib/", fileName(path), ">");
}

}  // namespace

Findings leaksAmong(const Strings& paths, StringRef property, const Consumer& consumer,
                    const ConsumerContext& context) {
  Findings findings;
  for (const std::string& path : paths) {
    if (consumer.installation->staged(path)) continue;
    const std::optional<LocalTree> tree = treeAround(realOrFolded(path), *consumer.installation, context);
    if (!tree) continue;
    Finding finding = consumer.about(kLeadsIntoTree);
    finding.library = StringRef(realOrFolded(path)).substr(tree->directory.size()).ltrim('/');
    finding.details = {{"found", cat(path, " in ", property)},
                       {"cause", cat("this path is inside ", tree->kind, " (", tree->directory, ")")}};
    finding.fix = leakAdvice(consumer, path, property, context);
    finding.group = cat(consumer.file, path);
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace linkproof
