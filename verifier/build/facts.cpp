#include "build/facts.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Process.h>
#include <set>

#include "build/directory_code.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

template <class Owner, class Value>
using Keys = std::initializer_list<std::pair<StringRef, Value Owner::*>>;

template <class Owner>
void assign(Owner& owner, StringRef key, StringRef value, Keys<Owner, std::string> texts,
            Keys<Owner, Strings> lists, Keys<Owner, bool> switches) {
  for (const auto& [name, field] : texts) {
    if (name == key) owner.*field = value;
  }
  for (const auto& [name, field] : lists) {
    if (name != key) continue;
    for (const StringRef item : piecesOf(value, ';')) (owner.*field).push_back(item.str());
  }
  for (const auto& [name, field] : switches) {
    if (name == key) owner.*field = value == "1";
  }
}

void assignToolchain(Toolchain& toolchain, StringRef key, StringRef value) {
  assign<Toolchain>(
      toolchain, key, value,
      {{"min-os", &Toolchain::minOs}, {"sysroot", &Toolchain::sysroot}, {"system", &Toolchain::system}},
      {{"arch", &Toolchain::arches}}, {});
}

void assignProject(Build& build, StringRef key, StringRef value) {
  assignToolchain(build.asked, key, value);
  using R = Request;
  assign<R>(build.request, key, value,
            {{"archflags", &R::archFlags},
             {"conda-platform", &R::condaPlatform},
             {"toolchain-file", &R::toolchainFile},
             {"forced-min-os", &R::forcedMinOs},
             {"min-os-forced-in", &R::minOsForcedIn}},
            {{"arch-cached", &R::cached},
             {"arch-variable", &R::variable},
             {"arch-lookalikes", &R::lookalikes},
             {"arch-set-in", &R::setIn}},
            {{"arch-cached-by-user", &R::cachedByUser}, {"arch-cached-at-start", &R::cachedAtStart}});
  assign<Build>(
      build, key, value,
      {{"name", &Build::name},
       {"processor", &Build::processor},
       {"binary-dir", &Build::binaryDirectory},
       {"source-dir", &Build::sourceDirectory},
       {"probe", &Build::probe}},
      {{"toolchain-dirs", &Build::toolchainDirectories},
       {"compilers", &Build::compilers},
       {"languages", &Build::languages},
       {"processor-readers", &Build::processorReaders}},
      {{"cross", &Build::cross}, {"signs-later", &Build::signsLater}, {"verify-all", &Build::verifiesAll}});
}

TargetType targetTypeNamed(StringRef name) {
  return llvm::StringSwitch<TargetType>(name)
      .Case("EXECUTABLE", TargetType::Executable)
      .Case("SHARED_LIBRARY", TargetType::SharedLibrary)
      .Case("MODULE_LIBRARY", TargetType::Module)
      .Case("STATIC_LIBRARY", TargetType::StaticLibrary)
      .Case("OBJECT_LIBRARY", TargetType::ObjectLibrary)
      .Case("INTERFACE_LIBRARY", TargetType::Interface)
      .Case("IMPORTED", TargetType::Imported)
      .Case("EXTERNAL", TargetType::External)
      .Default(TargetType::Custom);
}

void assignTarget(BuildTarget& target, StringRef key, StringRef value) {
  using T = BuildTarget;
  if (key == "type") target.type = targetTypeNamed(value);
  if (key == "soversion") target.hasSoversion = true;
  // A feature raises the C++ standard, and a flag overrides it.
  for (StringRef feature : key == "features" ? piecesOf(value, ';') : std::vector<StringRef>()) {
    if (feature.consume_front("cxx_std_") && inTable("17 2*", feature)) target.standard = feature;
  }
  assignToolchain(target.toolchain, key, value);
  assign<T>(target, key, value,
            {{"directory", &T::directory}, {"standard", &T::standard}, {"python", &T::python}},
            {{"files", &T::files},
             {"sources", &T::sources},
             {"flags", &T::flags},
             {"usage-flags", &T::usageFlags},
             {"links", &T::links},
             {"link-dirs", &T::linkDirectories},
             {"needs", &T::needs},
             {"dirs", &T::directories},
             {"arch-set-in", &T::archSetIn}},
            {{"install-rpath", &T::hasInstallRpath},
             {"passes-links-on", &T::passesAllLinksOn},
             {"exports", &T::exports},
             {"own-build", &T::hasOwnBuildCommand},

             {"links-conditionally", &T::linksConditionally}});
}

