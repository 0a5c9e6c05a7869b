#include "consumers/blame.h"

#include "consumers/advice.h"
#include "explain/advice.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kMayBeHook = {
    kConsumerFails, Severity::Warning,
    "has an undefined symbol: a program that uses `{}` must define it, or will fail to link"};

bool isSameFile(const std::string& left, const std::string& right) {
  return disk().status(left).id == disk().status(right).id;
}

bool isWhole(const Consumer& consumer, const std::string& path) {
  return llvm::any_of(consumer.wholes, [&](const Place& place) { return isSameFile(place.path, path); });
}

bool declares(const Consumer& consumer, StringRef input) {
  return llvm::any_of(consumer.declared, [&](StringRef item) {
    return item == input || (item.consume_front("-l") ? cat("lib", item, ".a") == fileName(input)
                                                      : fileName(item) == fileName(input));
  });
}

/// Only a definition in some library speaks against a hook: the shape of a name does not, nor a source file,
/// which may be an example's. But no library leaves a flag to its user. One for the modules of an interpreter
/// leaves that API to it.
bool mayBeHook(const Diagnosis& diagnosis, Format format) {
  const auto isItsApi = [&](const HostKind& host) {
    return host.isMarkedBy(format, diagnosis.undefined->symbol);
  };
  if (llvm::any_of(hostKinds(), isItsApi)) return true;
  return !diagnosis.library && diagnosis.twin.empty() && diagnosis.found.empty() && !diagnosis.isFlag &&
         !inTable("archive-order hidden-visibility wrong-architecture *-mismatch", diagnosis.cause);
}

class Blamer {
 public:
  Blamer(const Attempted& failed, llvm::ArrayRef<Attempted> all, const ConsumerContext& context)
      : consumer_(failed.consumer), link_(failed.link), all_(all), context_(context) {}

  Findings run() && {
    const auto hasUndefined = [](const FailedSlice& slice) { return !slice.undefined.empty(); };
    if (link_.run.timedOut) {
      findings_.push_back(notTried(consumer_, "the linker did not finish in time",
                                   "set the environment variable LINKPROOF_TIMEOUT to more seconds"));
    } else if (!link_.notFound.empty() || !link_.notLoaded.empty()) {
      for (const std::string& name : link_.notFound) addNotFound(name);
      for (const std::string& name : link_.notLoaded) addAbsent(name);
    } else if (!consumer_.doubt.empty()) {
      findings_.push_back(
          notTried(consumer_, cat("a test program did not link, but real programs may: ", consumer_.doubt),
                   "link a program of your own with it to check"));
    } else if (llvm::any_of(link_.slices, hasUndefined)) {
      for (const FailedSlice& slice : link_.slices) addUndefined(slice);
    } else {
      Finding& finding = findings_.emplace_back(consumer_.about(kCannotBeLinked));
      finding.details = {{"cause", cat("the linker says: ", link_.run.complaint())}};
      finding.fix = "correct or remove the flag or library that the linker complains about";
    }
    return std::move(findings_);
  }

 private:
  void addAbsent(StringRef name) {
    if (std::optional<Finding> finding = dependencyNotInstalled(consumer_, name, context_.policy))
      findings_.push_back(std::move(*finding));
  }

  /// A library that is not found is a dependency that is not installed, unless something shows otherwise.
  void addNotFound(const std::string& name) {
    const Installation& installation = *consumer_.installation;
    const auto alsoDeclares = [&](const Attempted& other) {
      return other.consumer.installation == &installation && declares(other.consumer, name);
    };
    if (!declares(consumer_, name) && llvm::any_of(all_, alsoDeclares)) return;
    const StringRef library = StringRef(name).substr(2);
    const BuildTarget* target = context_.build != nullptr ? context_.build->named(library) : nullptr;
    const auto first =
        llvm::find_if(consumer_.declared, [](StringRef flag) { return flag.starts_with("-l"); });
    const auto leadsInside = [&](StringRef flag) {
      return flag.consume_front("-L") &&
             isWithin(installation.staged(flag).value_or(foldedPath(flag)), installation.prefix);
    };
    std::string cause;
    std::string fix;
    if (installation.partial || !declares(consumer_, name)) return addAbsent(name);
    if (isAbsolute(name)) {
      if (inTable("/usr/* /lib/* /lib64/* /opt/*", name)) return addAbsent(name);
      cause = "the package links this library by its absolute path, and there is no such file";
      fix =
          "in the library's project, link an imported target or a library name instead of a path on the "
          "build machine";
    } else if (target != nullptr && consumer_.kind == Consumer::Kind::CMakeTarget) {
      cause = cat(library,
                  " is a CMake target in the library's project, but the installed package does not define "
                  "it, so CMake passes ",
                  name, " to the linker");
      fix = cat("define the target ", library, " in ", fileName(consumer_.file),
                ": call find_dependency for its package, or add it to install(TARGETS ... EXPORT)");
    } else if (consumer_.kind == Consumer::Kind::PkgConfig && consumer_.wholes.empty() &&
               first != consumer_.declared.end() && *first == name &&
               llvm::any_of(consumer_.declared, leadsInside)) {
      cause = "Libs names this as the package's own library, but no library of that name is installed";
      fix = "install the library, or correct its name in the Libs line";
    } else {
      return addAbsent(name);
    }
    Finding& finding = findings_.emplace_back(consumer_.about(kCannotBeLinked));
    finding.library = name;
    finding.details = {{"needs", name}, {"cause", cause}};
    finding.fix = fix;
  }

