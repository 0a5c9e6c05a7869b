#include "finding/acceptance.h"

#include "base/path.h"

namespace linkproof {
namespace {

template <class Names>
bool matchesAny(const std::vector<Glob>& globs, const Names& names) {
  return llvm::any_of(globs, [&](const Glob& glob) {
    return llvm::any_of(names, [&](StringRef name) { return glob.matches(name); });
  });
}

/// As the source has it, as the file has it, and that without Mach-O's underscore.
std::array<StringRef, 3> symbolNames(const Finding& finding) {
  const StringRef raw = finding.rawSymbol;
  return {finding.symbol, raw, raw.starts_with("__Z") ? raw.substr(1) : raw};
}

}  // namespace

void Acceptances::assign(llvm::ArrayRef<Acceptance> entries, StringRef settingsDirectory,
                         StringRef buildDirectory) {
  entries_ = entries;
  names_.setAnchors(settingsDirectory, buildDirectory);
  for (const Acceptance& entry : entries) {
    if (entry.symbol.empty() || !llvm::all_of(entry.symbol, std::mem_fn(&Glob::isPlain))) {
      others_.push_back(&entry);
      continue;
    }
    for (const Glob& name : entry.symbol) bySymbol_[name.text()].push_back(&entry);
  }
}

bool Acceptances::namesFile(const Acceptance& entry, const std::string& file) const {
  // Someone who writes `plugin.so`, or a member's name, means it wherever it is.
  const StringRef loosely[] = {fileName(file), StringRef(file).rsplit('!').second};
  return matchesAny(entry.file, names_.spellingsOf(file)) ||
         (!entry.exact && matchesAny(entry.file, loosely));
}

bool Acceptances::covers(const Acceptance& entry, const Finding& finding) const {
  // An install does not know what loads a library, so there the same undefined symbol is only a warning.
  const bool isMilder =
      originalOf && entry.rule->name == "symbol-unresolved" && finding.rule->name == "underlinked";
  if ((entry.rule != finding.rule && !isMilder) || finding.severity < entry.severity) return false;
  const auto holds = [&](const std::vector<Glob>& globs, StringRef value, const auto& matches) {
    return globs.empty() ? !entry.exact || value.empty() : !value.empty() && matches();
  };
  const auto plainly = [&](const std::vector<Glob>& globs, StringRef value) {
    return holds(globs, value, [&] { return matchesAny(globs, llvm::ArrayRef(value)); });
  };
  const std::string& library = finding.library;
  return plainly(entry.arch, finding.arch) && plainly(entry.aspect, finding.aspect) &&
         holds(entry.file, finding.file,
               [&] {
                 const std::string original = originalOf ? originalOf(finding.diskPath) : "";
                 if (!original.empty() && namesFile(entry, original)) return true;
                 // A finding may be about a CMake target, by its name.
                 return finding.diskPath.empty()
                            ? namesFile(entry, finding.file) || plainly(entry.file, finding.file)
                            : namesFile(entry, finding.diskPath);
               }) &&
         holds(entry.symbol, finding.rawSymbol,
               [&] { return matchesAny(entry.symbol, symbolNames(finding)); }) &&
         holds(entry.library, library, [&] {
           return plainly(entry.library, library) || matchesAny(entry.library, names_.spellingsOf(library)) ||
                  (!entry.exact && plainly(entry.library, fileName(library)));
         });
}

std::vector<const Acceptance*> Acceptances::entriesFor(const Finding& finding) const {
  std::vector<const Acceptance*> found;
  // A link that fails has failed, whatever is accepted.
  if (empty() || finding.linkFailed) return found;
  const auto add = [&](const std::vector<const Acceptance*>& entries) {
    for (const Acceptance* entry : entries) {
      if (!llvm::is_contained(found, entry) && covers(*entry, finding)) found.push_back(entry);
    }
  };
  add(others_);
  for (const StringRef name : symbolNames(finding)) {
    if (const auto entries = bySymbol_.find(name); entries != bySymbol_.end()) add(entries->second);
  }
  return found;
}

}  // namespace linkproof
