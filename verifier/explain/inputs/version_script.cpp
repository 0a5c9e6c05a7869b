// Since release 16, lld refuses a version script that names a symbol which the link does not define.
#include <llvm/ADT/StringSet.h>

#include "explain/causes.h"

namespace linkproof {
namespace {

std::string versionScriptOf(const Link& link) {
  Strings words;
  for (const StringRef word : link.driverCommand) {
    for (const StringRef piece : piecesOf(word, ',')) words.push_back(piece.str());
  }
  if (llvm::is_contained(words, "--undefined-version")) return "";
  for (size_t index = 0; index < words.size(); ++index) {
    const auto [option, value] = StringRef(words[index]).ltrim('-').split('=');
    if (option == "version-script")
      return !value.empty() || index + 1 == words.size() ? value.str() : words[index + 1];
  }
  return "";
}

std::vector<InputFault> versionScriptNamesNothing(const FailedLink& failed) {
  std::vector<InputFault> faults;
  const std::string path =
      linkerOf(failed.link) == Linker::Lld && failed.resolution.complete ? versionScriptOf(failed.link) : "";
  if (path.empty()) return faults;
  llvm::StringSet<> defined;
  for (const LinkedImage& object : failed.resolution.objects) {
    object.image->symbols->forEach([&](const Symbol& symbol) {
      if (symbol.defined && symbol.external) defined.insert(symbol.name);
    });
  }
  const SourceText& script = SourceText::of(absolutePath(path));
  const StringRef code = script.code();
  // The names in an `extern "C++"` block are demangled, so the search ends there.
  for (const StringRef statement : llvm::split(code.take_front(code.find("extern")), ';')) {
    const StringRef name = statement.substr(statement.find_last_of(":{") + 1).trim();
    if (name.empty() || firstWordOf(name) != name || defined.contains(name)) continue;
    faults.push_back(
        {onDisk(path).display(),
         {.reason = cat("the version script names ", name, ", but no file in the link defines that symbol"),
          .fix = {cat("remove ", name,
                      " from the script; if only some configurations define it, link with "
                      "-Wl,--undefined-version"),
                  failed.target, script.lineAt(static_cast<size_t>(name.data() - code.data()))}},
         InputFault::Effect::MayFail});
    break;
  }
  return faults;
}

}  // namespace

const InputCause kVersionScriptNamesNothing = {
    .name = "version-script-symbol-missing",
    .meaning = "A version script names a symbol that the link does not define, which lld refuses.",
    .example = "`version script assignment of 'V1' to symbol 'f' failed: symbol not defined`.",
    .fix = "Remove the name, or link with `--undefined-version`.",
    .explain = versionScriptNamesNothing};

}  // namespace linkproof
