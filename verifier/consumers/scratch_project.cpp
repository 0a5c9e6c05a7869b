#include "consumers/scratch_project.h"

#include "base/json.h"
#include "consumers/scratch_lists.h"

namespace linkproof {
namespace {

using JsonObject = llvm::json::Object;

JsonObject readJson(const std::string& path) {
  return llvm::expectedToOptional(parseJsonObject(readText(onDisk(path)).value_or("")))
      .value_or(JsonObject());
}

std::vector<const JsonObject*> objectsAt(const JsonObject* parent, StringRef key) {
  std::vector<const JsonObject*> objects;
  if (const llvm::json::Array* array = parent != nullptr ? parent->getArray(key) : nullptr) {
    for (const llvm::json::Value& value : *array) {
      if (value.getAsObject() != nullptr) objects.push_back(value.getAsObject());
    }
  }
  return objects;
}

/// One program, as the file API describes it.
struct CodeModelProgram {
  Strings compileFlags;
  Strings linkFlags;
  Strings libraries;
  Strings sources;  ///< besides its own
  Language language = Language::C;
};

CodeModelProgram programIn(const JsonObject& target) {
  CodeModelProgram program;
  const auto wordsOf = [](const JsonObject* part) {
    return shellWords(part->getString("fragment").value_or(""));
  };
  for (const JsonObject* group : objectsAt(&target, "compileGroups")) {
    for (const JsonObject* part : objectsAt(group, "compileCommandFragments"))
      llvm::append_range(program.compileFlags, wordsOf(part));
  }
  const JsonObject* link = target.getObject("link");
  if (link != nullptr && link->getString("language") == "CXX") program.language = Language::Cxx;
  for (const JsonObject* part : objectsAt(link, "commandFragments"))
    llvm::append_range(part->getString("role") == "flags" ? program.linkFlags : program.libraries,
                       wordsOf(part));
  const std::vector<const JsonObject*> sources = objectsAt(&target, "sources");
  for (size_t index = 1; index < sources.size(); ++index) {
    const StringRef path = sources[index]->getString("path").value_or("");
    if (sources[index]->get("compileGroupIndex") != nullptr || inTable("*.o *.obj", path))
      program.sources.push_back(path.str());
  }
  return program;
}

std::map<std::string, CodeModelProgram> readCodeModel(const std::string& binary) {
  const std::string directory = joinPath(binary, ".cmake/api/v1/reply");
  std::map<std::string, CodeModelProgram> programs;
  for (const Entry& entry : entriesOf(onDisk(directory))) {
    if (!fileName(entry.path).starts_with("codemodel-v2-")) continue;
    const JsonObject model = readJson(entry.path);
    const std::vector<const JsonObject*> configurations = objectsAt(&model, "configurations");
    for (const JsonObject* target :
         objectsAt(configurations.empty() ? nullptr : configurations[0], "targets")) {
      programs[target->getString("name").value_or("").str()] =
          programIn(readJson(joinPath(directory, target->getString("jsonFile").value_or(""))));
    }
  }
  return programs;
}

/// Takes out each of `usual` once.
Strings beyond(Strings words, const Strings& usual) {
  for (const std::string& word : usual) {
    if (const auto place = llvm::find(words, word); place != words.end()) words.erase(place);
  }
  return words;
}

/// CMake gives these to the link too, and the file API shows them only for the compiler.
Strings appleFlagsAmong(const Strings& flags) {
  Strings found;
  for (const auto& [index, flag] : llvm::enumerate(flags)) {
    const bool isValue = index > 0 && inTable("-arch -isysroot", flags[index - 1]);
    if (isValue || inTable("-arch -isysroot --target=*", flag) || StringRef(flag).contains("-version-min="))
      found.push_back(flag);
  }
  return found;
}

void addLinks(const std::string& binary, ToolchainCommands commands, ScratchProject& project) {
  std::map<std::string, CodeModelProgram> programs = readCodeModel(binary);
  if (programs.empty()) return;
  const auto emptyOf = [&](Language language) -> const CodeModelProgram& {
    return programs[language == Language::C ? "empty_C" : "empty_CXX"];
  };
  for (auto& [language, driver] : commands) {
    llvm::append_range(driver.compile, emptyOf(language).compileFlags);
    // The file API counts the compiler's flags among them, even where CMake runs the linker itself.
    llvm::append_range(driver.link,
                       beyond(emptyOf(language).linkFlags,
                              isLinker(driver.link.front()) ? emptyOf(language).compileFlags : Strings()));
    llvm::append_range(driver.link, appleFlagsAmong(emptyOf(language).compileFlags));
    driver.libraries = emptyOf(language).libraries;
  }
  project.commands = std::move(commands);
  for (const auto& [index, target] : llvm::enumerate(project.targets)) {
    const CodeModelProgram& program = programs[cat("user_", index)];
    target.language = program.language;
    target.flags = beyond(program.linkFlags, emptyOf(program.language).linkFlags);
    target.libraries = beyond(program.libraries, emptyOf(program.language).libraries);
    for (const std::string& source : program.sources) {
      if (inTable("*.o *.obj", source)) target.objects.push_back(source);
    }
    target.hasSources = target.objects.size() < program.sources.size();
  }
}

void readTargetLine(StringRef key, StringRef value, ImportedTarget& target) {
  if (key == "type") target.type = value;
  if (key == "absent-directory") addOnce(target.absentDirectories, value);
  if (key == "unknown-target") addOnce(target.unknownTargets, value);
  if (key == "property")
    llvm::append_range(target.properties[value.split('\t').first.str()], listItems(value.split('\t').second));
}

/// Returns the start of each language's commands.
ToolchainCommands readReport(const std::string& binary, ScratchProject& project) {
  const std::string text = readText(onDisk(joinPath(binary, "report.txt"))).value_or("");
  ToolchainCommands commands;
  StringRef variable;
  for (const StringRef line : lines(text)) {
    const auto [key, value] = line.split('\t');
    const Language language = key.ends_with("-C") ? Language::C : Language::Cxx;
    if (key.starts_with("compiler-")) commands[language].compile = listItems(value);
    if (key.starts_with("linker-")) commands[language].link = listItems(value);
    if (key == "found") project.found = true;
    if (key == "outside-search") project.outsideSearch = value == "1";
    if (key == "message") project.notFoundMessage = value;
    if (key == "packages-not-found") project.packagesNotFound = listItems(value);
    if (key == "owner") project.packageOfTarget.emplace(value.split('\t').first, value.split('\t').second);
    if (key == "variable") variable = value;
    if (key == "target") project.targets.push_back({value.str(), "", value == variable});
    if (!project.targets.empty()) readTargetLine(key, value, project.targets.back());
  }
  project.hasCompilers = !commands.empty();
  return commands;
}

/// Nothing in CMake says which package defined a target, but its trace shows the file.
void readTrace(const std::string& path, const std::string& configFile, ScratchProject& project) {
  const std::string text = readText(onDisk(path)).value_or("");
  std::set<std::string> own;
  for (const StringRef line : lines(text)) {
    if (!line.contains_insensitive("add_library")) continue;
    const JsonObject call = llvm::expectedToOptional(parseJsonObject(line)).value_or(JsonObject());
    const Strings arguments = stringsAt(call, "args");
    const std::string file = foldedPath(call.getString("file").value_or(""));
    if (call.getString("cmd").value_or("").equals_insensitive("add_library") && !arguments.empty() &&
        isWithin(file, parentPath(configFile)))
      own.insert(arguments.front());
  }
  for (ImportedTarget& target : project.targets) target.isOwn = target.isOwn || own.contains(target.name);
}

/// Findings and links name the installed files, and not their mirror.
void replacePrefix(const std::string& mirror, const std::string& prefix, ScratchProject& project) {
  const auto replace = [&](std::string& text) {
    text = llvm::join(llvm::split(text, cat(mirror, "/")), cat(prefix, "/"));
  };
  replace(project.run.errors);
  replace(project.notFoundMessage);
  for (ImportedTarget& target : project.targets) {
    for (Strings* words : {&target.absentDirectories, &target.flags, &target.libraries, &target.objects})
      llvm::for_each(*words, replace);
    for (auto& [name, items] : target.properties) llvm::for_each(items, replace);
  }
}

Strings packageArguments(const std::string& configFile, const Installation& installation,
                         const std::string& searched, const std::string& trace) {
  const StringRef package = packageOfConfig(configFile);
  const bool isOnlyOne = llvm::count_if(installation.configFiles, [&](StringRef other) {
                           return packageOfConfig(other).equals_insensitive(package);
                         }) == 1;
  Strings arguments = {cat("-D_linkproof_prefix:STRING=", searched),
                       cat("-D_linkproof_directory:STRING=", parentPath(configFile)),
                       cat("-D_linkproof_searches=", isOnlyOne && !installation.namedItself ? "1" : "0"),
                       "--trace-expand",
                       "--trace-format=json-v1",
                       cat("--trace-redirect=", trace)};
  for (const Entry& entry : walk(onDisk(parentPath(configFile))).files) {
    // A find module that is shipped with the package defines the targets of a dependency.
    if (entry.path.ends_with(".cmake") && !fileName(entry.path).starts_with("Find"))
      addOnce(arguments, cat("--trace-source=", fileName(entry.path)));
  }
  return arguments;
}

}  // namespace

Strings listItems(StringRef list) {
  const std::vector<StringRef> items = piecesOf(list, ';');
  return {items.begin(), items.end()};
}

Expected<ScratchProject> configureScratchProject(const CMakeSetup& cmake, const std::string& configFile,
                                                 const Installation& installation,
                                                 const std::string& searched,
                                                 const ConsumerContext& context) {
  const std::string source = context.workspace.newPath("");
  const std::string binary = joinPath(source, "build");
  const std::string trace = joinPath(source, "trace.json");
  const std::pair<StringRef, StringRef> files[] = {{"CMakeLists.txt", kTopList},
                                                   {"package/CMakeLists.txt", kPackageList},
                                                   {"package/owners/CMakeLists.txt", kOwnersList},
                                                   {"build/.cmake/api/v1/query/codemodel-v2", ""}};
  for (const auto& [name, text] : files) {
    if (Error error = writeStepFile(joinPath(source, name), text)) return error;
  }
  // A toolchain file may load LinkProof. A package registry leads to build trees.
  Strings command = {cmake.program,
                     "-S",
                     source,
                     "-B",
                     binary,
                     "-Wno-dev",
                     "-Wno-deprecated",
                     "--no-warn-unused-cli",
                     "-DLINKPROOF_MODE=off",
                     "-DCMAKE_FIND_USE_PACKAGE_REGISTRY=OFF",
                     "-DCMAKE_SKIP_BUILD_RPATH=ON",
                     cat("-D_linkproof_package:STRING=", packageOfConfig(configFile))};
  llvm::append_range(command, cmake.arguments);
  const std::string loaded =
      configFile.empty() ? "" : joinPath(searched, configFile.substr(installation.prefix.size()));
  if (!configFile.empty())
    llvm::append_range(command, packageArguments(loaded, installation, searched, trace));

  ScratchProject project;
  if (Error error = context.workspace.run(command).moveInto(project.run)) return error;
  ToolchainCommands commands = readReport(binary, project);
  readTrace(trace, loaded, project);
  if (project.run.ok()) addLinks(binary, std::move(commands), project);
  if (searched != installation.prefix) replacePrefix(searched, installation.prefix, project);
  return project;
}

}  // namespace linkproof
