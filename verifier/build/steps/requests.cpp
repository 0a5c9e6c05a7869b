#include "build/steps/requests.h"

#include "run/session.h"
#include "target/hosts.h"

namespace linkproof {
namespace {

constexpr std::pair<StringRef, Strings Options::*> kListKeywords[] = {
    {"ARCHITECTURES", &Options::arches},
    {"RUNS_ON", &Options::runsOn},
    {"HOST", &Options::hosts},
    {"ALLOW_UNDEFINED", &Options::allowUndefined},
    {"LIBRARY_PATH", &Options::libraryPath},
    {"PROVIDED", &Options::provided},
    {"IGNORE", &Options::ignore}};
constexpr std::pair<StringRef, bool Options::*> kSwitchKeywords[] = {
    {"SELF_CONTAINED", &Options::selfContained},
    {"STRICT", &Options::strict},
    {"WARN_ONLY", &Options::warnOnly}};

/// Whether a word is a keyword but for its underscores, a lost or swapped letter, or an ending. A symbol may
/// be in capitals too, so nothing looser counts.
bool isSlipOf(std::string word, std::string keyword) {
  std::erase_if(word, [](char letter) { return letter == '_' || letter == '-'; });
  std::erase(keyword, '_');
  for (size_t at = 0; keyword.size() > 4 && at < keyword.size(); ++at) {
    std::string swapped = keyword;
    std::swap(swapped[at], swapped[std::min(at + 1, keyword.size() - 1)]);
    if (word == swapped || word == std::string(keyword).erase(at, 1)) return true;
  }
  return word.starts_with(keyword) && llvm::is_contained({"", "S", "D", "LY"}, word.substr(keyword.size()));
}

// A mistyped keyword would pass for one more value of the keyword before it.
Error refuseSlips(const PublicCall& call) {
  for (const auto& [key, word] : call.words) {
    if (!inTable("ALLOW_UNDEFINED LIBRARY_PATH PROVIDED", key)) continue;
    for (const StringRef keyword : llvm::concat<const StringRef>(llvm::make_first_range(kListKeywords),
                                                                 llvm::make_first_range(kSwitchKeywords))) {
      if (isSlipOf(word, keyword.str()))
        return failure("unknown argument '", word, "'. Did you mean ", keyword,
                       "? A symbol of that name can be written as ", StringRef(word).drop_back(), "[",
                       StringRef(word).take_back(), "]");
    }
  }
  return Error::success();
}

std::string fromCallersDirectory(const PublicCall& call, const std::string& path) {
  return isAbsolute(path) ? path : joinPath(call.valuesOf("directory").front(), path);
}

Error validateCall(const Requests& requests, const PublicCall& call, const Build& build) {
  if (Error error = refuseSlips(call)) return error;
  for (const std::string& host : call.valuesOf("HOST")) {
    if (build.named(host) == nullptr && hostKindNamed(host) == nullptr && !StringRef(host).contains('/') &&
        onDisk(fromCallersDirectory(call, host)).type() == EntryType::Absent)
      return failure("HOST '", host,
                     "' is not a CMake target, a file, or one of these kinds of host: ", hostKindNames());
  }
  return Session(optionsOf(requests, call, &build)).open();
}

void addWords(StringRef text, PublicCall& call) {
  for (const StringRef line : piecesOf(text, '\n')) {
    const auto [key, value] = line.rtrim('\r').split('\t');
    if (!value.empty()) call.words.emplace_back(key, value);
  }
}

}  // namespace

Strings PublicCall::valuesOf(StringRef keyword) const {
  Strings values;
  for (const auto& [key, value] : words) {
    if (key == keyword) values.push_back(value);
  }
  return values;
}

std::vector<StringRef> Requests::targets(StringRef list) const {
  const auto word = llvm::find_if(project.words, [&](const auto& other) { return other.first == list; });
  return word == project.words.end() ? std::vector<StringRef>() : piecesOf(word->second, ';');
}

std::string Requests::value(StringRef key) const {
  return llvm::join(project.valuesOf(key), "");
}

Expected<Requests> readRequests(const std::string& path, std::optional<std::string> config) {
  const std::optional<std::string> text = readText(onDisk(path));
  if (!text) return failure(path, ": cannot be read; run CMake again to write it");
  Requests requests{parentPath(absolutePath(path)).str(), std::move(config)};
  auto [header, calls] = StringRef(*text).split("\ncall\t");
  addWords(header, requests.project);
  for (const StringRef section : llvm::split(calls, "\ncall\t")) {
    PublicCall call{section.split('\n').first.rtrim().str()};
    addWords(section, call);
    if (!call.has("directory")) continue;
    for (const std::string& name : requests.config ? call.valuesOf("more") : Strings())
      addWords(withPlatformName(
                   readText(onDisk(cat(requests.directory, "/", name, "-", *requests.config))).value_or("")),
               call);
    if (call.caller == "verify_arch_and_symbols") {
      requests.named.push_back(std::move(call));
    } else if (call.caller == "linkproof_add_test") {
      requests.tests.push_back(std::move(call));
    } else {
      if (call.caller == "LINKPROOF_OPTIONS") requests.all = call;
      requests.propagation.caller = call.caller;
      llvm::append_range(requests.propagation.words, call.words);
    }
  }
  return requests;
}

Options optionsOf(const Requests& requests, const PublicCall& call, const Build* build) {
  Options options;
  for (const auto& [keyword, member] : kListKeywords) options.*member = call.valuesOf(keyword);
  for (const auto& [keyword, member] : kSwitchKeywords) options.*member = call.has(keyword);
  // Xcode's $(ARCHS_STANDARD) is no name.
  llvm::erase_if(options.arches, [](StringRef arch) { return arch.starts_with("$("); });
  for (std::string& directory : options.libraryPath) directory = fromCallersDirectory(call, directory);
  for (const std::string& host : std::exchange(options.hosts, {})) {
    const std::string path = fromCallersDirectory(call, host);
    if (const BuildTarget* target = build != nullptr ? build->named(host) : nullptr) {
      llvm::append_range(options.hosts, target->files);
    } else if (hostKindNamed(host) != nullptr) {
      options.hosts.push_back(host);
    } else if (build != nullptr || onDisk(path).type() != EntryType::Absent) {
      options.hosts.push_back(path);
    }
  }
  for (const std::string& path : call.valuesOf("PATHS"))
    options.paths.push_back(fromCallersDirectory(call, path));
  options.command = Command::Check;
  options.quiet = true;
  options.warnOnly = options.warnOnly || requests.value("mode") == "warn";
  options.format = requests.value("format");
  options.settingsDirectory = requests.value("source-dir");
  options.build = requests.directory;
  options.config = requests.config;
  return options;
}

Error validate(const Requests& requests, const Build& build) {
  const llvm::ArrayRef<PublicCall> all =
      requests.all ? llvm::ArrayRef(*requests.all) : llvm::ArrayRef<PublicCall>();
  for (const llvm::ArrayRef<PublicCall> calls :
       {all, llvm::ArrayRef(requests.named), llvm::ArrayRef(requests.tests),
        llvm::ArrayRef(requests.propagation)}) {
    for (const PublicCall& call : calls) {
      if (Error error = validateCall(requests, call, build))
        return inFile(cat(call.caller, ", in ", llvm::join(call.valuesOf("file"), " or ")), std::move(error));
    }
  }
  return Error::success();
}

}  // namespace linkproof
