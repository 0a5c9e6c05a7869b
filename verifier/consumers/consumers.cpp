#include "consumers/consumers.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>

#include "base/parallel.h"
#include "consumers/blame.h"
#include "consumers/cmake_package.h"
#include "consumers/mirror.h"
#include "consumers/pkg_config.h"
#include "image/demangle.h"
#include "rules/phrases.h"

namespace linkproof {
namespace {

/// Calls `work` for each index on all threads, and returns the error of the first that has one.
Error forEachOrError(size_t count, llvm::function_ref<Error(size_t)> work) {
  Strings problems(count);
  forEachIndex(count, 2, [&](size_t index) {
    if (Error error = work(index)) problems[index] = llvm::toString(std::move(error));
  });
  const auto problem = llvm::find_if(problems, [](StringRef text) { return !text.empty(); });
  return problem == problems.end() ? Error::success() : failure(*problem);
}

/// A library that is written in C++ and shows only C names has users in C, so it must declare that runtime.
/// It need not do so for the archives that it links.
bool needsCxxUser(const Consumer& consumer, const Link& link) {
  return llvm::any_of(link.inputs, [&](const LinkInput& input) {
    bool hasCxx = false;
    bool showsCxx = false;
    bool showsC = false;
    forEachDefinition(*input.file, [&](const Image&, const Symbol& symbol) {
      const bool isCxx = isMangled(symbol.name);
      hasCxx = hasCxx || isCxx;
      if (!symbol.hidden && !symbol.weak) (isCxx ? showsCxx : showsC) = true;
    });
    return hasCxx && (showsCxx || !showsC || !llvm::is_contained(consumer.wholes, input.place));
  });
}

size_t countUndefined(const WholeLink& link) {
  return link.slices.empty() || link.slices.front().undefined.empty() ? SIZE_MAX
                                                                      : link.slices.front().undefined.size();
}

class ConsumerRun {
 public:
  ConsumerRun(const Installation& installation, ConsumerTools tools, const ConsumerContext& context)
      : installation_(installation),
        tools_(std::move(tools)),
        context_(context),
        searched_(prefixToSearch(installation, context.workspace)) {}

  Error run() {
    pointPkgConfigAt(installation_, context_);
    if (Error error = findPackages()) return error;
    if (Error error = readPcFiles()) return error;
    dropRepeats();
    if (Error error = linkAll()) return error;
    for (const Attempted& attempt : attempts_) {
      if (!attempt.link.run.ok() && attempt.link.unreadable.empty())
        add({{}, blame(attempt, attempts_, context_)});
      for (const std::string& file : attempt.link.unreadable) {
        findings.push_back(notTried(
            attempt.consumer, cat(file, " was compiled with -flto, so it has no machine code to check"),
            "compile it with -ffat-lto-objects, which also lets other compilers link it"));
      }
    }
    return Error::success();
  }

  Findings findings;
  Strings libraries;

 private:
  void add(Offer offer) {
    llvm::move(offer.findings, std::back_inserter(findings));
    for (Consumer& consumer : offer.consumers) {
      for (const Place& place : consumer.wholes) libraries.push_back(place.path);
      attempts_.push_back({std::move(consumer)});
    }
  }

  Error findCMake() {
    CMakeSetup& cmake = tools_.cmake;
    if (!cmake.program.empty()) return Error::success();
    cmake.program = findTool({"cmake"}).value_or("");
    if (cmake.program.empty())
      return failure(
          "cmake was not found, and is needed to check a CMake package; install it, or add it to PATH");
    if (environmentValue("CMAKE_GENERATOR").empty() && findTool({"ninja"}))
      cmake.arguments.emplace_back("-GNinja");
    if (!context_.sysroot.empty()) cmake.arguments.push_back(cat("-DCMAKE_SYSROOT=", context_.sysroot));
    return Error::success();
  }

