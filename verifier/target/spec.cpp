#include "target/spec.h"

#include "target/manylinux.h"

namespace linkproof {
namespace {

struct Distribution {
  StringRef title;
  StringRef names;
  /// RELEASE=LIBC/GLIBCXX, oldest first, as each release first shipped.
  StringRef releases;
  Runtime libc = Runtime::Glibc;
  bool wellKnown = true;
};

constexpr Distribution kDistributions[] = {
    {"Ubuntu", "ubuntu",
     "12.04=2.15/3.4.16 14.04=2.19/3.4.19 16.04=2.23/3.4.21 18.04=2.27/3.4.25 20.04=2.31/3.4.28 "
     "22.04=2.35/3.4.30 24.04=2.39/3.4.33"},
    {"Debian", "debian",
     "7=2.13/3.4.17 8=2.19/3.4.20 9=2.24/3.4.22 10=2.28/3.4.25 11=2.31/3.4.28 12=2.36/3.4.30 13=2.41/3.4.33"},
    {"RHEL", "rhel centos rocky almalinux oraclelinux",
     "5=2.5/3.4.8 6=2.12/3.4.13 7=2.17/3.4.19 8=2.28/3.4.25 9=2.34/3.4.29 10=2.39/3.4.33"},
    {"Amazon Linux", "amazonlinux", "2=2.26/3.4.24 2023=2.34/3.4.29", Runtime::Glibc, false},
    {"Alpine", "alpine",
     "3.12=1.1.24 3.13=1.2.2 3.14=1.2.2 3.15=1.2.2 3.16=1.2.3 3.17=1.2.3 3.18=1.2.4 3.19=1.2.4 3.20=1.2.5 "
     "3.21=1.2.5 3.22=1.2.5 3.23=1.2.5",
     Runtime::Musl},
};

struct Shipped {
  StringRef release;
  Version libc;
  Version libstdcxx;
};

Version versionOr0(StringRef text) {
  return Version::parse(text).value_or(Version{});
}

std::vector<Shipped> releasesOf(const Distribution& distribution) {
  std::vector<Shipped> all;
  for (const StringRef entry : llvm::split(distribution.releases, ' ')) {
    const auto [release, runtimes] = entry.split('=');
    all.push_back({release, versionOr0(runtimes.split('/').first), versionOr0(runtimes.split('/').second)});
  }
  return all;
}

/// A release that is not listed has at least what the one before it has. One that is older than all, or that
/// is not numbered as they are, is none.
bool addDistribution(const Distribution& distribution, StringRef number, Releases& releases) {
  const std::vector<Shipped> all = releasesOf(distribution);
  const Version wanted = versionOr0(number);
  if (wanted < versionOr0(all.front().release) ||
      (all.front().release.contains('.') && !number.contains('.')))
    return false;
  const Shipped* reached = &all.front();
  for (const Shipped& shipped : all) {
    if (versionOr0(shipped.release) <= wanted) reached = &shipped;
  }
  // RHEL 8.6 is an update of RHEL 8.
  Version named{{wanted.parts[0], reached->release.contains('.') ? wanted.parts[1] : 0}};
  const bool unsure = named > versionOr0(reached->release);
  widen(releases, distribution.libc, {{reached->libc}, unsure});
  if (reached->libstdcxx) widen(releases, Runtime::Libstdcxx, {{reached->libstdcxx}, unsure});
  return true;
}

/// `manylinux_2_28`, `manylinux2014` or `musllinux_1_2`, with or without a wheel's CPU.
bool addPolicy(StringRef spec, Releases& releases) {
  const std::string withCpu = cat(spec, "_");
  StringRef rest = withCpu;
  const std::optional<std::pair<Platform, Version>> policy = takeLinuxPolicy(rest);
  if (!policy || (!rest.empty() && canonicalArch(rest.drop_back()).empty())) return false;
  const auto [platform, libc] = *policy;
  widen(releases, runtimeOf(Format::Elf, platform), {{libc}});
  if (platform == Platform::Glibc) {
    const unsigned minor = libc.parts[1];
    widen(releases, Runtime::Libstdcxx,
          {{manylinuxGlibcxx(minor)}, minor > manylinuxMinors("x86_64").back()});
  }
  return true;
}

/// Whether a number can be a release at all, so that `glibc-28` or `python-39` is not taken for a future one.
bool isRelease(Runtime runtime, Version version) {
  const unsigned major = version.parts[0];
  switch (runtime) {
    case Runtime::Glibc:
      return major == 2;
    case Runtime::Musl:
      return major == 1;
    case Runtime::Python:
    case Runtime::Libstdcxx:
      return major == 3;
    case Runtime::MacOs:
    case Runtime::MacCatalyst:
      return major >= 10 && major < 100;
    case Runtime::Ios:
    case Runtime::TvOs:
    case Runtime::WatchOs:
      return major > 2;
    default:
      return major > 0;
  }
}

bool tryAdd(StringRef spec, Releases& releases) {
  if (addPolicy(spec, releases)) return true;
  const auto [name, number] = spec.rsplit('-');
  std::optional<Version> version = Version::parse(number);
  if (!version) return false;
  if (const std::optional<Runtime> runtime = runtimeNamed(name)) {
    if (!isRelease(*runtime, *version)) return false;
    widen(releases, *runtime, {{*version}});
    return true;
  }
  const auto* distribution = llvm::find_if(
      kDistributions, [&, name = name](const Distribution& other) { return inTable(other.names, name); });
  return distribution != std::end(kDistributions) && addDistribution(*distribution, number, releases);
}

Error mistyped(StringRef spec) {
  constexpr StringRef kExamples =
      "macos-11.0 ios-15.0 glibc-2.28 libstdc++-3.4.28 musl-1.2 android-24 windows-10 manylinux_2_28 "
      "musllinux_1_2 "
      "ubuntu-22.04 debian-12 rhel-8 centos-7 rocky-9 almalinux-9 oraclelinux-9 amazonlinux-2023 alpine-3.20 "
      "python-3.9 node-18";
  const auto nameIn = [](StringRef text) { return text.take_until(llvm::isDigit).rtrim("-_ =:@v"); };
  std::map<std::string, StringRef> examples;
  Strings names;
  for (const StringRef example : llvm::split(kExamples, ' '))
    examples[names.emplace_back(nameIn(example))] = example;
  StringRef typed = nameIn(spec);
  for (const auto& [alias, name] : {std::pair("osx", "macos"),
                                    {"mac", "macos"},
                                    {"cp", "python"},
                                    {"py", "python"},
                                    {"win", "windows"}}) {
    if (typed.equals_insensitive(alias)) typed = name;
  }
  const std::string name = nearestWord(typed, names);
  if (name.empty())
    return failure(
        "'", spec,
        "' is not a known system or host; write a name and a version, as in ubuntu-22.04, and choose from ",
        llvm::join(names, ", "));

  // Keep the user's own number, if that makes a SPEC.
  std::string number = spec.drop_until(llvm::isDigit).str();
  const bool isPolicy = examples[name].contains('_');
  std::replace_if(
      number.begin(), number.end(), [](char letter) { return StringRef("._-,").contains(letter); },
      isPolicy ? '_' : '.');
  if (name == "ubuntu" && !StringRef(number).contains('.')) number = cat(number.substr(0, 2), ".04");
  const std::string guess = cat(name, isPolicy ? "_" : "-", number);
  Releases unused;
  return failure("'", spec, "' is not a known system or host with its version; did you mean '",
                 tryAdd(guess, unused) ? StringRef(guess) : examples[name], "'?");
}

}  // namespace

Error addSpec(StringRef spec, Claims& claims) {
  const std::string lower = spec.trim().lower();
  if (!tryAdd(lower, claims.stated)) return mistyped(spec);
  if (!runtimeNamed(StringRef(lower).rsplit('-').first) && !inTable("alpine* musllinux*", lower))
    claims.name = lower;
  return Error::success();
}

void addMinOs(Version version, Releases& releases) {
  using enum Runtime;
  for (const Runtime system : {MacOs, Ios, MacCatalyst, TvOs, WatchOs, VisionOs, Glibc, Musl}) {
    if (isRelease(system, version)) widen(releases, system, {{version}});
  }
}

Strings systemsWith(Runtime runtime, Version release) {
  Strings names;
  for (const Distribution& distribution : kDistributions) {
    for (const Shipped& shipped :
         distribution.wellKnown ? releasesOf(distribution) : std::vector<Shipped>()) {
      const Version has = runtime == distribution.libc    ? shipped.libc
                          : runtime == Runtime::Libstdcxx ? shipped.libstdcxx
                                                          : Version{};
      if (!has || has < release) continue;
      names.push_back(cat(distribution.title, " ", shipped.release));
      break;
    }
  }
  return names;
}

}  // namespace linkproof
