#include "finding/portable_name.h"

#include "base/glob.h"
#include "package/package.h"

namespace linkproof {
namespace {

std::string realDirectory(StringRef path) {
  return disk().realPath(path.str()).value_or(foldedPath(path));
}

/// A package's path, and the rest from its `!` on. Any other file has no package.
std::pair<StringRef, StringRef> splitAtPackage(StringRef name) {
  if (onDisk(name).type() == EntryType::File)
    return isNamedAsPackage(name) || mayBePackage(name) ? std::pair(name, StringRef())
                                                        : std::pair(StringRef(), name);
  for (size_t at = name.find('!'); at != StringRef::npos; at = name.find('!', at + 1)) {
    if (onDisk(name.take_front(at)).type() == EntryType::File) return {name.take_front(at), name.substr(at)};
  }
  return {"", name};
}

/// A file's path, and those of the links beside it that lead to the same file.
Strings aliasesOf(const std::string& path) {
  Strings aliases = {path};
  const Place place = onDisk(path);
  const Status status = disk().status(place.path);
  if (status.type != EntryType::File || (!path.ends_with(".dylib") && !fileName(path).contains(".so")))
    return aliases;
  for (const Entry& entry : entriesOf(place.parent())) {
    if (fileStem(entry.path) == fileStem(path) && disk().status(entry.path).id == status.id &&
        ownNameOf(onDisk(entry.path)) == ownNameOf(place))
      addOnce(aliases, entry.path);
  }
  return aliases;
}

/// The part of a package's file name that changes from one release to the next.
StringRef versionIn(StringRef name) {
  if (name.ends_with(".whl")) return name.split('-').second.split('-').first;
  if (name.ends_with(".deb")) return name.split('_').second.split('_').first;
  name = name.contains(".tar.") ? name.rsplit(".tar.").first : name.rsplit('.').first;
  for (size_t at = 1; at < name.size(); ++at) {
    const StringRef rest = name.substr(at).ltrim('v');
    const StringRef number = rest.take_while(llvm::isDigit);
    if (StringRef("-._").contains(name[at - 1]) && !number.empty() && rest.size() > number.size() + 1 &&
        rest[number.size()] == '.' && llvm::isDigit(rest[number.size() + 1]))
      return name.substr(at);
  }
  return {};
}

/// With a star for each mention of a version that follows a dash or a dot.
std::string withoutVersion(StringRef name, StringRef version) {
  Strings pieces;
  size_t start = 0;
  for (size_t at = 1; !version.empty() && (at = name.find(version, at)) != StringRef::npos;
       at += version.size()) {
    if (!StringRef("-._").contains(name[at - 1]) || (name[at - 1] != '-' && !version.contains('.'))) continue;
    pieces.push_back(patternForLibrary(name.slice(start, at)));
    start = at + version.size();
  }
  pieces.push_back(patternForLibrary(name.substr(start)));
  return llvm::join(pieces, "*");
}

/// `libx.so.*` for `libx.so.3.4`, and `libx.*.dylib` for `libx.3.4.dylib`.
std::string withoutLibraryVersion(StringRef path) {
  const StringRef ending = path.ends_with(".dylib") ? ".dylib" : "";
  const StringRef named = path.drop_back(ending.size());
  const size_t dot = named.find('.', named.rtrim("0123456789.").size());
  if (dot == StringRef::npos || (ending.empty() && !named.take_front(dot).ends_with(".so")))
    return Glob::quote(path);
  return cat(Glob::quote(named.take_front(dot)), ".*", ending);
}

}  // namespace

std::string patternForLibrary(StringRef name) {
  const auto [front, back] = name.take_front(name.find('.', name.rfind('/') + 1)).rsplit('-');
  if (!inTable("*.dll *.so", name) && !name.contains(".so.")) return Glob::quote(name);
  if ((back.size() != 8 && back.size() != 32) || !llvm::all_of(back, llvm::isHexDigit))
    return Glob::quote(name);
  return cat(Glob::quote(front), "-", std::string(back.size(), '?'),
             Glob::quote(name.substr(front.size() + 1 + back.size())));
}

void PortableNames::setAnchors(StringRef settingsDirectory, StringRef buildDirectory) {
  settings_ = realDirectory(settingsDirectory);
  build_ = buildDirectory.empty() ? "" : realDirectory(buildDirectory);
}

Strings PortableNames::pathsTo(StringRef name) const {
  const std::string absolute = absolutePath(name);
  const std::string path = joinPath(realDirectory(parentPath(absolute)), fileName(absolute));
  Strings paths;
  const bool buildIsNearer =
      isWithin(path, build_) && (!isWithin(path, settings_) || build_.size() > settings_.size());
  if (buildIsNearer) paths.push_back(cat("<build>", StringRef(path).substr(build_.size())));
  // What has only the root in common with the project is the machine's.
  const bool isNear =
      StringRef(path).substr(1).split('/').first == StringRef(settings_).substr(1).split('/').first;
  if (const auto between = pathBetween(settings_, path); between && (isNear || isRoot(settings_)))
    paths.push_back(between->empty() ? "." : between->substr(1));
  paths.push_back(path);
  return paths;
}

const Strings& PortableNames::spellingsOf(const std::string& name) const {
  return spellings_.get(name, [&] {
    const auto [package, rest] = splitAtPackage(name);
    if (package.empty()) {
      Strings names;
      for (const std::string& alias : aliasesOf(name)) llvm::append_range(names, pathsTo(alias));
      return names;
    }
    Strings names = {cat(fileName(package), rest)};
    for (const std::string& path : pathsTo(package)) names.push_back(cat(path, rest));
    return names;
  });
}

std::string PortableNames::patternFor(const std::string& name) const {
  const auto [package, rest] = splitAtPackage(name);
  if (package.empty()) {
    const std::string path = pathsTo(ownNameOf(onDisk(name)).path).front();
    return path.starts_with("<build>") ? withoutLibraryVersion(path) : Glob::quote(path);
  }
  // A package inside it may have a version of its own.
  const StringRef version = versionIn(fileName(package));
  Strings parts = {withoutVersion(fileName(package), version)};
  for (const StringRef member : piecesOf(rest, '!')) {
    const bool isPackage = isNamedAsPackage(member) || mayBePackage(member);
    parts.push_back(withoutVersion(member, isPackage ? versionIn(fileName(member)) : version));
  }
  return llvm::join(parts, "!");
}

}  // namespace linkproof
