// GNU ld searches an archive once, where it stands, and does not come back for a later need.
#include "base/path.h"
#include "explain/causes.h"

namespace linkproof {
namespace {

Answer archiveOrder(const Question& question) {
  const Found earlier =
      question.evidence.exact(question.raw, Relation::EarlierArchive, std::mem_fn(&Definition::external));
  if (!earlier) return std::nullopt;
  const Provider& archive = *earlier->provider;
  const bool betweenTargets =
      question.userTarget != nullptr && archive.target != nullptr && archive.target->isLibrary();
  return Explanation{
      .reason = cat(archive.describe(),
                    " defines it, but the linker had passed that archive before anything needed it"),
      .fix = betweenTargets ? question.advice("target_link_libraries", archive.target->name, "")
                            : cat("put ", fileName(archive.file), " after what needs it on the link line")};
}

}  // namespace

const Cause kArchiveOrder = {
    .name = "archive-order",
    .meaning = "An archive earlier on a GNU ld or gold command line defines the symbol.",
    .example = "`-lbase -lnet`, where `libnet.a` uses `libbase.a`.",
    .fix = "Declare the dependency between the two, or put the archive later.",
    .explain = archiveOrder};

}  // namespace linkproof
