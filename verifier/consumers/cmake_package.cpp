#include "consumers/cmake_package.h"

#include <llvm/Support/Regex.h>

#include "consumers/leaks.h"

namespace linkproof {
namespace {

/// The text of the first group of a pattern that matches.
std::string captured(StringRef text, std::initializer_list<StringRef> patterns) {
  llvm::SmallVector<StringRef> parts;
  for (const StringRef pattern : patterns) {
    if (llvm::Regex(pattern).match(text, &parts)) return parts[1].str();
  }
  return "";
}

/// CMake's first error on one line. It wraps its messages.
std::string firstError(const ToolRun& run) {
  const StringRef errors = run.errors;
  const StringRef error = errors.substr(std::min(errors.find("CMake Error"), errors.size()));
  const StringRef text = error.take_front(error.find("CMake Error", 1)).split("Call Stack").first;
  return llvm::join(lines(text.empty() ? errors : text), " ");
}

/// The absolute paths in an item of a property, which may be a flag or stand in a generator expression.
Strings pathsInItem(StringRef item) {
  while (item.starts_with("$<") && pathInFlag(item).empty() && item.contains(':')) {
    const size_t colon = std::min(item.find(":/"), item.find(":-"));
    if (colon == StringRef::npos) return {};
    const bool afterDrive = colon > 1 && item[colon - 2] == ':';
    item = item.substr(afterDrive ? colon - 1 : colon + 1).rtrim('>');
  }
  return pathInFlag(item).empty() ? Strings() : Strings{pathInFlag(item).str()};
}

class PackageReader {
 public:
  PackageReader(const ScratchProject& project, const std::string& configFile,
                const Installation& installation, const ConsumerContext& context)
      : project_(project),
        installation_(installation),
        context_(context),
        package_(findPackageCall(configFile, installation)) {
    for (const Entry& entry : entriesOf(onDisk(parentPath(configFile)))) {
      if (entry.path.ends_with(".cmake") && entry.type != EntryType::Special)
        text_ += readText(onDisk(entry.path)).value_or("");
    }
  }

  Offer read(const Drivers* drivers) && {
    if (project_.outsideSearch) reportPlace();
    if (!project_.found || !project_.run.ok() || drivers == nullptr) {
      explainFailure();
      return std::move(offer_);
    }
    for (const ImportedTarget& target : project_.targets) {
      if (target.isOwn) addTarget(target, drivers->of(Language::C));
    }
    return std::move(offer_);
  }

 private:
  Finding& report(const Consumer& consumer, std::string cause, std::string fix) {
    Finding& finding = offer_.findings.emplace_back(consumer.about(kCannotBeFound));
    finding.details = {{"cause", std::move(cause)}};
    finding.fix = std::move(fix);
    return finding;
  }

  void reportAbsent(const Consumer& consumer, StringRef dependency) {
    if (std::optional<Finding> finding = dependencyNotInstalled(consumer, dependency, context_.policy))
      offer_.findings.push_back(std::move(*finding));
  }

  void reportPlace() {
    const StringRef name = packageOfConfig(package_.file);
    report(package_,
           cat("find_package does not search this file's directory, even with ",
               onDisk(installation_.prefix).display(), " in CMAKE_PREFIX_PATH"),
           cat("install the package's CMake files to lib/cmake/", name))
        .library = name;
  }

  /// A file that the package names, and that is not there.
  void reportAbsentPath(const Consumer& consumer, const std::string& path, std::string cause,
                        std::string fix) {
    Findings leaks = leaksAmong({path}, "the exported target", consumer, context_);
    if (!leaks.empty()) {
      offer_.findings.push_back(std::move(leaks.front()));
    } else if (installation_.staged(path)) {
      offer_.findings.push_back(notTried(
          consumer,
          cat("it refers to ", path,
              ", which will exist only after the staged files are copied to their final place"),
          "check the package in its final place, or use only relative DESTINATION paths in install()"));
    } else if (installation_.partial) {
      offer_.findings.push_back(
          notTried(consumer, cat("it refers to ", path, ", which is not part of the installed component"),
                   "install all components to check it"));
    } else {
      report(consumer, std::move(cause), std::move(fix)).library = fileName(path);
    }
  }

