#include "consumers/consumer.h"

#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kNotTried = {kConsumerFails, Severity::Unverified, "could not be tried with {}"};

}  // namespace

const Fault kCannotBeLinked = {kConsumerFails, Severity::Error, "does not link for a program that uses {}"};
const Fault kCannotBeFound = {kConsumerFails, Severity::Error, "fails for a project that uses {}"};

Finding Consumer::about(const Fault& fault) const {
  Finding finding(fault, onDisk(file).display(), "", {name});
  finding.diskPath = file;
  finding.aspect = name;
  return finding;
}

StringRef pathInFlag(StringRef flag) {
  for (const StringRef option : {"-L", "-I", "-F", "-isystem", "-Wl,-rpath,", "-Wl,-rpath=", "-Wl,-R",
                                 "-Wl,-rpath-link,", "-Wl,-force_load,", "-LIBPATH:", "/LIBPATH:"}) {
    if (flag.starts_with(option) && isAbsolute(flag.substr(option.size()))) return flag.substr(option.size());
  }
  return isAbsolute(flag) ? flag : "";
}

Strings relocated(const Strings& flags, const Installation& installation, const ConsumerContext& context) {
  Strings result;
  for (const StringRef flag : flags) {
    const StringRef path = pathInFlag(flag);
    const StringRef option = flag.drop_back(path.size());
    const std::optional<std::string> staged = installation.staged(path);
    if (staged) result.push_back(cat(option, *staged));
    // Other packages have libraries in the directory that a staged one is meant for.
    if (staged && option != "-L") continue;
    const std::string inSysroot = joinPath(context.sysroot, path);
    const bool isInSysroot = !path.empty() && !context.sysroot.empty() && !installation.holds(path.str()) &&
                             onDisk(inSysroot).type() != EntryType::Absent;
    result.push_back(isInSysroot ? cat(option, inSysroot) : flag.str());
  }
  return result;
}

std::optional<Finding> dependencyNotInstalled(const Consumer& consumer, StringRef name,
                                              const Policy& policy) {
  StringRef library = name;
  const bool isOption = library.consume_front("-l");
  if (policy.provides(library) || (isOption && policy.provides(cat("lib", library, ".so"))))
    return std::nullopt;
  Finding finding = notTried(consumer, "it is declared as a dependency, and was not found on this machine",
                             "install the development files of that dependency, and check again");
  finding.library = name;
  finding.details.insert(finding.details.begin(), {"needs", name.str()});
  finding.group = cat(consumer.file, finding.fix);
  return finding;
}

Finding notTried(const Consumer& consumer, std::string reason, std::string fix) {
  Finding finding = consumer.about(kNotTried);
  finding.group = reason;
  finding.details = {{"cause", std::move(reason)}};
  finding.fix = std::move(fix);
  return finding;
}

const Rule kConsumerFails = {
    .name = "consumer-fails",
    .severity = "error; warning for a symbol that may be a hook for the library's user",
    .meaning =
        "An installed CMake package or `.pc` file cannot be found, does not link with only what it declares, "
        "or leads into the source or build tree.",
    .example = "A static library calls zlib, and its exported target does not link it.",
    .fix =
        "Declare the dependency in the library's own project: with `target_link_libraries` and "
        "`find_dependency`, or in `Libs.private`."};

}  // namespace linkproof
