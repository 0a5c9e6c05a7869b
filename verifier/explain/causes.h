// Each cause is defined beside its code, and listed in causes.def. It answers only with evidence: a wrong
// cause is worse than none.
#pragma once

#include "explain/evidence.h"
#include "explain/failed_link.h"
#include "finding/rule.h"

namespace linkproof {

struct Question {
  StringRef raw;
  const Evidence& evidence;
  Format format = Format::Elf;
  const Build* build = nullptr;
  const BuildTarget* target = nullptr;      ///< what is being linked or loaded
  const BuildTarget* userTarget = nullptr;  ///< the static library whose member needs the symbol, if one does
  bool leftToLoader = false;                ///< -undefined dynamic_lookup let the link pass
  StringRef arch;
  const Name* given = nullptr;        ///< where a user typed the name, and there is no symbol
  llvm::ArrayRef<LinkedImage> users;  ///< the objects that refer to it, if they are known
  const Image* loaded = nullptr;      ///< the file that does not load
  const FailedLink* failed = nullptr;
  const Undefined* undefined = nullptr;  ///< in that link

  const Name& name() const { return given != nullptr ? *given : evidence.nameOf(raw); }
  /// The target that compiles the code in question.
  const BuildTarget* compiled() const { return userTarget != nullptr ? userTarget : target; }

  /// A CMake line for that target, or else the compiler flag.
  std::string advice(StringRef command, StringRef argument, StringRef flag) const {
    return compiled() != nullptr ? targetCommand(*compiled(), command, argument).text
                                 : cat("compile with ", flag);
  }

  /// How to link a library file to `user`, or else to the target.
  Fix addLibrary(const std::string& file, const BuildTarget* user = nullptr) const;
  /// The sources of all that is linked.
  const LinkedSources& linkedSources() const;
  /// Those that the first user was compiled with.
  Strings headers() const;
};

struct Explanation {
  std::string found;  ///< the evidence, if it is a definition
  std::string reason;
  Fix fix;
  StringRef cause;
  std::string definer;
};

using Answer = std::optional<Explanation>;

/// A library that a link names, or that one of its shared libraries needs.
struct MissingLibrary {
  const FailedLink& failed;
  LinkItem item;
  const IndirectLibrary* indirect = nullptr;

  /// `z` for `-lz`, `z.lib` and `lib/libz.a`.
  std::string name() const;
  /// As the link command has it.
  std::string spelled() const;
  /// A fix that belongs on the line that names it. `{}` stands for the name as it is written there.
  Fix fixInPlace(std::string text) const;
  /// To name another library in its place.
  Fix replaceWith(const CMakeLibrary& library) const;
  Fix replaceWithFile(const std::string& file) const;
  /// The files of its name that suit the link, wherever they are.
  std::vector<LibraryFile> namesakes() const;
};

/// A symbol, and two of the objects that define it.
struct Clash {
  const FailedLink& failed;
  const Name& name;
  const LinkedImage& first;
  const LinkedImage& second;

  /// Where an object's own source defines it.
  std::optional<SourceText::Definition> definitionIn(const LinkedImage& object) const;
  /// That line, or else the object.
  std::string placeIn(const LinkedImage& object) const;
  std::string sourceOf(const LinkedImage& object) const;
  Fix removeSource(const LinkedImage& object, StringRef otherwise = "") const;
};

struct InputFault {
  enum class Effect : uint8_t {
    Stops,    ///< the link, so that what else is wrong may only follow from this
    Fails,    ///< it, beside whatever else does
    MayFail,  ///< it, so this is said only if nothing else is wrong
  };

  std::string input;
  Explanation explanation;
  Effect effect = Effect::Stops;
};

/// As `Cause`, for the other things that a link fails on.
template <class Subject, class Result = Answer>
struct CauseOf {
  StringRef name;
  StringRef meaning;
  StringRef example;
  StringRef fix;
  Result (*explain)(const Subject&) = nullptr;
};

using LibraryCause = CauseOf<MissingLibrary>;
using DuplicateCause = CauseOf<Clash>;
using InputCause = CauseOf<FailedLink, std::vector<InputFault>>;

/// The best-ranked cause that has evidence.
Answer findCause(const Question& question);
Answer findCause(const MissingLibrary& library);
Answer findCause(const Clash& clash);
std::vector<InputFault> findInputFaults(const FailedLink& failed);

inline std::string foundIn(const Definition& definition) {
  return cat(definition.name->text, " in ", definition.provider->describe());
}

/// The definition in the objects of a shared library of this build that is linked, which the library may not
/// show.
std::optional<InnerDefinition> definitionInsideLibrary(const Question& question);

/// For a definition that stands under an `#if`, in a source of `target`, which may be null.
Explanation explainCondition(const Question& question, const SourceText::Definition& definition,
                             const BuildTarget* target);

/// Whether a file that lies among the sources of what is linked, and is not compiled, defines the name.
bool isDefinedBesideSources(const Question& question);

#define CAUSE(name) extern const Cause name;
#define LIBRARY_CAUSE(name) extern const LibraryCause name;
#define DUPLICATE_CAUSE(name) extern const DuplicateCause name;
#define INPUT_CAUSE(name) extern const InputCause name;
#include "explain/causes.def"

llvm::ArrayRef<const Cause*> symbolCauses();
std::vector<Cause> libraryCauses();
std::vector<Cause> duplicateCauses();
std::vector<Cause> inputCauses();

}  // namespace linkproof