  void explainFailure() {
    if (project_.run.timedOut) {
      report(package_,
             cat("CMake did not finish loading this file in ",
                 counted(context_.workspace.timeLimit(), "second")),
             "find what the config file waits for; if it is only slow, set the environment variable "
             "LINKPROOF_TIMEOUT to more seconds");
      return;
    }
    const std::string error = project_.run.ok() ? project_.notFoundMessage : firstError(project_.run);
    const std::string said =
        ToolRun{.errors = error.empty() ? "the config file marks the package as not found" : error}
            .complaint();
    std::string dependency = captured(
        error,
        {"because dependency ([^ ]+) could not be found", "Could NOT find ([^ :]+)",
         "package configuration file provided by \"([^\"]+)\"", "configuration file for package \"([^\"]+)\"",
         "required packages were not found: - ([^ ]+)", "(A required package) was not found"});
    if (dependency.empty() && project_.run.ok() && !project_.packagesNotFound.empty() &&
        !StringRef(error).contains("imported targets are referenced"))
      dependency = project_.packagesNotFound.front();
    const std::string path =
        captured(error, {"references the file \"([^\"]+)\"", "File or directory (.+) referenced by variable",
                         "includes non-existent path \"([^\"]+)\"", "could not find requested file: (.+)$"});
    const std::string targets = captured(error, {"imported targets are referenced, but are missing: (.+)$"});
    if (!dependency.empty()) {
      reportAbsent(package_, dependency);
    } else if (isAbsolute(path)) {
      reportAbsentPath(
          package_, path, cat("CMake says: ", said),
          cat("install ", onDisk(path).display(), ", or remove it from the package's CMake files"));
    } else if (!targets.empty()) {
      report(package_,
             cat("it links ", StringRef(targets).trim(),
                 ", which another install(EXPORT) file defines, and that file has not been loaded"),
             cat("include() that export file, or call find_dependency for its package, earlier in ",
                 fileName(package_.file)));
    } else if (StringRef(error).contains_insensitive("component") &&
               !StringRef(error).contains("Unknown CMake")) {
      offer_.findings.push_back(notTried(package_,
                                         cat("the package requires COMPONENTS in find_package, and LinkProof "
                                             "does not know which. CMake says: ",
                                             said),
                                         "make the config file load its default components when none is "
                                         "requested, or check it with a project of your own"));
    } else {
      const std::string command = captured(error, {"Unknown CMake command \"([^\"]+)\""});
      report(package_, cat("CMake says: ", said),
             command == "find_dependency"
                 ? cat("add include(CMakeFindDependencyMacro) at the top of ", fileName(package_.file))
                 : "correct this error in the package's CMake files");
    }
  }

  /// A path that the package has looked up on this machine is not in its files, and is no leak.
  bool addLeaks(const ImportedTarget& target, const Consumer& consumer) {
    const size_t before = offer_.findings.size();
    for (const auto& [property, items] : target.properties) {
      Strings paths;
      for (const std::string& item : items) llvm::append_range(paths, pathsInItem(item));
      llvm::erase_if(paths, [&](const std::string& path) { return !StringRef(text_).contains(path); });
      llvm::move(leaksAmong(paths, property, consumer, context_), std::back_inserter(offer_.findings));
    }
    return offer_.findings.size() > before;
  }

  void reportUnknownTarget(const Consumer& consumer, const std::string& name) {
    const auto owner = project_.packageOfTarget.find(name);
    const StringRef space = StringRef(name).split("::").first;
    // The config file has looked for it, without REQUIRED.
    const auto sought = llvm::find_if(project_.packagesNotFound, [&](StringRef package) {
      return StringRef(name).contains_insensitive(package);
    });
    if (owner == project_.packageOfTarget.end() && sought != project_.packagesNotFound.end())
      return reportAbsent(consumer, *sought);
    const std::string call =
        owner != project_.packageOfTarget.end() ? cat("find_dependency(", owner->second, ")")
        : space == "PkgConfig"
            ? cat("find_dependency(PkgConfig) and the pkg_check_modules call that defines ", name)
            : cat("a find_dependency call for the package that defines ", name);
    Finding& finding = report(
        consumer,
        cat(consumer.name, " links this CMake target, but ", fileName(package_.file), " does not define it"),
        cat("add include(CMakeFindDependencyMacro) and ", call, " to ", fileName(package_.file),
            ", before the line that includes the exported targets"));
    finding.library = name;
    finding.details.insert(finding.details.begin(), {"needs", name});
    finding.group = cat(package_.file, name);
  }

