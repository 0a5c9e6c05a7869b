#include "package/npm.h"

#include "package/version_range.h"

namespace linkproof {
namespace {

constexpr size_t kLongestName = 214;  // npm's own limit

bool isManifest(StringRef member) {
  return member == "package/package.json";
}

Expected<std::unique_ptr<Package>> readNpm(const std::string& path, const Unpacked& contents) {
  const Member* member = findMember(contents, isManifest);
  if (member == nullptr) return nullptr;
  Expected<llvm::json::Object> manifest = jsonOf(path, *member);
  if (!manifest) return manifest.takeError();
  auto package = std::make_unique<NpmPackage>();
  package->name = manifest->getString("name").value_or("package").take_front(kLongestName);
  package->os = stringsAt(*manifest, "os");
  package->cpu = stringsAt(*manifest, "cpu");
  package->libc = stringsAt(*manifest, "libc");
  for (const StringRef key : {"dependencies", "optionalDependencies", "peerDependencies"}) {
    const llvm::json::Object* names = manifest->getObject(key);
    if (names == nullptr) continue;
    for (const auto& entry : *names) package->dependencies.push_back(joinPath("/node_modules", entry.first));
  }
  const llvm::json::Object* engines = manifest->getObject("engines");
  if (const auto node =
          engines != nullptr ? spanOfRange(engines->getString("node").value_or(""), 1) : std::nullopt)
    package->releases[Runtime::Node] = {.releases = *node, .byRange = true};
  return package;
}

}  // namespace

const PackageFormat kNpmFormat = {"*.tgz", "", isManifest, readNpm};

std::string NpmPackage::installPath(StringRef member) const {
  return foldedPath(cat("/node_modules/", name, "/", member.split('/').second));
}

Promises NpmPackage::promises() const {
  return {.releases = releases,
          .platform = libc == Strings{"musl"} ? Platform::Musl : Platform::Unknown,
          .partOfApp = true,
          .installedBeside = dependencies};
}

bool NpmPackage::installsBeside(const Package& other) const {
  const auto* sibling = dynamic_cast<const NpmPackage*>(&other);
  return sibling != nullptr && sibling->name != name;
}

}  // namespace linkproof
