// A shared library, or a program that is linked with -pie, is loaded at any address. Its code must allow
// that.
#include <set>

#include "explain/causes.h"
#include "image/demangle.h"
#include "image/object.h"

namespace linkproof {
namespace {

class FixedCode {
 public:
  explicit FixedCode(const FailedLink& failed) : failed_(failed), line_(failed.link.line) {}

  /// The reference that is surest to fail the link.
  std::optional<std::pair<FixedReference, InputFault::Effect>> worstIn(const Image& object) {
    std::optional<std::pair<FixedReference, InputFault::Effect>> worst;
    forEachFixedReference(object, [&](const FixedReference& reference) {
      const std::optional<InputFault::Effect> effect = effectOf(reference);
      if (effect && (!worst || *effect < worst->second)) worst = {reference, *effect};
      return effect != InputFault::Effect::Fails;
    });
    return worst;
  }

 private:
  std::optional<InputFault::Effect> effectOf(const FixedReference& reference) {
    using enum FixedReference::Kind;
    using enum InputFault::Effect;
    if (reference.kind == Absolute) return Fails;
    if (reference.kind == InCode) return MayFail;
    if (!line_.shared) return std::nullopt;
    if (reference.kind == ThreadLocal) return Fails;
    if (isHidden(reference.symbol)) return std::nullopt;
    return line_.bindsLocally || failed_.arch == "i386" ? MayFail : Fails;
  }

  /// A symbol has the strictest visibility that any object gives it.
  bool isHidden(StringRef name) {
    if (!hidden_) {
      hidden_.emplace();
      for (const LinkedImage& object : failed_.resolution.objects) {
        object.image->symbols->forEach([&](const Symbol& symbol) {
          if (symbol.hidden) hidden_->insert(symbol.name);
        });
      }
    }
    return hidden_->contains(name);
  }

  const FailedLink& failed_;
  const LinkLine& line_;
  std::optional<llvm::DenseSet<StringRef>> hidden_;
};

/// No flag changes what an `asm` statement says.
bool isInInlineAssembler(const std::string& source, StringRef symbol) {
  if (source.empty() || symbol.empty()) return false;
  const std::string text = readText(onDisk(source)).value_or("");
  const SourceText& code = SourceText::of(source);
  return StringRef(text).contains("asm") &&
         llvm::any_of(
             std::array{cat(symbol, "(%"), cat("$", symbol), cat("call ", symbol)},
             [&](StringRef use) { return StringRef(text).contains(use) && !code.code().contains(use); });
}

Fix makePositionIndependent(const FailedLink& failed, const LinkedImage& object, StringRef symbol) {
  const Origin& origin = failed.originOf(object);
  const bool isShared = failed.link.line.shared;
  const std::string noPie = failed.target != nullptr
                                ? targetCommand(*failed.target, "target_link_options", "-no-pie").text
                                : "link with -no-pie";
  if (isShared && isStaticLink(failed.link) && isSystemDirectory(parentPath(object.path).str()))
    return failed.fixAtWord("remove -static, which is for programs, from the link of this library",
                            {"-static"});
  if (isInInlineAssembler(origin.source, symbol))
    return {cat("an asm statement in ", onDisk(origin.source).display(), " names ", symbol,
                ": reach it through the GOT there, or declare it __attribute__((visibility(\"hidden\")))"),
            failed.compilerOf(object)};
  if (inTable("*.s *.S *.asm", origin.source) ||
      inTable("*.s.o *.S.o *.asm.o", object.image->member.empty() ? object.path : object.image->member))
    return {cat("address it relative to the instruction pointer, or through the GOT, in the assembler source",
                isShared ? "" : cat("; or ", noPie)),
            failed.compilerOf(object)};
  if (const BuildTarget* owner = failed.compilerOf(object)) {
    // A flag of the project's own comes after that of the property. For a program, the property gives -fPIE
    // only.
    const bool byFlag = llvm::any_of(owner->flags, [](StringRef flags) {
      return flags.contains_insensitive("-fno-pi") || flags.contains_insensitive("-fpie");
    });
    return byFlag ? targetCommand(*owner, "target_compile_options", "-fPIC")
                  : targetProperty(*owner, "POSITION_INDEPENDENT_CODE ON");
  }
  if (origin.target != nullptr && origin.target->type == TargetType::External) {
    return {cat("add -DCMAKE_POSITION_INDEPENDENT_CODE=ON to the CMAKE_ARGS of external project ",
                origin.target->name, ", or -fPIC to the CFLAGS that configure it"),
            origin.target};
  }
  const std::string again =
      cat(object.image->member.empty() ? "compile " : "build ", fileName(object.path), " again with -fPIC");
  if (!isShared) return cat(noPie, "; or ", again);
  const Place shared = onDisk(object.path).parent() / cat("lib", libraryNameOf(object.path), ".so");
  return shared.type() == EntryType::File
             ? cat("link ", fileName(shared.path), " in place of ", fileName(object.path), "; or ", again)
             : again;
}

std::vector<InputFault> notPositionIndependent(const FailedLink& failed) {
  std::vector<InputFault> faults;
  const LinkLine& line = failed.link.line;
  if (failed.link.format != Format::Elf || (!line.shared && !line.positionIndependent)) return faults;
  FixedCode code(failed);
  std::set<std::pair<StringRef, const BuildTarget*>> said;
  for (const LinkedImage& object : failed.resolution.objects) {
    const auto worst = code.worstIn(*object.image);
    if (!worst) continue;
    const auto& [reference, effect] = *worst;
    const BuildTarget* owner = failed.compilerOf(object);
    const std::pair key(owner != nullptr ? StringRef() : StringRef(object.path), owner);
    if (said.contains(key)) continue;
    if (effect == InputFault::Effect::Fails) said.insert(key);
    faults.push_back({onDisk(object.path).display(),
                      {cat("relocation ", reference.relocation,
                           reference.symbol.empty() ? "" : cat(" against ", demangled(reference.symbol)),
                           " in ", failed.describe(object)),
                       cat("that code was compiled without -fPIC, but ",
                           line.shared ? "a shared library" : "a position-independent executable (PIE)",
                           " needs position-independent code"),
                       makePositionIndependent(failed, object, reference.symbol)},
                      effect});
  }
  return faults;
}

}  // namespace

const InputCause kNotPositionIndependent = {
    .name = "not-position-independent",
    .meaning = "Code that was compiled without `-fPIC` goes into a shared library or a PIE program.",
    .example = "A `STATIC` or `OBJECT` library is linked into a Python module: `recompile with -fPIC`.",
    .fix = "Set `POSITION_INDEPENDENT_CODE` on the target that compiles it.",
    .explain = notPositionIndependent};

}  // namespace linkproof