  /// Each is reported for the target that names it, and not for all that link that one.
  bool addUnknownTargets(const ImportedTarget& target, const Consumer& consumer) {
    bool any = false;
    for (StringRef flag : target.libraries) {
      if (!flag.consume_front(kUnknownTargetFlag)) continue;
      any = true;
      const std::string name = llvm::join(llvm::split(flag, '/'), "::");
      const auto namesIt = [&](const ImportedTarget& other) {
        return other.isOwn && llvm::is_contained(other.unknownTargets, name);
      };
      if (namesIt(target)) {
        reportUnknownTarget(consumer, name);
      } else if (llvm::none_of(project_.targets, namesIt)) {
        offer_.findings.push_back(notTried(
            consumer, cat("one of its dependencies links ", name, ", but does not define that CMake target"),
            cat("fix the config file of that dependency, or call find_dependency for the package of ", name,
                " in ", fileName(package_.file))));
      }
    }
    return any;
  }

  std::vector<Place> ownLibraries(const ImportedTarget& target, const Driver& driver) const {
    std::vector<Place> places;
    const auto filesOf = [&](const ImportedTarget& user) {
      return driver.inputsOf(relocated(user.libraries, installation_, context_), context_.store());
    };
    if (target.type == "OBJECT_LIBRARY") {
      for (const std::string& object : target.objects) places.push_back(onDisk(object));
      return places;
    }
    const Link link = filesOf(target);
    // CMake puts a library before all that it links.
    if (target.type != "INTERFACE_LIBRARY") {
      const std::vector<LinkInput>& inputs = link.passedOver.empty() ? link.inputs : link.passedOver;
      if (!inputs.empty() && installation_.holds(inputs.front().place.path)) places = {inputs.front().place};
      return places;
    }
    // A config file that is written by hand may name its libraries as the items of an interface.
    for (const std::string& item : target.properties.at("INTERFACE_LINK_LIBRARIES")) {
      for (const LinkInput& input : link.inputs) {
        if ((input.place.path == installation_.staged(item).value_or(item) ||
             fileStem(input.place.path) == cat("lib", item)) &&
            installation_.holds(input.place.path) &&
            StringRef(text_).contains(fileStem(input.place.path).substr(3)) &&
            llvm::none_of(driver.emptyLink.inputs,
                          [&](const LinkInput& usual) { return usual.file == input.file; }))
          addOnce(places, input.place);
      }
    }
    return places;
  }

  void addTarget(const ImportedTarget& target, const Driver& driver) {
    Consumer consumer = package_;
    consumer.name = target.name;
    const bool leaks = addLeaks(target, consumer);
    for (const std::string& directory : leaks ? Strings() : target.absentDirectories) {
      if (installation_.staged(directory)) continue;
      if (!installation_.holds(directory) && !isWithin(directory, installation_.prefix) &&
          inTable("/usr/* /opt/*", directory)) {
        reportAbsent(consumer, directory);
        continue;
      }
      reportAbsentPath(consumer, directory,
                       cat("its include directory ", onDisk(directory).display(),
                           " does not exist, so CMake stops with an error"),
                       "install the headers to that directory, or remove it from target_include_directories");
    }
    if (addUnknownTargets(target, consumer) || leaks) return;

    consumer.flags = target.flags;
    llvm::append_range(consumer.flags, target.objects);
    llvm::append_range(consumer.flags, target.libraries);
    consumer.flags = relocated(consumer.flags, installation_, context_);
    for (StringRef item : target.properties.at("INTERFACE_LINK_LIBRARIES")) {
      if (item.consume_front("$<LINK_ONLY:")) item.consume_back(">");
      consumer.declared.push_back(item.starts_with("-") || isAbsolute(item) ? item.str() : cat("-l", item));
    }
    consumer.wholes = ownLibraries(target, driver);
    consumer.language = target.language;
    if (target.hasSources)
      consumer.doubt =
          "this CMake target adds source files to its users (INTERFACE_SOURCES), and those were not compiled";
    for (const std::string& language : target.properties.at("IMPORTED_LINK_INTERFACE_LANGUAGES")) {
      if (!inTable("C CXX ASM* RC", language))
        consumer.doubt =
            cat("the library has ", language, " code, and LinkProof only links C and C++ programs");
    }
    offer_.consumers.push_back(std::move(consumer));
  }

  const ScratchProject& project_;
  const Installation& installation_;
  const ConsumerContext& context_;
  const Consumer package_;
  std::string text_;  ///< of the package's CMake files
  Offer offer_;
};

}  // namespace

Consumer findPackageCall(const std::string& configFile, const Installation& installation) {
  return {Consumer::Kind::CMakeTarget, &installation, configFile,
          cat("find_package(", packageOfConfig(configFile), ")")};
}

Offer readCMakePackage(const ScratchProject& project, const std::string& configFile,
                       const Installation& installation, const Drivers* drivers,
                       const ConsumerContext& context) {
  return PackageReader(project, configFile, installation, context).read(drivers);
}

}  // namespace linkproof
