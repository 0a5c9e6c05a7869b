// A conda package is one layer of a prefix: what it needs comes from the other packages there.
#include "package/package.h"

namespace linkproof {
namespace {

class CondaPackage final : public Package {
 public:
  Promises promises() const override { return {.needsPrefix = true}; }
};

bool isIndex(StringRef member) {
  return member == "info/index.json";
}

Expected<std::unique_ptr<Package>> readConda(const std::string& /*path*/, const Unpacked& contents) {
  if (llvm::none_of(contents.members, [](const Member& member) { return isIndex(member.name); }))
    return nullptr;
  return std::make_unique<CondaPackage>();
}

}  // namespace

const PackageFormat kCondaFormat = {"*.conda", "*.tar.bz2", isIndex, readConda};

}  // namespace linkproof
