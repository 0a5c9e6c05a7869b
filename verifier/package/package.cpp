#include "package/package.h"

#include <typeinfo>

#include "base/limits.h"

namespace linkproof {
namespace {

// The first that knows a package reads it.
constexpr const PackageFormat* kFormats[] = {&kWheelFormat, &kCondaFormat, &kNpmFormat, &kAndroidFormat,
                                             &kJarFormat,   &kNuGetFormat, &kDebFormat, &kAppleBundleFormat};

bool isInnerPackage(StringRef name, StringRef head) {
  return (isNamedAsPackage(name) || mayBePackage(name)) && looksLikePackage(name, head);
}

bool isWorthKeeping(StringRef name, StringRef head) {
  return looksLikeBinary(head) || isInnerPackage(name, head) ||
         llvm::any_of(kFormats, [&](const PackageFormat* format) { return format->isMetadata(name); });
}

class PackageReader {
 public:
  Expected<std::unique_ptr<Package>> read(const std::string& path, Expected<Unpacked> contents,
                                          size_t depth) {
    if (!contents) return inFile(path, contents.takeError());
    std::unique_ptr<Package> package;
    for (const PackageFormat* format : kFormats) {
      if (Error error = format->read(path, *contents).moveInto(package)) return error;
      if (package) break;
    }
    if (!package) package = std::make_unique<Package>();
    package->path = path;
    package->contents = std::move(*contents);
    for (const Member& member : package->contents.members) {
      if (Error error = isInnerPackage(member.name, member.head) ? readInner(member, depth + 1, *package)
                                                                 : Error::success())
        return error;
    }
    return package;
  }

  Budget budget;

 private:
  // A damaged one may be test data, and does not stop the rest. A limit does.
  Error readInner(const Member& member, size_t depth, Package& outer) {
    const std::string path = cat(outer.path, "!", member.name);
    tooDeep_ = depth > limits::kPackageNesting;
    if (tooDeep_)
      return failure(path, ": packages nest past the limit of ", limits::kPackageNesting,
                     " levels; unpack the outer ones, and check what is inside");
    auto package =
        read(path, unpack(member.spool->extent(member.offset, member.size), isWorthKeeping, budget), depth);
    if (!package && (tooDeep_ || budget.isSpent())) return package.takeError();
    if (!package) {
      outer.unopened.emplace_back(
          member.name, StringRef(llvm::toString(package.takeError())).substr(path.size()).ltrim(":! "));
    } else if ((*package)->holdsBinary() || !(*package)->unopened.empty()) {
      outer.inner.push_back(std::move(*package));
    }
    return Error::success();
  }

  bool tooDeep_ = false;
};

}  // namespace

std::string Package::installPath(StringRef member) const {
  return foldedPath(joinPath("/package", member));
}

bool isNamedAsPackage(StringRef path) {
  return llvm::any_of(kFormats, [&](const PackageFormat* format) {
    return inTable(format->suffixes, fileName(path).lower());
  });
}

bool mayBePackage(StringRef path) {
  return llvm::any_of(kFormats,
                      [&](const PackageFormat* format) { return inTable(format->sharedSuffixes, path); });
}

bool isNamedAsArchive(StringRef path) {
  return isNamedAsPackage(path) || mayBePackage(path) ||
         inTable("*.zip *.tar *.tar.gz *.tar.xz *.tar.bz2 *.tar.zst", fileName(path).lower());
}

bool isPlainArchive(const Package& package) {
  return typeid(package) == typeid(Package);
}

Expected<std::unique_ptr<Package>> readPackage(const std::string& path) {
  PackageReader reader;
  return reader.read(path, unpack(path, isWorthKeeping, reader.budget), 0);
}

bool Package::holdsBinary() const {
  return !inner.empty() || llvm::any_of(contents.members, [&](const Member& member) {
    return looksLikeBinary(member.head) || isModule(member.name);
  });
}

const Member* findMember(const Unpacked& contents, bool (*isIt)(StringRef name)) {
  const auto member = llvm::find_if(contents.members, [&](const Member& other) { return isIt(other.name); });
  return member == contents.members.end() ? nullptr : &*member;
}

Expected<std::string> textOf(const std::string& packagePath, const Member& member) {
  auto buffer = member.read();
  if (!buffer) return inFile(cat(packagePath, "!", member.name), buffer.takeError());
  return decodeText((*buffer)->getBuffer().take_front(limits::kTextBytes + 1));
}

Expected<llvm::json::Object> jsonOf(const std::string& packagePath, const Member& member) {
  Expected<std::string> text = textOf(packagePath, member);
  if (!text) return text.takeError();
  Expected<llvm::json::Object> object = parseJsonObject(*text);
  if (!object) return inFile(cat(packagePath, "!", member.name), object.takeError());
  return object;
}

}  // namespace linkproof
