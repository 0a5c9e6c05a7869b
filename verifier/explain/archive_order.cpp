// GNU ld looks at a library once, where it stands, and does not come back for a later need.
#include "base/path.h"
#include "explain/causes.h"

namespace linkproof {
namespace {

Fix moveAfterUser(const Question& question, const Provider& library) {
  const std::string words =
      cat("put ", fileName(library.file), " after the files that use it on the link command");
  if (question.target == nullptr) {
    const auto isTaken = [&](const LinkedImage& object) {
      return onDisk(object.path).display() == library.file;
    };
    const bool isInCycle =
        question.failed != nullptr && llvm::any_of(question.failed->resolution.objects, isTaken);
    return isInCycle ? cat(words, " too: it is also needed where it is now, so name it twice") : words;
  }
  // CMake puts a target's libraries after it. The order of two files is that of the project's own list.
  const BuildTarget* user = question.userTarget;
  if (user == nullptr && !question.users.empty() && question.users.front().image->member.empty() &&
      !question.users.front().image->isLoadable())
    user = question.target;
  if (user != nullptr)
    return question.addLibrary(library.script.empty() ? library.file : library.script, user);
  Fix fix = linkLine(*question.target, {});
  fix.text =
      cat("in target_link_libraries, put ",
          cmakeLibrary(*question.build, *question.target, library.file,
                       question.failed != nullptr ? &question.failed->link : nullptr)
              .item,
          " after ",
          question.users.empty() ? "the libraries that use it" : libraryNameOf(question.users.front().path));
  return fix;
}

Answer droppedAsNotNeeded(const Question& question) {
  if (question.failed == nullptr || question.format != Format::Elf || question.undefined->mustBeLocal)
    return std::nullopt;
  const Found dropped =
      question.evidence.exact(question.raw, Relation::Linked, [&](const Definition& definition) {
        return definition.provider->image->isLoadable() && definition.provider->image->exports(question.raw);
      });
  if (!dropped) return std::nullopt;
  return Explanation{.reason = cat(dropped->provider->describe(),
                                   " defines it, but is too early on the link command: with --as-needed, the "
                                   "linker drops a library that nothing before it uses"),
                     .fix = moveAfterUser(question, *dropped->provider)};
}

Answer archiveOrder(const Question& question) {
  const Found earlier =
      question.evidence.exact(question.raw, Relation::EarlierArchive, std::mem_fn(&Definition::external));
  if (!earlier) return std::nullopt;
  const Provider& archive = *earlier->provider;
  return Explanation{.reason = cat(archive.describe(),
                                   " defines it, but is too early on the link command: the linker searches a "
                                   "static library only for what the files before it need"),
                     .fix = moveAfterUser(question, archive)};
}

}  // namespace

const Cause kArchiveOrder = {.name = "archive-order",
                             .meaning =
                                 "A static library defines the symbol, but comes before the file that uses "
                                 "it on the link command. GNU ld and gold do not go back to it.",
                             .example = "`-lbase -lnet`, where `libnet.a` uses `libbase.a`.",
                             .fix =
                                 "Put the library after the file that uses it. In CMake, link the one "
                                 "library to the other with `target_link_libraries`.",
                             .explain = archiveOrder};

const Cause kDroppedAsNotNeeded = {
    .name = "dropped-as-not-needed",
    .meaning =
        "With `--as-needed`, GNU ld drops a shared library that nothing before it on the command line uses.",
    .example = "`-lm` is in `CMAKE_C_FLAGS`, which come before the objects.",
    .fix = "Name the library in `target_link_libraries`, or put it after what uses it.",
    .explain = droppedAsNotNeeded};

}  // namespace linkproof
