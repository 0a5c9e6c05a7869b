#include "consumers/library_check.h"

#include "consumers/diagnosis.h"
#include "link/execute.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kLeavesUndefined = {kSymbolUnresolved, Severity::Error,
                                    "uses a symbol that neither it nor the libraries that it links define"};
constexpr Fault kSymbolsNotChecked = {kSymbolUnresolved, Severity::Unverified,
                                      "could not be checked for undefined symbols"};

constexpr StringRef kOutputWord = "<output>";

std::string fromAnywhere(StringRef word) {
  for (const StringRef option : {"-L", "-F", "-T", ""}) {
    const StringRef path = word.substr(option.size());
    if (word.starts_with(option) && !path.empty() && !path.starts_with("-") &&
        onDisk(path).type() != EntryType::Absent)
      return cat(option, absolutePath(path));
  }
  return word.str();
}

bool isObjectOf(StringRef target, StringRef path) {
  return inTable("*.o *.obj", path) &&
         fromNativePath(path).find(cat("/", target, ".dir/")) != std::string::npos;
}

class LibraryChecker {
 public:
  LibraryChecker(const BuildTarget& library, const Build& build, const Deployment& system,
                 const Policy& policy)
      : library_(library), build_(build), system_(system), policy_(policy) {}

  Findings run(StringRef config) && {
    request_ = userLinkOf(library_, build_, config, system_.store());
    if (request_.command.empty())
      return notChecked(
          "this check needs a Ninja or Makefile generator, and the library's languages must be enabled in "
          "the top-level CMakeLists.txt");
    Expected<std::unique_ptr<Workspace>> workspace = Workspace::create();
    if (!workspace) return notChecked(llvm::toString(workspace.takeError()));
    const std::string output = (*workspace)->newPath(".exe");
    for (std::string& word : request_.command) word = llvm::join(llvm::split(word, kOutputWord), output);

    Expected<WholeLink> link = linkWhole(request_, **workspace, system_);
    if (!link) return notChecked(llvm::toString(link.takeError()));
    if (!link->unreadable.empty())
      return notChecked(
          cat(link->unreadable.front(), " was compiled with -flto, so it has no machine code to check"),
          "compile it with -ffat-lto-objects");
    if (link->run.timedOut)
      return notChecked("the linker did not finish in time",
                        "set the environment variable LINKPROOF_TIMEOUT to more seconds");
    // A link may fail for what is no fault of this library, as it does where there is no start-up code.
    for (const FailedSlice& slice : link->slices) addUndefined(slice, link->notFound);
    return std::move(findings_);
  }

 private:
  Finding about(const Fault& fault, StringRef arch) const {
    const bool hasFile = !library_.files.empty();
    Finding finding(fault, hasFile ? onDisk(library_.files.front()).display() : library_.name, arch);
    finding.diskPath = hasFile ? library_.files.front() : "";
    finding.target = library_.name;
    return finding;
  }

  Findings notChecked(std::string cause, std::string fix = "") {
    Finding& finding = findings_.emplace_back(about(kSymbolsNotChecked, ""));
    finding.details = {{"cause", std::move(cause)}};
    finding.fix = std::move(fix);
    return std::move(findings_);
  }

  void addUndefined(const FailedSlice& slice, const Strings& notFound) {
    const Link& link = slice.link;
    const auto isOwn = [&](const LeftUndefined::User& user) {
      return llvm::any_of(request_.wholes, [&](const Place& place) {
        return disk().status(place.path).id == disk().status(user.path).id;
      });
    };
    std::vector<const LeftUndefined*> own;
    for (const LeftUndefined& undefined : slice.undefined) {
      if (llvm::any_of(undefined.users, isOwn) && !policy_.allows(undefined.symbol) &&
          !isFromHost(system_.preloaded, link.format, undefined.symbol))
        own.push_back(&undefined);
    }
    if (own.empty()) return;
    if (!notFound.empty()) {
      findings_.emplace_back(about(kSymbolsNotChecked, "")).details = {
          {"cause", cat("it links ", abridged(notFound), ", which the linker cannot find")}};
      return;
    }
    for (Diagnosis& diagnosis : diagnose(own, link, request_.wholes, &library_, &build_, system_.store())) {
      if (diagnosis.fix.empty()) diagnosis.fix = kIfUsersDefineIt;
      diagnosis.describe(findings_.emplace_back(about(kLeavesUndefined, link.arches.front())));
    }
  }

  const BuildTarget& library_;
  const Build& build_;
  const Deployment& system_;
  const Policy& policy_;
  WholeLinkRequest request_;
  Findings findings_;
};

}  // namespace

Error recordUserLink(const Strings& command) {
  Expected<LinkLine> line = parseLinkLine(command, readResponseFile);
  if (!line) return line.takeError();
  const size_t driver = findDriver(command).value_or(0);
  Strings words;
  // The build tool deletes its response files afterwards.
  for (const StringRef word : llvm::drop_begin(command, driver + 1)) {
    const std::optional<std::string> text =
        word.starts_with("@") ? readResponseFile(word.substr(1).str()) : std::nullopt;
    llvm::append_range(words, text ? shellWords(*text) : Strings{word.str()});
  }
  std::string text = cat(command[driver], "\n");
  for (size_t index = 0; index < words.size(); ++index) {
    const StringRef word = words[index];
    // These name more files for the link to write.
    if (word == "-Xlinker" && index + 1 < words.size() && words[index + 1].starts_with("--dependency-file")) {
      ++index;
    } else if (!inTable("-wl,--dependency-file* -wl,--out-implib* -wl,-map* /implib:* /pdb:*",
                        word.lower())) {
      const bool isOutput = word == line->output || word.starts_with_insensitive("/out:");
      text +=
          cat(isOutput ? cat(word == line->output ? "" : "/out:", kOutputWord) : fromAnywhere(word), "\n");
    }
  }
  return writeStepFile(absolutePath(line->output), text);
}

WholeLinkRequest userLinkOf(const BuildTarget& library, const Build& build, StringRef config,
                            const Store& store) {
  const std::string text =
      readText(onDisk(cat(build.factsDirectory, "/", config, "/", library.name, ".user"))).value_or("");
  WholeLinkRequest request;
  for (const StringRef word : piecesOf(text, '\n')) {
    request.command.push_back(word.str());
    if (request.mainObject.empty() && isObjectOf(cat("linkproof_user_of_", library.name), word))
      request.mainObject = word;
    if (library.type == TargetType::ObjectLibrary && isObjectOf(library.name, word))
      request.wholes.push_back(onDisk(word));
  }
  for (const std::string& file : library.files) request.wholes.push_back(onDisk(file));
  request.shape = findInputs(
      llvm::expectedToOptional(parseLinkLine(request.command, readNoFile)).value_or(LinkLine()), {}, store);
  request.shape.notFound.clear();
  return request;
}

Findings checkLibrarySymbols(const BuildTarget& library, const Build& build, StringRef config,
                             const Deployment& system, const Policy& policy) {
  return LibraryChecker(library, build, system, policy).run(config);
}

}  // namespace linkproof
