#include "rules/link/members.h"

#include <llvm/ADT/StringSet.h>

namespace linkproof {

std::vector<const Image*> membersWithout(const Binary& archive, StringRef arch, bool builtAsOne) {
  llvm::StringSet<> present;
  for (const Image& member : archive.images) {
    if (archServes(member.arch, arch)) present.insert(member.member);
  }
  // lipo joins separate builds, whose members may differ. But a slice that shares no member with ours
  // is no build of its own: libtool made it out of strays.
  llvm::StringSet<> separateBuilds;
  for (const Image& member : archive.images) {
    if (!builtAsOne && !archive.slices.empty() && present.contains(member.member))
      separateBuilds.insert(member.arch);
  }
  std::vector<const Image*> lacking;
  for (const Image& member : archive.images) {
    if (member.arch.empty() || separateBuilds.contains(member.arch)) continue;
    if (present.insert(member.member).second) lacking.push_back(&member);
  }
  return lacking;
}

}  // namespace linkproof
