#include "consumers/consumer.h"

#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kNotTried = {kConsumerFails, Severity::Unverified, "could not be checked with `{}`"};

}  // namespace

const Fault kCannotBeLinked = {kConsumerFails, Severity::Error,
                               "is broken: a program that uses `{}` will fail to link"};
const Fault kCannotBeFound = {kConsumerFails, Severity::Error,
                              "is broken: a project that uses `{}` will fail to configure"};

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
  Finding finding = notTried(consumer, "the package depends on this, but it was not found on this machine",
                             "install the development package of that dependency, and check again");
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
    .severity = "error; warning for a symbol that the library's users may be meant to define",
    .meaning =
        "Other projects cannot use an installed library. Its CMake package or `.pc` file cannot be found or "
        "loaded, does not list every library that it needs, or has a path into the source or build tree.",
    .example = "A static library calls zlib, but its exported CMake target does not link zlib.",
    .fix =
        "Add the dependency in the library's own project: with `target_link_libraries` and "
        "`find_dependency`, or in `Libs.private`."};

}  // namespace linkproof
