#include "build/children.h"

#include "link/command_line.h"

namespace linkproof {
namespace {

bool isScratch(StringRef path) {
  return path.contains("/CMakeFiles/") || path.contains("/meson-private/") || fileStem(path) == "conftest";
}

/// A project may build its own generators for the build machine. Its libraries are what get linked.
void preferLibraries(Child& child) {
  if (llvm::any_of(child.products, std::mem_fn(&Product::isLibrary)))
    llvm::erase_if(child.products, std::not_fn(&Product::isLibrary));
}

/// What the files of the Ninja and Makefile generators say.
struct Plan {
  Strings flags;
  Strings libraries;
  bool compiles = false;
  bool hasMore = false;  ///< it builds external projects of its own

  void read(const std::string& path) {
    const StringRef name = fileName(path);
    if (!inTable("*.ninja flags.make cmake_clean.cmake", name)) return;
    const std::string text = readText(onDisk(path)).value_or("");
    hasMore = hasMore || StringRef(text).contains("-complete");
    compiles = compiles || name == "flags.make";
    for (StringRef line : lines(text)) {
      compiles = compiles || (line.starts_with("build ") && line.contains("_COMPILER_"));
      const auto [variable, value] = line.split(" =");
      // For several architectures, a Makefile has the flags of each alone as well.
      if (inTable("FLAGS C_FLAGS CXX_FLAGS", variable)) addOnce(flags, value.str());
      if (line.consume_front("build ") && line.contains("_LIBRARY_LINKER"))
        addOnce(libraries, line.split(':').first.split(" | ").first.str());
      if (name == "cmake_clean.cmake" && inTable("*.a\" *.so\" *.dylib\" *.dll\"", line))
        addOnce(libraries, line.trim('"').str());
    }
  }
};

}  // namespace

std::optional<std::string> Child::cached(StringRef variable) const {
  for (const StringRef line : lines(cache)) {
    if (line.starts_with(cat(variable, ":"))) return line.split('=').second.str();
  }
  return std::nullopt;
}

Children builtChildren(const std::string& top, const Store& store) {
  Children children = {{top, {}}};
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
    children[directory.str()].products.push_back(
        {onDisk(entry.path), &binary, binary.arches(),
         binary.archive || binary.images.front().kind != ImageKind::Executable});
  }
  for (auto& [directory, child] : children) preferLibraries(child);
  return children;
}

Children plannedChildren(const std::string& top, const Store& store) {
  Child child{.cache = readText(onDisk(joinPath(top, "CMakeCache.txt"))).value_or("")};
  if (child.cache.empty()) return {};
  const Binary* probe = nullptr;
  Plan plan;
  for (const Entry& entry : walk(onDisk(top)).files) {
    if (fileName(entry.path) == "CMakeCache.txt" && parentPath(entry.path) != top) return {};
    if (inTable("CMakeDetermineCompilerABI_C*.bin", fileName(entry.path)))
      probe = &store.open(onDisk(entry.path)).binary;
    plan.read(entry.path);
  }
  if (probe == nullptr || probe->images.empty() || !plan.compiles || plan.hasMore) return {};

  const Format format = probe->images.front().format;
  Strings arches = plan.flags.empty() ? probe->arches() : Strings();
  for (const StringRef flags : plan.flags) {
    // These may change the CPU or the system after the probe was built.
    const bool retargets =
        llvm::any_of(splitWords(flags), [](StringRef word) { return inTable("-m32 -m64 -mx32", word); });
    const Strings named = archesInFlags({flags.str()});
    if (retargets || (format != Format::MachO && !named.empty())) return {};
    for (const std::string& arch : named.empty() ? probe->arches() : named) addOnce(arches, arch);
  }
  child.products.push_back({onDisk(top), probe, arches});
  for (const std::string& library : plan.libraries)
    child.products.push_back({onDisk(joinPath(top, fileName(library))), probe, arches, /*isLibrary=*/true});
  preferLibraries(child);
  return {{top, std::move(child)}};
}

}  // namespace linkproof
