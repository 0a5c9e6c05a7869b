// A directory, a name or a manifest tells an installer which binary to take, and nothing looks inside that
// binary until a user's machine does.
#include "package/apple_bundle.h"
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kMislabelled = {kLabelMismatch, Severity::Error,
                                "is built for {}, but {} says that it is for {}"};
constexpr Fault kMislabelledButRuns = {
    kLabelMismatch, Severity::Warning,
    "is built for {}, but {} says that it is for {}, where it runs only under emulation"};
constexpr Fault kLabelWithoutFile = {kLabelMismatch, Severity::Error,
                                     "names the file {}, which is not in the bundle"};

bool isForSystem(const Image& image, const Target& system) {
  if (image.format != system.format) return false;
  if (image.format != Format::Elf) return image.runsOn(system.platform);
  // Only some systems mark their files, and `libc.so` is the C library of several.
  const Platform platform = image.platform();
  if (system.platform == Platform::Unknown) return isLinux(platform);
  if (!isLinux(system.platform))
    return platform == system.platform || platform == Platform::Unknown || platform == Platform::Musl;
  return fitOf(image, {.platform = system.platform}).otherSystem == nullptr;
}

bool isEmulated(const Image& image, StringRef machine) {
  if (image.kind != ImageKind::Executable) return false;
  if (image.format == Format::Pe)
    return image.arch == "i386" || (image.arch == "x86_64" && machine == "arm64");
  return image.platform() == Platform::MacOs && image.arch == "x86_64" && machine == "arm64";
}

/// Whether it is 32-bit code of the kind that a 64-bit Linux runs beside its own, from `lib32` or the like.
bool isMultilib(const Image& image, const Label& label) {
  return inTable("x86_64:i386 x86_64:x32 s390x:s390 ppc64:ppc mips64el:mipsel sparc64:sparc",
                 cat(llvm::join(label.arches, ","), ":", image.arch));
}

struct Misfit {
  const Fault* fault = &kMislabelled;
  StringRef arch;
  std::string promised;
  std::string found;
  bool isOfVersion = false;
};

std::vector<Misfit> misfitsOf(const Binary& binary, const Label& label) {
  const auto code = llvm::make_filter_range(binary.images, [](const Image& image) {
    return image.kind != ImageKind::Inert && !image.arch.empty() && !image.macho.stub;
  });
  const Target& system = label.system;
  if (code.empty()) return {};
  for (const Image& image : code) {
    if (!isForSystem(image, system))
      return {{.promised = system.format == Format::Elf && system.platform == Platform::Unknown
                               ? "Linux"
                               : system.systemName().str(),
               .found = image.systemName().str()}};
  }
  std::vector<Misfit> misfits;
  for (const std::string& arch : label.arches) {
    // Node and Java have one name for both byte orders.
    if (!fitOf(binary, {.arch = arch}).lacksArch || (arch == "ppc64" && binary.slice("ppc64le") != nullptr))
      continue;
    misfits.push_back({isEmulated(*code.begin(), arch) ? &kMislabelledButRuns : &kMislabelled, arch,
                       arch == "all" ? "every CPU" : arch, archList(binary.arches())});
  }
  if (const Image* newest = system.floor ? fitOf(binary, {.floor = system.floor}).tooNew : nullptr) {
    const std::string floor = system.platform == Platform::Android
                                  ? describeRelease(Runtime::Android, system.floor)
                                  : cat(newest->systemName(), " ", system.floor.str());
    misfits.push_back({.promised = floor, .found = minOsOf(*newest), .isOfVersion = true});
  }
  return misfits;
}

void holdTo(const DeployedFile& entry, const Label& label, Findings& findings) {
  for (const Misfit& misfit : misfitsOf(entry.file->binary, label)) {
    Finding finding =
        about(*misfit.fault, entry.place, misfit.arch, {misfit.found, label.source, misfit.promised});
    finding.aspect = label.source;
    finding.culprit = misfit.isOfVersion ? tooNewCulprit(finding.file) : finding.file;
    finding.fix =
        cat("build it for ", misfit.promised, ", or change ", label.source, " to say ", misfit.found);
    finding.group = cat(label.source, finding.fix);
    findings.push_back(std::move(finding));
  }
}

void checkPackageLabels(const Verdict& verdict, Findings& findings) {
  const size_t top = verdict.deployment.package->installPath("").size();
  Findings tolerated;
  bool someSuits = false;
  for (const DeployedFile& entry : verdict.deployment.files) {
    const std::optional<Label> label =
        verdict.deployment.package->labelOf(StringRef(entry.place.path).substr(top).ltrim('/'));
    const Binary& binary = entry.file->binary;
    if (!label || binary.arches().empty() || binary.images.empty()) continue;
    someSuits = someSuits || misfitsOf(binary, *label).empty();
    const Image& image = binary.images.front();
    const bool isData = label->tolerated &&
                        (image.format != label->system.format || binary.archive || isMultilib(image, *label));
    if (!isData) holdTo(entry, *label, label->tolerated ? tolerated : findings);
  }
  if (!someSuits) llvm::move(tolerated, std::back_inserter(findings));
}

void checkBundleIsWhole(const AppleBundle& bundle, Findings& findings) {
  if (!bundle.problem.empty()) findings.push_back(unreadableFile(bundle.list, bundle.problem));
  for (const AppleBundle::Part& part : bundle.parts) {
    if (part.file.type() != EntryType::Absent) continue;
    const std::string name = part.file.path.substr(bundle.list.parent().path.size() + 1);
    Finding finding = about(kLabelWithoutFile, bundle.list, "", {name});
    finding.aspect = name;
    finding.fix = "add that file to the bundle, or correct its name in Info.plist";
    findings.push_back(std::move(finding));
  }
}

void checkLabels(const Verdict& verdict, Findings& findings) {
  if (verdict.deployment.package != nullptr) checkPackageLabels(verdict, findings);
  std::map<Place, AppleBundle> bundles;
  for (const DeployedFile& entry : verdict.deployment.files) {
    for (const Label& label : nodeLabels(entry.place.path)) holdTo(entry, label, findings);
    const std::optional<Place> directory = bundleAround(entry.place);
    if (!directory) continue;
    const auto [bundle, isNew] = bundles.try_emplace(*directory);
    if (isNew) bundle->second = readAppleBundle(*directory);
    // A build fills its bundles step by step.
    if (isNew && verdict.deployment.build == nullptr) checkBundleIsWhole(bundle->second, findings);
    for (const AppleBundle::Part& part : bundle->second.parts) {
      const std::vector<Image>& images = entry.file->binary.images;
      // Elsewhere in an app, what is for another system is data. A helper program may be for later releases.
      const bool isData = entry.place != part.file && !images.empty() &&
                          (images.front().format != Format::MachO ||
                           (part.label.tolerated &&
                            (!isForSystem(images.front(), part.label.system) ||
                             !images.front().isLoadable() || images.front().kind == ImageKind::Executable)));
      if (!entry.place.isWithin(part.covers) || isData) continue;
      holdTo(entry, part.label, findings);
      break;
    }
  }
}

}  // namespace

const Rule kLabelMismatch = {
    .name = "label-mismatch",
    .severity = "error; warning for an executable that runs under emulation",
    .meaning =
        "A directory name, a file name or a package's metadata says which platform a binary is for, and the "
        "binary is built for another.",
    .example =
        "An x86_64 module is in `prebuilds/darwin-arm64/`, or in the `osx-aarch64/` directory of a jar.",
    .fix = "Build the binary for the platform that is named, or correct the name.",
    .check = checkLabels};

}  // namespace linkproof
