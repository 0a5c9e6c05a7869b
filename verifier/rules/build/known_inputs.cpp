// A target's link inputs as far as CMake can tell them, for when there is no link command to read.
#include <set>

#include "rules/build/propagation.h"
#include "rules/link/link_inputs.h"

namespace linkproof {
namespace {

void collectLinkWords(const Build& build, const BuildTarget& target, bool built,
                      std::set<const BuildTarget*>& seen, Strings& words) {
  for (const std::string& directory : target.linkDirectories) words.push_back(cat("-L", directory));
  for (const std::string& link : target.links) {
    const BuildTarget* other = build.named(link);
    if (other == nullptr && StringRef(link).ends_with(".framework")) {
      words.push_back(joinPath(link, fileStem(link)));
    } else if (other == nullptr) {
      llvm::append_range(words, link.starts_with("-") ? splitWords(link)
                                                      : Strings{isAbsolute(link) ? link : cat("-l", link)});
    } else if ((built || !other->isCompiled()) && seen.insert(other).second) {
      llvm::append_range(words, other->files);
      collectLinkWords(build, *other, built, seen, words);
    }
  }
}

}  // namespace

Findings checkKnownInputs(const Build& build, const BuildTarget& target, const RequestedArchs& requested,
                          bool built, const Store& store) {
  std::set<const BuildTarget*> seen;
  Strings words = {"cc"};
  collectLinkWords(build, target, built, seen, words);
  if (!requested.system.format || words.size() == 1) return {};
  LinkLine line = llvm::expectedToOptional(parseLinkLine(words, readNoFile)).value_or(LinkLine{});
  line.format = requested.system.format;
  line.platform = requested.system.platform;
  Link link = findInputs(std::move(line), {.arches = requested.arches}, store);
  // Until the build has run, a file that it makes may be stale.
  llvm::erase_if(link.inputs, [&](const LinkInput& input) {
    const BuildTarget* owner = build.ownerOf(input.place.path);
    const bool made =
        isWithin(input.place.path, build.binaryDirectory) || (owner != nullptr && owner->isOpaque());
    return (made && !built) || (owner != nullptr && owner->hostTool);
  });
  Findings findings = checkLinkInputs(link, target.name, &build);
  for (Finding& finding : findings) {
    finding.target = target.name;
    finding.group = cat(finding.library, finding.arch);
  }
  return findings;
}

}  // namespace linkproof
