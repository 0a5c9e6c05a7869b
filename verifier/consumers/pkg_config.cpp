#include "consumers/pkg_config.h"

#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>

#include "consumers/leaks.h"

namespace linkproof {
namespace {

/// Parts of the C library and the compiler, which no package in /usr owns.
constexpr StringRef kRuntimeFlags =
    "-lc -lm -ldl -lrt -lpthread -lutil -lresolv -lanl -lstdc++ -lc++ -lc++abi -lgcc -lgcc_s -lgcc_eh "
    "-latomic "
    "-lgomp -lgfortran -lquadmath";

bool namesLibrary(StringRef flag) {
  return flag.starts_with("-l") ? !inTable(kRuntimeFlags, flag)
                                : !flag.starts_with("-") && inTable("*.a *.so *.dylib *.lib", flag);
}

Strings without(Strings flags, const Strings& others) {
  llvm::erase_if(flags, [&](const std::string& flag) { return llvm::is_contained(others, flag); });
  return flags;
}

Strings pathsIn(const Strings& flags) {
  Strings paths;
  for (const std::string& flag : flags) {
    if (!pathInFlag(flag).empty()) addOnce(paths, pathInFlag(flag));
  }
  return paths;
}

/// A `.pc` file that requires nothing, so that pkg-config shows which flags are the file's own.
std::string withoutRequires(const std::string& file) {
  std::string directory;
  for (const char letter : parentPath(file)) {
    if (StringRef(" \t\"'\\#").contains(letter)) directory += '\\';
    directory += letter;
  }
  const std::string original = readBytes(onDisk(file)).value_or("");
  std::string text;
  bool isDropped = false;
  bool continues = false;
  for (const StringRef line : llvm::split(original, '\n')) {
    if (!continues)
      isDropped = line.ltrim().starts_with_insensitive("Requires") && line.split('=').first.contains(':');
    continues = line.rtrim().ends_with("\\");
    if (!isDropped) text += cat(llvm::join(llvm::split(line, "${pcfiledir}"), directory), "\n");
  }
  return text;
}

class PcReader {
 public:
  PcReader(const std::string& program, const std::string& file, const Installation& installation,
           const Driver& driver, const ConsumerContext& context)
      : program_(program),
        module_(fileName(file).drop_back(3)),
        installation_(installation),
        driver_(driver),
        context_(context),
        base_{Consumer::Kind::PkgConfig, &installation, file, cat("pkg-config ", module_)} {}

  Expected<Offer> read() && {
    Expected<std::string> alone = context_.workspace.write("-alone.pc", withoutRequires(base_.file));
    if (!alone) return alone.takeError();
    const StringRef aloneModule = fileName(*alone).drop_back(3);
    const Strings ownCflags = ask({"--cflags"}, aloneModule);
    const Strings ownLibs = ask({"--libs"}, aloneModule);
    const Strings ownStaticLibs = ask({"--static", "--libs"}, aloneModule);
    // Then its complaint names the user's file.
    if (std::exchange(failed_, std::nullopt)) ask({"--libs"}, module_);
    report(leaksAmong(pathsIn(ownCflags), "Cflags", base_, context_));
    report(leaksAmong(pathsIn(ownLibs), "Libs", base_, context_));
    report(leaksAmong(pathsIn(without(ownStaticLibs, ownLibs)), "Libs.private", base_, context_));
    if (offer_.findings.empty()) addConsumers(ownLibs, ownStaticLibs);
    if (!problem_.empty()) return failure(problem_);
    if (failed_) explainFailure();
    return std::move(offer_);
  }

 private:
  void report(Findings findings) { llvm::move(findings, std::back_inserter(offer_.findings)); }

  /// After one question has failed, no other is asked.
  Strings ask(const Strings& options, StringRef module) {
    if (failed_ || !problem_.empty()) return {};
    Strings command = {program_, "--print-errors"};
    llvm::append_range(command, options);
    llvm::append_range(command, Strings{"--", module.str()});
    Expected<ToolRun> run = context_.workspace.run(command, Patience::Short);
    if (!run) {
      problem_ = llvm::toString(run.takeError());
      return {};
    }
    if (!run->ok()) failed_ = *run;
    return splitWords(run->output);
  }