  Expected<ScratchProject> configure(const std::string& configFile) const {
    Expected<ScratchProject> project =
        configureScratchProject(tools_.cmake, configFile, installation_, searched_, context_);
    if (project && !project->hasCompilers) {
      return failure("CMake cannot configure an empty C and C++ project (",
                     project->run.timedOut ? "it did not finish in time" : project->run.complaint(),
                     "); check CC, CXX and CMAKE_TOOLCHAIN_FILE");
    }
    return project;
  }

  /// The first project that CMake generates shows the toolchain too.
  Error findPackages() {
    const Strings& files = installation_.configFiles;
    const bool hasToolchain =
        !tools_.cmake.program.empty() || !environmentValue("CMAKE_TOOLCHAIN_FILE").empty();
    if (Error error = files.empty() && !hasToolchain ? Error::success() : findCMake()) return error;
    std::vector<ScratchProject> projects(files.size());
    if (Error error = forEachOrError(
            files.size(), [&](size_t index) { return configure(files[index]).moveInto(projects[index]); }))
      return error;
    const auto isGenerated = [](const ScratchProject& project) { return !project.commands.empty(); };
    if (hasToolchain && !installation_.pcFiles.empty() && llvm::none_of(projects, isGenerated)) {
      if (Error error = configure("").moveInto(projects.emplace_back())) return error;
    }
    const auto generated = llvm::find_if(projects, isGenerated);
    if (generated != projects.end() || !installation_.pcFiles.empty()) {
      drivers_.emplace(
          generated != projects.end() ? generated->commands : commandsFromEnvironment(context_.sysroot),
          context_.workspace, context_.store());
      if (const std::string& problem = drivers_->of(Language::C).problem; !problem.empty())
        return failure(problem);
    }
    for (const auto& [file, project] : llvm::zip(files, projects))
      add(readCMakePackage(project, file, installation_, drivers_ ? &*drivers_ : nullptr, context_));
    return Error::success();
  }

  Error readPcFiles() {
    const Strings& files = installation_.pcFiles;
    const std::optional<std::string> program = findPkgConfig(tools_.pkgConfig);
    if (!program && !files.empty() && !tools_.areOptional)
      return failure(
          "pkg-config was not found; install it, or set the environment variable PKG_CONFIG to its path");
    std::vector<Offer> offers(files.size());
    if (Error error = forEachOrError(files.size(), [&](size_t index) -> Error {
          if (program)
            return readPcFile(*program, files[index], installation_, *drivers_, context_)
                .moveInto(offers[index]);
          offers[index].findings = {
              notTried({Consumer::Kind::PkgConfig, &installation_, files[index], "pkg-config"},
                       "pkg-config is not installed", "install pkg-config or pkgconf")};
          return Error::success();
        }))
      return error;
    for (Offer& offer : offers) add(std::move(offer));
    return Error::success();
  }

  /// A header-only library needs no link of its own if another link has all of its flags.
  void dropRepeats() {
    llvm::StringSet<> tried;
    for (const auto& [consumer, link] : attempts_) {
      if (!consumer.wholes.empty()) tried.insert(consumer.flags.begin(), consumer.flags.end());
    }
    llvm::erase_if(attempts_, [&](const Attempted& attempt) {
      const Consumer& consumer = attempt.consumer;
      const bool isRepeat =
          llvm::all_of(consumer.flags, [&](StringRef flag) { return tried.contains(flag); });
      tried.insert(consumer.flags.begin(), consumer.flags.end());
      return consumer.wholes.empty() && isRepeat;
    });
  }

  /// The reason, if the compiler builds for another system than the library is for.
  std::optional<std::string> misfitOf(const Consumer& consumer, const Link& shape) const {
    for (const Place& place : consumer.wholes) {
      const Binary& binary = context_.store().open(place).binary;
      const auto isThere = [&](const std::string& arch) { return binary.slice(arch) != nullptr; };
      if (binary.arches().empty() || binary.images.empty() ||
          (binary.images.front().format == shape.format && llvm::all_of(shape.arches, isThere)))
        continue;
      return cat("the library is ", formatName(binary.images.front().format), " for ",
                 archList(binary.arches()), ", but the compiler builds ", formatName(shape.format), " for ",
                 archList(shape.arches));
    }
    return std::nullopt;
  }