/// A file in the build directory that a target waits for one custom target to get is that target's work. So
/// is the file of an imported target that waits for one, wherever it lies.
void creditCustomTargets(Build& build) {
  for (const BuildTarget& target : build.targets) {
    std::vector<BuildTarget*> makers;
    for (const std::string& name : target.needs) {
      const auto index = build.indexOfName.find(name);
      if (index != build.indexOfName.end() && build.targets[index->second].isOpaque())
        makers.push_back(&build.targets[index->second]);
    }
    if (makers.size() != 1 || makers.front()->type != TargetType::Custom || target.isOpaque()) continue;
    if (target.type == TargetType::Imported) llvm::append_range(makers.front()->files, target.files);
    for (const std::string& link : target.links) {
      const BuildTarget* other = build.named(link);
      if (other != nullptr && other->type != TargetType::Imported) continue;
      for (const std::string& file : other != nullptr ? other->files : Strings{link}) {
        if (isWithin(file, build.binaryDirectory)) addOnce(makers.front()->files, file);
      }
    }
  }
}

}  // namespace

const BuildTarget* Build::named(StringRef name) const {
  const auto index = indexOfName.find(name);
  return index == indexOfName.end() ? nullptr : &targets[index->second];
}

std::vector<const BuildTarget*> Build::closureOf(const BuildTarget& target) const {
  llvm::SetVector<const BuildTarget*, std::vector<const BuildTarget*>> found;
  found.insert(&target);
  for (size_t index = 0; index < found.size(); ++index) {
    Strings names = found[index]->links;
    for (StringRef source : found[index]->sources) {
      if (source.consume_front("$<TARGET_OBJECTS:")) names.emplace_back(source.rtrim('>'));
    }
    for (const std::string& name : names) {
      if (const BuildTarget* other = named(name)) found.insert(other);
    }
  }
  return found.takeVector();
}

std::vector<const BuildTarget*> Build::withStem(StringRef stem) const {
  std::vector<const BuildTarget*> found;
  for (const size_t index : indexOfStem.lookup(stem)) found.push_back(&targets[index]);
  return found;
}

std::vector<const BuildTarget*> Build::builtFor(const std::vector<StringRef>& names) const {
  llvm::SetVector<const BuildTarget*, std::vector<const BuildTarget*>> found;
  const auto add = [&](StringRef name) {
    if (const BuildTarget* target = named(name)) found.insert(target);
  };
  llvm::for_each(names, add);
  for (size_t next = 0; next < found.size();) {
    const BuildTarget& target = *found[next++];
    llvm::for_each(target.links, add);
    llvm::for_each(target.needs, add);
  }
  return found.takeVector();
}

const BuildTarget* Build::ownerOf(const std::string& path) const {
  const Status status = disk().status(path);
  const std::string real = disk().realPath(path).value_or(path);
  const auto isFile = [&](const std::string& file) {
    return file == path || (fileStem(file) == fileStem(real) && status.type == EntryType::File &&
                            disk().status(file).id == status.id);
  };
  const BuildTarget* owner = nullptr;
  size_t longest = 0;
  std::set<size_t> candidates(withDirectories.begin(), withDirectories.end());
  for (const StringRef stem : {fileStem(path), fileStem(real)}) {
    for (const size_t index : indexOfStem.lookup(stem)) candidates.insert(index);
  }
  for (const size_t index : candidates) {
    const BuildTarget& target = targets[index];
    if (llvm::any_of(target.files, isFile) && target.type != TargetType::Imported) return &target;
    if (llvm::any_of(target.files, isFile) && owner == nullptr) owner = &target;
    for (const std::string& directory : target.directories) {
      // A project may install straight into the build directory, which says nothing about a file there.
      if (directory.size() > longest && isWithin(foldedPath(path), directory) &&
          !isWithin(binaryDirectory, directory)) {
        owner = &target;
        longest = directory.size();
      }
    }
  }
  return owner;
}

std::string withPlatformName(std::string text) {
  // Xcode gives its steps the value. Outside one, it is that of the directory that Xcode has made.
  constexpr StringRef kVariable = "${EFFECTIVE_PLATFORM_NAME}";
  const size_t first = text.find(kVariable);
  if (first == std::string::npos) return text;
  const StringRef directory = StringRef(text).slice(text.rfind('\t', first) + 1, first);
  std::optional<std::string> value = llvm::sys::Process::GetEnv("EFFECTIVE_PLATFORM_NAME");
  for (const Entry& entry : entriesOf(onDisk(parentPath(directory)))) {
    if (!value && entry.path.starts_with(cat(directory, "-"))) value = entry.path.substr(directory.size());
  }
  return llvm::join(llvm::split(text, kVariable), value.value_or(""));
}

