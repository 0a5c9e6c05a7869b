#include "explain/advice.h"

#include <set>

#include "build/directory_code.h"
#include "link/linker.h"

namespace linkproof {
namespace {

std::string cmakeEscaped(StringRef text) {
  std::string escaped;
  for (const char letter : text)
    escaped += cat(StringRef("\\\"$;").contains(letter) ? "\\" : "", StringRef(&letter, 1));
  return escaped;
}

/// The outermost, because one inside another may be linked only through that.
StringRef frameworkOf(StringRef path) {
  return path.contains(".framework/") ? path.split(".framework/").first : "";
}

bool isAmong(const Strings& directories, StringRef directory) {
  static const Memo<std::string, FileId> known;
  const auto idOf = [](const std::string& path) {
    return known.get(path, [&] { return disk().status(absolutePath(path)).id; });
  };
  const FileId id = idOf(directory.str());
  return llvm::any_of(directories, [&](const std::string& other) { return idOf(other) == id; });
}

/// What follows `-l`.
std::string plainName(StringRef file) {
  const StringRef name = libraryNameOf(file);
  const StringRef spelled = fileName(file);
  const bool isRuntime = inTable("m stdc++", name);
  const bool hasPlainName =
      !spelled.contains(".so.") || isRuntime ||
      onDisk(joinPath(parentPath(file), cat("lib", name, ".so"))).type() == EntryType::File;
  if (inTable("*.lib *.dll *.dll.a", spelled) ||
      (spelled.starts_with("lib") && !name.empty() && hasPlainName))
    return name.str();
  return cat(":", spelled);
}

}  // namespace

std::string cmakeWord(StringRef text) {
  return text.find_first_of("\\\"$; \t()#") == StringRef::npos ? text.str()
                                                               : cat("\"", cmakeEscaped(text), "\"");
}

std::string shellWord(StringRef text) {
  if (text.find_first_of(" \t\"'\\$`;&|<>()*?#") == StringRef::npos) return text.str();
  return cat("'", llvm::join(llvm::split(text, '\''), "'\\''"), "'");
}

StringRef libraryNameOf(StringRef path) {
  StringRef name = fileName(path);
  if (name.consume_back_insensitive(".lib")) return name;
  if (name.contains(".so.")) {
    name = name.split(".so.").first;
  } else if (llvm::none_of(std::array{".so", ".dll.a", ".a", ".dylib", ".tbd", ".dll"},
                           [&](StringRef ending) { return name.consume_back(ending); })) {
    return "";
  }
  name.consume_front("lib");
  return name;
}

bool isSystemDirectory(const std::string& directory) {
  const std::string folded = foldedPath(directory);
  StringRef path = StringRef(folded).substr(folded.find('/'));  // less its drive
  if (path.contains(".sdk/")) path = path.substr(path.rfind(".sdk/") + 4);
  if (path.ends_with("-w64-mingw32/lib")) return true;
  if (fileName(path).contains("-linux-")) path = parentPath(path);
  path.consume_front("/usr");
  return inTable("/lib /lib32 /lib64 /libx32 /lib/gcc/* /lib64/gcc/* /lib/gcc-cross/*", path);
}

Fix targetCommand(const BuildTarget& target, StringRef command, StringRef argument) {
  return {cat(command, "(", target.name, " PRIVATE ", argument, ")"), &target};
}

Fix targetProperty(const BuildTarget& target, StringRef propertyAndValue) {
  return {cat("set_target_properties(", target.name, " PROPERTIES ", propertyAndValue, ")"), &target};
}

std::optional<std::string> cmakePath(const Build& build, const BuildTarget& user, const std::string& path) {
  const std::string folded = foldedPath(absolutePath(path));
  const auto below = [&](StringRef variable, StringRef directory) {
    return cat("\"${", variable, "}", cmakeEscaped(StringRef(folded).substr(directory.size())), "\"");
  };
  if (isWithin(folded, build.binaryDirectory) && !isWithin(build.sourceDirectory, build.binaryDirectory))
    return below("CMAKE_BINARY_DIR", build.binaryDirectory);
  if (!isWithin(folded, build.sourceDirectory)) return std::nullopt;
  // The project's own variable stays right when another project takes this one in.
  return below(
      user.directory == build.sourceDirectory ? "CMAKE_CURRENT_SOURCE_DIR" : cat(build.name, "_SOURCE_DIR"),
      build.sourceDirectory);
}

CMakeLibrary packageLibrary(const Build& build, StringRef package, StringRef target) {
  return {target.str(), build.named(target) != nullptr ? "" : cat("find_package(", package, " REQUIRED)")};
}

CMakeLibrary cmakeLibrary(const Build& build, const BuildTarget& user, const std::string& file,
                          const Link* link) {
  const std::string path = absolutePath(file);
  if (const BuildTarget* owner = build.ownerOf(path); owner != nullptr && owner->isLibrary())
    return {owner->name};
  if (const StringRef framework = frameworkOf(path); !framework.empty())
    return {cmakeWord(cat("-framework ", fileName(framework)))};
  const std::string name = plainName(path);
  const StringRef directory = parentPath(path);
  if (link != nullptr
          ? isAmong(link->directories, directory)
          : isSystemDirectory(directory.str()) || isAmong(build.toolchainDirectories, directory)) {
    if (name == "pthread") return packageLibrary(build, "Threads", "Threads::Threads");
    if (name == "dl") return {"${CMAKE_DL_LIBS}"};
    return {cmakeWord(cat(name.starts_with(":") || build.named(name) != nullptr ? "-l" : "", name))};
  }
  if (const std::optional<std::string> inProject = cmakePath(build, user, path)) return {*inProject};
  std::string variable = cat(libraryNameOf(path).upper(), "_LIBRARY");
  llvm::transform(variable, variable.begin(),
                  [](char letter) { return llvm::isAlnum(letter) ? letter : '_'; });
  return {cat("${", variable, "}"),
          cat("find_library(", variable, " ", cmakeWord(StringRef(name).ltrim(':')), " REQUIRED)"),
          ", and have its directory in CMAKE_LIBRARY_PATH when you configure"};
}

// CMake refuses a target whose target_link_libraries calls are not all with keywords, or all without.
Fix linkLine(const BuildTarget& user, const CMakeLibrary& library) {
  static const Memo<const BuildTarget*, const Call*> known;
  const Call* last = known.get(&user, [&] {
    const Call* found = nullptr;
    for (const Call& call : callsOfDirectory(user.directory)) {
      if (call.command == "target_link_libraries" && call.arguments.size() > 1 &&
          call.arguments[0] == user.name)
        found = &call;
    }
    return found;
  });
  const bool isPlain = last != nullptr && !inTable("PRIVATE PUBLIC INTERFACE", last->arguments[1]);
  std::string line = cat("target_link_libraries(", user.name, isPlain ? " " : " PRIVATE ", library.item, ")");
  if (isPlain && last->arguments[1].starts_with("LINK_P"))
    line = cat("target_link_libraries(", user.name, " LINK_PRIVATE ", library.item, ")");
  // Some function has made the call, with either signature. The property goes with both.
  if (last == nullptr && user.passesAllLinksOn) {
    line =
        cat("set_property(TARGET ", user.name, " APPEND PROPERTY ",
            user.type == TargetType::StaticLibrary ? "INTERFACE_" : "", "LINK_LIBRARIES ", library.item, ")");
  }
  return {cat(library.finder, library.finder.empty() ? "" : " and then ", line, library.note), &user,
          last != nullptr ? std::optional(last->where) : std::nullopt};
}

std::string linkFlags(const std::string& file, const Link& link) {
  const std::string path = absolutePath(file);
  if (const StringRef framework = frameworkOf(path); !framework.empty()) {
    const StringRef directory = parentPath(framework);
    return cat(isAmong(link.frameworkDirectories, directory)
                   ? ""
                   : cat(shellWord(cat("-F", onDisk(directory).display())), " "),
               "-framework ", shellWord(fileName(framework)));
  }
  if (!isAmong(link.directories, parentPath(path))) return shellWord(onDisk(path).display());
  return shellWord(link.line.microsoft ? fileName(path).str() : cat("-l", plainName(path)));
}

std::optional<std::pair<SourceLine, const BuildTarget*>> findArgument(
    const Build& build, const BuildTarget& target, llvm::function_ref<bool(StringRef)> matches) {
  const std::vector<const BuildTarget*> closure = build.closureOf(target);
  const auto hasMatch = [&](StringRef argument) {
    return matches(argument) || llvm::any_of(piecesOf(argument, ' '), matches) ||
           llvm::any_of(piecesOf(argument, ';'), matches);
  };
  std::set<std::string> seen;
  for (const BuildTarget* linked : closure) {
    for (StringRef directory = linked->directory; isAbsolute(directory) && seen.emplace(directory).second;
         directory = directory == build.sourceDirectory ? "" : parentPath(directory)) {
      for (const Call& call : callsOfDirectory(directory.str())) {
        const bool isOfTarget =
            inTable("target_* set_target_properties", call.command) && !call.arguments.empty();
        const BuildTarget* subject = isOfTarget ? build.named(call.arguments.front()) : nullptr;
        if ((isOfTarget ||
             inTable("set list string link_* add_*_options add_definitions set_property", call.command)) &&
            (subject == nullptr || llvm::is_contained(closure, subject)) &&
            llvm::any_of(llvm::drop_begin(call.arguments, isOfTarget ? 1 : 0), hasMatch))
          return std::pair(call.where, subject != nullptr ? subject : &target);
      }
    }
  }
  return std::nullopt;
}

}  // namespace linkproof
