#include "package/package.h"

#include <typeinfo>

#include "base/limits.h"

namespace linkproof {
namespace {

// The first that knows a package reads it.
constexpr const PackageFormat* kFormats[] = {&kWheelFormat, &kCondaFormat, &kNpmFormat};

bool isWorthKeeping(StringRef name, StringRef head) {
  return looksLikeBinary(head) ||
         llvm::any_of(kFormats, [&](const PackageFormat* format) { return format->isMetadata(name); });
}

}  // namespace

std::string Package::installPath(StringRef member) const {
  return foldedPath(joinPath("/package", member));
}

bool isNamedAsPackage(StringRef path) {
  return llvm::any_of(kFormats, [&](const PackageFormat* format) { return inTable(format->suffixes, path); });
}

bool mayBePackage(StringRef path) {
  return llvm::any_of(kFormats,
                      [&](const PackageFormat* format) { return inTable(format->sharedSuffixes, path); });
}

bool isPlainArchive(const Package& package) {
  return typeid(package) == typeid(Package);
}

Expected<std::unique_ptr<Package>> readPackage(const std::string& path) {
  Expected<Unpacked> contents = unpack(path, isWorthKeeping);
  if (!contents) return inFile(path, contents.takeError());
  std::unique_ptr<Package> package;
  for (const PackageFormat* format : kFormats) {
    if (Error error = format->read(path, *contents).moveInto(package)) return error;
    if (package) break;
  }
  if (!package) package = std::make_unique<Package>();
  package->path = path;
  package->contents = std::move(*contents);
  return package;
}

Expected<std::string> textOf(const std::string& packagePath, const Member& member) {
  auto buffer = member.read();
  if (!buffer) return inFile(cat(packagePath, "!", member.name), buffer.takeError());
  return (*buffer)->getBuffer().take_front(limits::kTextBytes + 1).str();
}

Expected<llvm::json::Object> jsonOf(const std::string& packagePath, const Member& member) {
  Expected<std::string> text = textOf(packagePath, member);
  if (!text) return text.takeError();
  Expected<llvm::json::Object> object = parseJsonObject(*text);
  if (!object) return inFile(cat(packagePath, "!", member.name), object.takeError());
  return object;
}

}  // namespace linkproof