  /// Whether another consumer answers for a symbol that one of its libraries leaves undefined.
  bool isReportedElsewhere(const LeftUndefined& undefined) const {
    return llvm::any_of(all_, [&](const Attempted& other) {
      return isWhole(other.consumer, undefined.users.front().path) &&
             llvm::any_of(other.link.slices, [&](const FailedSlice& slice) {
               return llvm::any_of(slice.undefined,
                                   [&](const LeftUndefined& own) { return own.symbol == undefined.symbol; });
             });
    });
  }

  /// Those that the consumer answers for.
  std::vector<const LeftUndefined*> ownAmong(const FailedSlice& slice) {
    std::vector<const LeftUndefined*> own;
    for (const LeftUndefined& undefined : slice.undefined) {
      if (context_.policy.allows(undefined.symbol) ||
          isFromHost(context_.system.preloaded, slice.link.format, undefined.symbol))
        continue;
      const auto isOwn = [&](const LeftUndefined::User& user) { return isWhole(consumer_, user.path); };
      const LeftUndefined::User& user = undefined.users.front();
      if (llvm::none_of(undefined.users, isOwn) && isReportedElsewhere(undefined)) continue;
      if (llvm::any_of(undefined.users, isOwn) || declares(consumer_, user.path)) {
        own.push_back(&undefined);
      } else {
        findings_.push_back(
            notTried(consumer_,
                     cat("its dependency ", onDisk(user.path).display(), " has undefined symbols of its own"),
                     "run `linkproof consumers` on the package of that dependency, and fix it first"));
      }
    }
    return own;
  }

  void addUndefined(const FailedSlice& slice) {
    std::vector<Diagnosis> diagnoses =
        diagnose(ownAmong(slice), slice.link, consumer_.wholes, targetBehind(consumer_, context_.build),
                 context_.build, context_.store());
    std::vector<UnlinkedLibrary> libraries;
    llvm::erase_if(diagnoses, [&](const Diagnosis& diagnosis) {
      if (!diagnosis.library || mayBeHook(diagnosis, slice.link.format)) return false;
      // It may be declared, with a name that leads to another library on this machine.
      const std::string flag = cat("-l", libraryNameOf(diagnosis.library->file));
      if (llvm::is_contained(consumer_.flags, flag)) {
        addAbsent(flag);
        return true;
      }
      if (llvm::none_of(libraries,
                        [&](const UnlinkedLibrary& other) { return other.file == diagnosis.library->file; }))
        libraries.push_back(*diagnosis.library);
      return false;
    });
    const std::string declaration = declarationAdvice(consumer_, libraries, slice.link, all_, context_.build);

    for (Diagnosis& diagnosis : diagnoses) {
      const bool isHook = mayBeHook(diagnosis, slice.link.format);
      const auto restate = [&](StringRef cause, std::string reason, std::string fix) {
        diagnosis = {diagnosis.undefined, diagnosis.name, diagnosis.isFlag, cause, "",
                     std::move(reason),   std::move(fix)};
      };
      if (isHook) {
        restate("",
                "no library that the package lists defines it; it may be a hook that the program is meant to "
                "define",
                kIfUsersDefineIt.str());
      } else if (diagnosis.library) {
        restate("library-not-linked",
                cat(diagnosis.library->description,
                    " defines it, but the package does not list that library as a dependency"),
                declaration);
      } else if (!diagnosis.twin.empty()) {
        restate("",
                cat(diagnosis.twin,
                    " defines it, so this build of the same library is probably missing a source file"),
                "build the static and the shared library from the same source files");
      }
      diagnosis.describe(findings_.emplace_back(consumer_.about(isHook ? kMayBeHook : kCannotBeLinked)));
    }
  }

  const Consumer& consumer_;
  const WholeLink& link_;
  llvm::ArrayRef<Attempted> all_;
  const ConsumerContext& context_;
  Findings findings_;
};

}  // namespace

Findings blame(const Attempted& failed, llvm::ArrayRef<Attempted> all, const ConsumerContext& context) {
  Findings findings = Blamer(failed, all, context).run();
  if (const BuildTarget* target = targetBehind(failed.consumer, context.build)) {
    for (Finding& finding : findings) finding.target = target->name;
  }
  return findings;
}

}  // namespace linkproof
