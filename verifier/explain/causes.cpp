#include "explain/causes.h"

#include "build/sources.h"

namespace linkproof {
namespace {

#define LISTED(name) &(name),
constexpr const Cause* kOfSymbols[] = {
#define CAUSE LISTED
#include "explain/causes.def"
};
constexpr const LibraryCause* kOfLibraries[] = {
#define LIBRARY_CAUSE LISTED
#include "explain/causes.def"
};
constexpr const DuplicateCause* kOfDuplicates[] = {
#define DUPLICATE_CAUSE LISTED
#include "explain/causes.def"
};
constexpr const InputCause* kOfInputs[] = {
#define INPUT_CAUSE LISTED
#include "explain/causes.def"
};
#undef LISTED

template <class Causes, class Subject>
Answer firstWithEvidence(const Causes& causes, const Subject& subject) {
  for (const auto* cause : causes) {
    if (Answer explanation = cause->explain(subject)) {
      explanation->cause = cause->name;
      return explanation;
    }
  }
  return std::nullopt;
}

template <class Causes>
std::vector<Cause> textsOf(const Causes& causes) {
  std::vector<Cause> texts;
  for (const auto* cause : causes) texts.push_back({cause->name, cause->meaning, cause->example, cause->fix});
  return texts;
}

}  // namespace

llvm::ArrayRef<const Cause*> symbolCauses() {
  return kOfSymbols;
}

std::vector<Cause> libraryCauses() {
  return textsOf(kOfLibraries);
}

std::vector<Cause> duplicateCauses() {
  return textsOf(kOfDuplicates);
}

std::vector<Cause> inputCauses() {
  return textsOf(kOfInputs);
}

Answer findCause(const Question& question) {
  return firstWithEvidence(kOfSymbols, question);
}

Answer findCause(const MissingLibrary& library) {
  return firstWithEvidence(kOfLibraries, library);
}

Answer findCause(const Clash& clash) {
  return firstWithEvidence(kOfDuplicates, clash);
}

std::vector<InputFault> findInputFaults(const FailedLink& failed) {
  std::vector<InputFault> faults;
  for (const InputCause* cause : kOfInputs) {
    for (InputFault& fault : cause->explain(failed))
      faults.emplace_back(std::move(fault)).explanation.cause = cause->name;
  }
  return faults;
}

Fix Question::addLibrary(const std::string& file, const BuildTarget* user) const {
  if (user == nullptr) user = target;
  const Link* link = failed != nullptr ? &failed->link : nullptr;
  // Only GNU ld keeps a library for another library's sake, and not if that one names it already.
  const auto isNamed = [&](const IndirectLibrary& other) { return other.name == fileName(file); };
  const bool mayBeDropped = undefined != nullptr && undefined->ofLibrary && !file.ends_with(".a") &&
                            (linkerOf(*link) != Linker::Gnu || llvm::any_of(link->indirect, isNamed));
  const auto kept = [&](const std::string& item) { return mayBeDropped ? notAsNeeded(item) : item; };
  return evidence.fixes.get({user, kept(file)}, [&] {
    if (user != nullptr) {
      CMakeLibrary library = cmakeLibrary(*build, *user, file, link);
      library.item = kept(library.item);
      return linkLine(*user, library);
    }
    if (link == nullptr) return Fix(cat("link ", file));
    const std::string flags = kept(linkFlags(file, *link));
    const bool ofSystem =
        isSystemDirectory(parentPath(absolutePath(file)).str()) || StringRef(flags).contains("-framework");
    return Fix(
        cat(ofSystem ? "" : cat("link ", file, ": "), "add ", flags, " at the end of the link command"));
  });
}

const LinkedSources& Question::linkedSources() const {
  return evidence.sources.get([&] {
    LinkedSources found;
    const auto add = [&](const std::string& path, const BuildTarget* owner) {
      if (!isSourceFile(path)) return;
      found.sources.add(path);
      found.targets.push_back(owner);
    };
    if (target != nullptr) {
      for (const BuildTarget* linked : build->closureOf(*target)) {
        for (const std::string& source : linked->isCompiled() ? sourcesOf(*linked) : Strings())
          add(source, linked);
      }
    } else if (failed != nullptr) {
      for (const LinkedImage& object : failed->resolution.objects) {
        if (!isSystemDirectory(parentPath(object.path).str())) add(failed->originOf(object).source, nullptr);
      }
    }
    return found;
  });
}

Strings Question::headers() const {
  return users.empty() ? Strings()
                       : headersOf(build, originOf(build, users.front().path, users.front().image->member));
}

}  // namespace linkproof
