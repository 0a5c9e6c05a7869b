// `os`, `cpu` and `libc` in package.json are npm's wheel tag. Each lists where the package may be
// installed, or with `!` where it may not. Packages list Rosetta's CPU too and ship builds for several
// systems side by side, so a field is broken only if no binary suits any of its values.
#include "package/npm.h"
#include "rules/package/wheel_platform.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kManifestBroken = {kWheelTagMismatch, Severity::Error,
                                   "is built for {}, but \"{}\" in package.json is {}"};

Strings osNames(const Image& image) {
  if (image.format != Format::Elf) return {image.format == Format::Pe ? "win32" : "darwin"};
  return {"linux", "android", "freebsd", "openbsd", "netbsd", "sunos", "openharmony"};
}

Strings cpuNames(const Image& image) {
  constexpr std::pair<StringRef, StringRef> kNames[] = {
      {"x86_64", "x64"}, {"i386", "ia32"}, {"ppc64le", "ppc64"}, {"loongarch64", "loong64"}};
  const auto* name = llvm::find_if(kNames, [&](const auto& entry) { return entry.first == image.arch; });
  return {(name == std::end(kNames) ? image.arch : name->second).str()};
}

Strings libcNames(const Image& image) {
  if (image.runsOn(Platform::Glibc) != image.runsOn(Platform::Musl)) return {image.systemName().str()};
  return {"glibc", "musl"};
}

bool admits(const Strings& field, const std::string& value) {
  const bool onlyExclusions =
      llvm::all_of(field, [](const std::string& entry) { return entry.starts_with("!"); });
  return !llvm::is_contained(field, cat("!", value)) &&
         (onlyExclusions || llvm::is_contained(field, value) || llvm::is_contained(field, "any"));
}

}  // namespace

void checkNpmManifest(const Verdict& verdict, Findings& findings) {
  const auto* package = dynamic_cast<const NpmPackage*>(verdict.deployment.package);
  if (package == nullptr) return;
  const std::tuple<StringRef, const Strings&, Strings (*)(const Image&)> fields[] = {
      {"os", package->os, osNames}, {"cpu", package->cpu, cpuNames}, {"libc", package->libc, libcNames}};
  for (const auto& [key, field, namesOf] : fields) {
    Findings misfits;
    const std::vector<const DeployedFile*> files = loadableFiles(verdict);
    for (const DeployedFile* entry : files) {
      Strings names;
      for (const Image& image : entry->file->binary.images) llvm::append_range(names, namesOf(image));
      if (llvm::any_of(names, [&field = field](const std::string& name) { return admits(field, name); }))
        continue;
      Finding finding =
          about(kManifestBroken, entry->place, "", {names.front(), key.str(), llvm::join(field, ", ")});
      finding.aspect = key;
      finding.culprit = finding.file;
      finding.fix =
          cat("build it for what package.json lists, or set \"", key, "\": [\"", names.front(), "\"] there");
      finding.group = cat(verdict.deployment.package->path, key);
      misfits.push_back(std::move(finding));
    }
    if (misfits.size() == files.size()) llvm::move(misfits, std::back_inserter(findings));
  }
}

}  // namespace linkproof