  Expected<WholeLink> linkWith(const Consumer& consumer, const Strings& given) const {
    const bool isCxx = consumer.language == Language::Cxx ||
                       needsCxxUser(consumer, drivers_->of(Language::C).inputsOf(given, context_.store()));
    const Driver& driver = drivers_->of(isCxx ? Language::Cxx : Language::C);
    if (!driver.problem.empty()) return failure(driver.problem);
    Strings flags = {driver.object};
    llvm::append_range(flags, given);
    Strings directories = installation_.libraryDirectories();
    for (const std::string& directory : context_.libraryPath) {
      flags.push_back(cat(driver.emptyLink.line.microsoft ? "/libpath:" : "-L", directory));
      directories.push_back(directory);
    }
    for (const std::string& prefix : context_.prefixPath) directories.push_back(joinPath(prefix, "lib"));
    const std::string output = context_.workspace.newPath(".exe");
    const WholeLinkRequest request{driver.linkCommand(flags, output), driver.object, driver.emptyLink,
                                   consumer.wholes, directories};
    Expected<WholeLink> link = linkWhole(request, context_.workspace, context_.system);
    std::ignore = llvm::sys::fs::remove(output);
    return link;
  }

  Error linkOne(Attempted& attempt) const {
    const Consumer& consumer = attempt.consumer;
    if (Error error = linkWith(consumer, consumer.flags).moveInto(attempt.link)) return error;
    if (attempt.link.run.ok() || consumer.allArchives.empty()) return Error::success();
    // An archive may use what the archive of its sibling has, and the shared build of that hides.
    Expected<WholeLink> other = linkWith(consumer, consumer.allArchives);
    if (!other) return other.takeError();
    if (other->run.ok() || countUndefined(*other) < countUndefined(attempt.link))
      attempt.link = std::move(*other);
    return Error::success();
  }

  Error linkAll() {
    llvm::erase_if(attempts_, [&](const Attempted& attempt) {
      const std::optional<std::string> misfit =
          misfitOf(attempt.consumer, drivers_->of(Language::C).emptyLink);
      if (misfit) {
        findings.push_back(notTried(attempt.consumer, *misfit,
                                    "set the environment variables CC and CXX, or CMAKE_TOOLCHAIN_FILE, to a "
                                    "compiler for the target system"));
      }
      return misfit.has_value();
    });
    return forEachOrError(attempts_.size(), [&](size_t index) { return linkOne(attempts_[index]); });
  }

  const Installation& installation_;
  ConsumerTools tools_;
  const ConsumerContext& context_;
  const std::string searched_;
  std::optional<Drivers> drivers_;
  std::vector<Attempted> attempts_;
};

}  // namespace

Expected<Tried> tryConsumers(const Installation& installation, ConsumerTools tools,
                             const ConsumerContext& context) {
  const bool areOptional = tools.areOptional;
  ConsumerRun run(installation, std::move(tools), context);
  Error error = run.run();
  if (!error) return Tried{std::move(run.findings), std::move(run.libraries)};
  const std::string& file =
      installation.configFiles.empty() ? installation.pcFiles[0] : installation.configFiles[0];
  if (!areOptional || Workspace::wasInterrupted()) return inFile(onDisk(file).display(), std::move(error));
  run.findings.push_back(notTried(
      {Consumer::Kind::CMakeTarget, &installation, file, "this toolchain"}, llvm::toString(std::move(error)),
      "run `linkproof consumers` on the install prefix, on a machine that can link for the target system"));
  return Tried{std::move(run.findings), std::move(run.libraries)};
}

}  // namespace linkproof