  // pkg-config and pkgconf word these alike.
  void explainFailure() {
    if (failed_->timedOut) {
      offer_.findings.push_back(notTried(
          base_, "pkg-config did not finish in time; pkgconf 1.x is very slow when there are many Requires",
          "use pkgconf 2 or later, or set the environment variable LINKPROOF_TIMEOUT to more seconds"));
      return;
    }
    llvm::SmallVector<StringRef> parts;
    const bool isAbsent =
        llvm::Regex("Package '([^']+)', required by '[^']*', not found").match(failed_->errors, &parts);
    const bool isOtherVersion =
        !isAbsent &&
        llvm::Regex("(dependency requirement|' requires) '([^' ]+) ").match(failed_->errors, &parts);
    const auto isSibling = [&](StringRef file) { return fileName(file).drop_back(3) == parts.back(); };
    if ((isAbsent || isOtherVersion) && llvm::none_of(installation_.pcFiles, isSibling)) {
      if (std::optional<Finding> finding = dependencyNotInstalled(base_, parts.back(), context_.policy))
        offer_.findings.push_back(std::move(*finding));
      return;
    }
    Finding& finding = offer_.findings.emplace_back(base_.about(kCannotBeFound));
    finding.details = {{"cause", cat("pkg-config says: ", failed_->complaint())}};
    finding.fix = isOtherVersion ? cat("change Requires to accept the version of ", parts.back(),
                                       " that is installed with this package")
                  : isAbsent
                      ? cat("add the required fields Name, Description and Version to ", parts.back(), ".pc")
                      : "correct the file; it must have at least the fields Name, Description and Version";
  }

  /// With the directories that the linker searches by itself, where the installation is meant for one.
  Strings usable(const Strings& flags) const {
    Strings result = relocated(flags, installation_, context_);
    Strings usual = driver_.emptyLink.line.libraryDirectories;
    if (driver_.emptyLink.format != Format::Pe)
      llvm::append_range(usual, Strings{"/usr/local/lib", "/usr/lib"});
    for (const std::string& directory : usual) {
      if (const std::optional<std::string> staged = installation_.staged(directory))
        addOnce(result, cat("-L", *staged));
    }
    return result;
  }

  /// The installation's own files that one flag gives to a link with `flags`.
  std::vector<Place> ownFiles(const std::string& flag, Strings flags, bool staticOnly) const {
    llvm::erase_if(flags, [](StringRef other) { return !other.starts_with("-L"); });
    llvm::append_range(flags, relocated({flag}, installation_, context_));
    const Link link = driver_.inputsOf(flags, context_.store(), staticOnly);
    std::vector<Place> places;
    for (const LinkInput& input : llvm::concat<const LinkInput>(link.inputs, link.passedOver)) {
      if (installation_.holds(input.place.path) && (!staticOnly || input.file->binary.archive))
        places.push_back(input.place);
    }
    return places;
  }

  /// Then it is another package of a shared prefix, and answers for itself.
  bool hasOwnPcFile(StringRef flag) const {
    return flag.consume_front("-l") &&
           llvm::any_of(Strings{flag.str(), cat("lib", flag)}, [&](StringRef name) {
             return name != module_ &&
                    (onDisk(base_.file).parent() / cat(name, ".pc")).type() == EntryType::File;
           });
  }

  /// The first library of `Libs` is the package's own. Another copy of it elsewhere would hide the fault.
  bool missesOwnLibrary(const std::string& flag, const Strings& flags) {
    if (!ownFiles(flag, flags, false).empty() || installation_.partial) return false;
    Strings everywhere;
    for (const std::string& directory : installation_.libraryDirectories())
      everywhere.push_back(cat("-L", directory));
    const std::vector<Place> present = ownFiles(flag, everywhere, false);
    if (present.empty()) return false;
    const std::string directory = present.front().parent().path;
    const std::optional<std::string> relative = pathBetween(parentPath(base_.file), directory);
    Finding& finding = offer_.findings.emplace_back(base_.about(kCannotBeLinked));
    finding.library = flag;
    finding.details = {{"needs", flag},
                       {"found", present.front().display()},
                       {"cause", "no -L in Libs points to the directory where the library is installed"}};
    finding.fix = cat("put -L", relative ? cat("${pcfiledir}", *relative) : directory, " before ", flag,
                      " in Libs, or correct the variables prefix and libdir");
    return true;
  }

