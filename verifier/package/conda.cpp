// A conda package is one layer of a prefix: what it needs comes from the other packages there.
#include "package/package.h"
#include "package/version_range.h"

namespace linkproof {
namespace {

class CondaPackage final : public Package {
 public:
  Promises promises() const override { return {.releases = releases, .needsPrefix = true}; }

  Releases releases;
};

bool isIndex(StringRef member) {
  return member == "info/index.json";
}

/// `__glibc >=2.17,<3.0.a0`, `python >=3.12,<3.13.0a0`.
void addDependency(StringRef dependency, Releases& releases) {
  constexpr std::tuple<StringRef, Runtime, size_t> kRuntimes[] = {{"__glibc", Runtime::Glibc, 2},
                                                                  {"__osx", Runtime::MacOs, 2},
                                                                  {"python", Runtime::Python, 2},
                                                                  {"nodejs", Runtime::Node, 1}};
  const auto [name, rest] = dependency.trim().split(' ');
  for (const auto& [known, runtime, parts] : kRuntimes) {
    const std::optional<Span> span =
        name == known ? spanOfRange(rest.ltrim().split(' ').first, parts) : std::nullopt;
    // A package may name one twice, and then both hold.
    if (span && span->first >= releases[runtime].releases.first)
      releases[runtime] = {.releases = *span, .byRange = runtime == Runtime::Node};
  }
}

Expected<std::unique_ptr<Package>> readConda(const std::string& path, const Unpacked& contents) {
  const Member* member = findMember(contents, isIndex);
  if (member == nullptr) return nullptr;
  Expected<llvm::json::Object> index = jsonOf(path, *member);
  if (!index) return index.takeError();
  auto package = std::make_unique<CondaPackage>();
  for (const std::string& dependency : stringsAt(*index, "depends"))
    addDependency(dependency, package->releases);
  return package;
}

}  // namespace

const PackageFormat kCondaFormat = {"*.conda", "*.tar.bz2", isIndex, readConda};

}  // namespace linkproof
