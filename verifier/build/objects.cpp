#include "build/objects.h"

#include "build/depfiles.h"
#include "build/sources.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

StringRef withoutExtension(StringRef path) {
  return path.rsplit('.').first;
}

size_t commonEnding(StringRef left, StringRef right) {
  size_t size = 0;
  while (size < std::min(left.size(), right.size()) &&
         left.drop_back(size).back() == right.drop_back(size).back())
    ++size;
  return size;
}

std::vector<Origin> findObjects(const Build& build, const BuildTarget& target) {
  const std::string directory = supportDirectoryOf(build, target.name);
  if (directory.empty()) return {};
  llvm::StringMap<Strings> sourcesNamed;
  for (const std::string& source : sourcesOf(target)) sourcesNamed[fileName(source)].push_back(source);
  std::vector<Origin> objects;
  for (const Entry& entry : walk(onDisk(directory)).files) {
    const StringRef stem = withoutExtension(entry.path);
    const Strings sources =
        inTable("*.o *.obj", entry.path) ? sourcesNamed.lookup(fileName(stem)) : Strings();
    const auto best = llvm::max_element(sources, [&](StringRef left, StringRef right) {
      return commonEnding(left, stem) < commonEnding(right, stem);
    });
    if (best != sources.end()) objects.push_back({&target, *best, entry.path});
  }
  return objects;
}

using ObjectsByName = llvm::StringMap<std::vector<const Origin*>>;

/// A target's objects, and those that it takes from object libraries.
const ObjectsByName& objectsByName(const Build& build, const BuildTarget& target) {
  static const Memo<const BuildTarget*, ObjectsByName> known;
  return known.get(&target, [&] {
    ObjectsByName objects;
    for (const BuildTarget* part : build.closureOf(target)) {
      if (part != &target && part->type != TargetType::ObjectLibrary) continue;
      for (const Origin& origin : objectsOf(build, *part))
        objects[fileName(origin.object)].push_back(&origin);
    }
    return objects;
  });
}

Origin originInBuild(const Build& build, const std::string& path, const std::string& member) {
  const BuildTarget* owner = build.ownerOf(path);
  if (StringRef directory = StringRef(path).rsplit("/CMakeFiles/").second.split('/').first;
      member.empty() && directory.consume_back(".dir"))
    owner = build.named(directory);
  if (owner == nullptr || !owner->isCompiled()) return {owner};
  const std::vector<const Origin*> named =
      objectsByName(build, *owner).lookup(fileName(member.empty() ? path : member));
  const auto best = llvm::max_element(named, [&](const Origin* left, const Origin* right) {
    return commonEnding(left->object, path) < commonEnding(right->object, path);
  });
  // An archive keeps no directories, so two members of one name cannot be told apart.
  return best == named.end() || (!member.empty() && named.size() > 1) ? Origin{owner} : **best;
}

/// The places where a project without CMake keeps what belongs to a file in `directory`.
Strings directoriesAround(StringRef directory, StringRef leaf) {
  const std::string top = absolutePath(".");
  return {directory.str(), top, joinPath(top, leaf), joinPath(parentPath(directory), leaf),
          parentPath(directory).str()};
}

std::string sourceBeside(const std::string& object) {
  const StringRef stem = withoutExtension(fileName(object));
  for (const std::string& directory : directoriesAround(parentPath(object), "src")) {
    Strings found;
    for (const StringRef extension : {"", ".c", ".cpp", ".cc", ".cxx", ".m", ".mm"}) {
      const std::string path = foldedPath(joinPath(directory, cat(stem, extension)));
      if (isSourceFile(path) && onDisk(path).type() == EntryType::File) found.push_back(path);
    }
    if (!found.empty()) return found.size() == 1 ? found.front() : "";
  }
  return "";
}

Strings includedBy(const std::string& source) {
  constexpr size_t kMostFiles = 512;
  Strings files = {source};
  for (size_t index = 0; index < files.size() && files.size() < kMostFiles; ++index) {
    for (const auto& [name, line] : SourceText::of(files[index]).includes()) {
      for (const std::string& directory : directoriesAround(parentPath(line.file), "include")) {
        const std::string path = foldedPath(joinPath(directory, name));
        if (onDisk(path).type() != EntryType::File) continue;
        addOnce(files, path);
        break;
      }
    }
  }
  return files;
}

}  // namespace

std::string supportDirectoryOf(const Build& build, StringRef target) {
  static const Memo<const Build*, llvm::StringMap<std::string>> known;
  return known
      .get(&build,
           [&] {
             const std::string list = joinPath(build.binaryDirectory, "CMakeFiles/TargetDirectories.txt");
             const std::string text = readText(onDisk(list)).value_or("");
             llvm::StringMap<std::string> directories;
             for (const StringRef line : lines(text)) directories[withoutExtension(fileName(line))] = line;
             return directories;
           })
      .lookup(target);
}

const std::vector<Origin>& objectsOf(const Build& build, const BuildTarget& target) {
  static const Memo<const BuildTarget*, std::vector<Origin>> known;
  return known.get(&target, [&] { return findObjects(build, target); });
}

const Origin& originOf(const Build* build, const std::string& path, const std::string& member) {
  static const Memo<std::tuple<const Build*, std::string, std::string>, Origin> known;
  return known.get({build, path, member}, [&] {
    Origin origin = build != nullptr ? originInBuild(*build, foldedPath(path), member) : Origin();
    const bool isObject = member.empty() && inTable("*.o *.obj", path);
    if (!origin.source.empty() || (!isObject && (build != nullptr || member.empty()))) return origin;
    origin.object = isObject ? path : joinPath(parentPath(path), fileName(member));
    const Strings inputs = recordedInputsOf(build, origin.object);
    if (!inputs.empty() && isSourceFile(inputs.front())) origin.source = inputs.front();
    if (origin.source.empty() && build == nullptr) origin.source = sourceBeside(origin.object);
    return origin;
  });
}

const Strings& headersOf(const Build* build, const Origin& origin) {
  static const Memo<std::pair<std::string, std::string>, Strings> known;
  return known.get({origin.object, origin.source}, [&] {
    Strings files = origin.object.empty() ? Strings() : recordedInputsOf(build, origin.object);
    if (files.empty() && !origin.source.empty()) files = includedBy(origin.source);
    llvm::erase(files, origin.source);
    return files;
  });
}

}  // namespace linkproof