  // Its own libraries are taken as archives. Those of other packages answer for themselves.
  void addStaticConsumer(const Strings& declared, std::vector<Place> archives) {
    Consumer consumer = base_;
    consumer.name = cat("pkg-config --static --libs ", module_);
    consumer.flags = usable(ask({"--static", "--libs"}, module_));
    consumer.declared = declared;
    consumer.wholes = std::move(archives);
    consumer.isStatic = true;
    consumer.allArchives = consumer.flags;
    for (const auto& [flag, archived] : llvm::zip(consumer.flags, consumer.allArchives)) {
      const std::vector<Place> files =
          namesLibrary(flag) ? ownFiles(flag, consumer.flags, true) : std::vector<Place>();
      if (files.size() != 1) continue;
      archived = files.front().path;
      if (llvm::is_contained(consumer.wholes, files.front())) flag = archived;
    }
    if (consumer.allArchives == consumer.flags) consumer.allArchives.clear();
    if (!failed_) offer_.consumers.push_back(std::move(consumer));
  }

  void addConsumers(const Strings& ownLibs, const Strings& ownStaticLibs) {
    // A file may leave its -L to one that it requires.
    const Strings flags = usable(ask({"--libs"}, module_));
    const auto first = llvm::find_if(ownLibs, namesLibrary);
    if (failed_ || (first != ownLibs.end() && missesOwnLibrary(*first, flags))) return;
    Consumer shared = base_;
    std::vector<Place> archives;
    for (const std::string& flag : llvm::make_filter_range(ownLibs, namesLibrary)) {
      if (flag != *first && hasOwnPcFile(flag)) continue;
      for (const Place& place : ownFiles(flag, flags, true)) addOnce(archives, place);
      for (const Place& place : ownFiles(flag, flags, false)) {
        if (!llvm::is_contained(archives, place) &&
            !context_.store().open(place).binary.holds(ImageKind::Object))
          addOnce(shared.wholes, place);
      }
    }
    // A library that is only an archive is meant to be used with --static.
    if (!shared.wholes.empty() || archives.empty()) {
      shared.name = cat("pkg-config --libs ", module_);
      shared.flags = flags;
      shared.declared = ownLibs;
      offer_.consumers.push_back(std::move(shared));
    }
    if (!archives.empty()) addStaticConsumer(ownStaticLibs, std::move(archives));
  }

  const std::string& program_;
  const std::string module_;
  const Installation& installation_;
  const Driver& driver_;
  const ConsumerContext& context_;
  const Consumer base_;
  Offer offer_;
  std::optional<ToolRun> failed_;
  std::string problem_;
};

}  // namespace

std::optional<std::string> findPkgConfig(const std::string& preferred) {
  const std::string given = environmentValue("PKG_CONFIG");
  return findTool(given.empty() ? Strings{preferred, "pkg-config", "pkgconf"} : Strings{preferred, given});
}

void pointPkgConfigAt(const Installation& installation, const ConsumerContext& context) {
  static const std::string inherited = environmentValue("PKG_CONFIG_PATH");
  Strings directories;
  for (const std::string& file : installation.pcFiles) addOnce(directories, parentPath(file));
  for (const std::string& directory : installation.libraryDirectories())
    addOnce(directories, joinPath(directory, "pkgconfig"));
  addOnce(directories, joinPath(installation.prefix, "share/pkgconfig"));
  if (!inherited.empty()) directories.push_back(inherited);
  for (const std::string& prefix : context.prefixPath) {
    for (const StringRef below : {"lib/pkgconfig", "lib64/pkgconfig", "share/pkgconfig"})
      addOnce(directories, joinPath(prefix, below));
  }
  directories.push_back(context.workspace.directory());
  setEnvironment("PKG_CONFIG_PATH", llvm::join(directories, StringRef(&llvm::sys::EnvPathSeparator, 1)));
  // A staged copy of /usr/lib is not among the linker's own directories.
  setEnvironment("PKG_CONFIG_ALLOW_SYSTEM_LIBS", "1");
  setEnvironment("PKG_CONFIG_DISABLE_UNINSTALLED", "1");
}

Expected<Offer> readPcFile(const std::string& program, const std::string& file,
                           const Installation& installation, const Drivers& drivers,
                           const ConsumerContext& context) {
  return PcReader(program, file, installation, drivers.of(Language::C), context).read();
}

}  // namespace linkproof