std::optional<std::string> configThatBuilds(const std::string& directory, StringRef output) {
  std::optional<std::string> config;
  for (const Entry& entry : entriesOf(onDisk(directory))) {
    StringRef name = fileName(entry.path);
    if (!name.consume_back(".files")) continue;
    config = name;
    if (StringRef(readText(onDisk(entry.path)).value_or("")).contains(output)) break;
  }
  return config;
}

Expected<Build> readBuild(const std::string& directory, const std::optional<std::string>& config) {
  const std::string path = joinPath(directory, "project.facts");
  const std::optional<std::string> text = readText(onDisk(path));
  if (!text) return failure(path, ": cannot be read; run CMake again to write it");
  Build build;
  build.factsDirectory = absolutePath(directory);
  auto& indexOfName = build.indexOfName;
  StringRef checked;
  StringRef hostTools;
  for (const StringRef line : piecesOf(*text, '\n')) {
    const auto [key, value] = line.rtrim('\r').split('\t');
    if (key == "checked" || key == "host-tools") {
      (key == "checked" ? checked : hostTools) = value;
    } else if (key == "target") {
      indexOfName.try_emplace(value, build.targets.size());
      build.targets.push_back({.name = value.str()});
    } else if (!value.empty() && !value.ends_with("-NOTFOUND")) {
      build.targets.empty() ? assignProject(build, key, value)
                            : assignTarget(build.targets.back(), key, value);
    }
  }
  const std::string outputs =
      config ? withPlatformName(readText(onDisk(cat(directory, "/", *config, ".files"))).value_or("")) : "";
  for (const StringRef line : lines(outputs)) {
    const auto [name, file] = line.split('\t');
    if (const auto index = indexOfName.find(name); index != indexOfName.end())
      build.targets[index->second].files = {file.split('\t').first.str()};
  }
  for (BuildTarget& target : build.targets) {
    const std::string flags = llvm::join(target.flags, " ");
    const StringRef byFlag =
        StringRef(flags).rsplit("std=").second.split("++").second.take_while(llvm::isDigit);
    if (!byFlag.empty()) target.standard = byFlag;
    for (const std::string& link : std::exchange(target.links, {})) addOnce(target.links, link);
  }
  for (const auto& [names, flag] :
       {std::pair(checked, &BuildTarget::checked), {hostTools, &BuildTarget::hostTool}}) {
    for (const StringRef name : piecesOf(names, ';')) {
      if (const auto index = indexOfName.find(name); index != indexOfName.end())
        build.targets[index->second].*flag = true;
    }
  }
  creditCustomTargets(build);
  for (const auto& [index, target] : llvm::enumerate(build.targets)) {
    for (const std::string& file : target.files) build.indexOfStem[fileStem(file)].push_back(index);
    if (!target.directories.empty()) build.withDirectories.push_back(index);
  }
  return build;
}

Error writeStepFile(const std::string& path, StringRef text) {
  std::error_code code = llvm::sys::fs::create_directories(parentPath(path));
  if (code) return failure(parentPath(path), ": ", code.message());
  llvm::raw_fd_ostream stream(path, code);
  if (code) return failure(path, ": ", code.message());
  stream << text;
  stream.close();
  code = stream.error();
  stream.clear_error();
  return code ? failure(path, ": ", code.message()) : Error::success();
}

std::string linkRecordPath(const std::string& factsDirectory, const std::string& output) {
  const std::string name = disk().realPath(parentPath(output).str()).value_or("") + fileName(output).str();
  return cat(factsDirectory, "/links/", llvm::utohexstr(llvm::xxh3_64bits(name)));
}

Error writeLinkRecord(const std::string& factsDirectory, const std::string& output,
                      const LinkRecord& record) {
  return writeStepFile(linkRecordPath(factsDirectory, output),
                       cat("#", record.target, "\n", llvm::join(record.inputs, "\n")));
}

LinkRecord readLinkRecord(const Build& build, const std::string& output) {
  const std::string text = readText(onDisk(linkRecordPath(build.factsDirectory, output))).value_or("");
  LinkRecord record;
  for (StringRef line : piecesOf(text, '\n')) {
    if (line.consume_front("#")) {
      record.target = line;
    } else {
      record.inputs.push_back(line.str());
    }
  }
  return record;
}

std::optional<SourceLine> findCommand(StringRef directory, StringRef commands, StringRef word) {
  for (const Call& call : callsOfDirectory(directory.str())) {
    if (!call.arguments.empty() && call.arguments.front() == word && inTable(commands, call.command))
      return call.where;
  }
  return std::nullopt;
}

SourceLine definitionOf(const BuildTarget& target) {
  return findCommand(target.directory,
                     "*add_library *add_executable *add_module add_custom_target externalproject_add",
                     target.name)
      .value_or(SourceLine{joinPath(target.directory, "CMakeLists.txt")});
}

}  // namespace linkproof
