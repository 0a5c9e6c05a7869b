#include "consumers/advice.h"

namespace linkproof {
namespace {

/// Whether `-l` finds a library with the directories that the link already has.
bool isInReach(const std::string& path, const Link& link, const Strings& added) {
  const std::optional<std::string> directory = disk().realPath(parentPath(path).str());
  const auto isIt = [&](const std::string& other) { return disk().realPath(other) == directory; };
  return (llvm::any_of(link.line.libraryDirectories, isIt) || isIt(joinPath(link.line.sysroot, "usr/lib"))) &&
         llvm::none_of(added, [&](StringRef flag) { return flag.consume_front("-L") && isIt(flag.str()); });
}

/// The exported target or `.pc` file beside a consumer that is for a library.
const Consumer* siblingFor(const std::string& path, const Consumer& consumer, llvm::ArrayRef<Attempted> all) {
  for (const auto& [other, link] : all) {
    if (other.kind == consumer.kind && other.file == consumer.file && other.wholes.size() == 1 &&
        fileStem(other.wholes.front().path) == fileStem(path))
      return &other;
  }
  return nullptr;
}

std::string nameInProject(const Consumer& consumer, const Build* build) {
  const BuildTarget* target = targetBehind(consumer, build);
  const StringRef name = consumer.name;
  return target != nullptr ? target->name : name.substr(name.rfind(':') + 1).str();
}

/// CMake refuses a call with a keyword for a target that has had one without.
StringRef keywordFor(const Consumer& consumer, const Build* build) {
  const BuildTarget* target = targetBehind(consumer, build);
  if (target == nullptr) return " PRIVATE ";
  const std::vector<Call> calls = callsIn(joinPath(target->directory, "CMakeLists.txt"));
  // The project may hold its name in a variable.
  const bool isSpelledOut = findCommand(target->directory, "add_library", target->name).has_value();
  bool hasPlain = false;
  for (const Call& call : calls) {
    if (call.command != "target_link_libraries" || call.arguments.size() < 2) continue;
    const StringRef name = call.arguments[0];
    if (name != target->name && (isSpelledOut || !name.contains("${"))) continue;
    if (inTable("PRIVATE PUBLIC INTERFACE LINK_PRIVATE LINK_PUBLIC", call.arguments[1])) return " PRIVATE ";
    hasPlain =
        hasPlain || name == target->name || findCommand(target->directory, "add_library", name).has_value();
  }
  return hasPlain ? " " : " PRIVATE ";
}

std::string cmakeAdvice(const Consumer& consumer, llvm::ArrayRef<UnlinkedLibrary> libraries, const Link& link,
                        llvm::ArrayRef<Attempted> all, const Build* build) {
  Strings items;
  Strings steps;
  for (const auto& [path, target, description] : libraries) {
    if (const Consumer* sibling = siblingFor(path, consumer, all)) {
      addOnce(items, nameInProject(*sibling, build));
    } else if (target != nullptr && target->isCompiled()) {
      addOnce(items, target->name);
      addOnce(steps, cat("add ", target->name, " to install(TARGETS ... EXPORT)"));
    } else if (isInReach(path, link, consumer.flags)) {
      addOnce(items, linkName(path));
    } else {
      addOnce(items, cat("\"", path, "\""));
    }
  }
  steps.insert(steps.begin(), cat("target_link_libraries(", nameInProject(consumer, build),
                                  keywordFor(consumer, build), llvm::join(items, " "), ")"));
  return llvm::join(steps, "; and ");
}

std::string pcAdvice(const Consumer& consumer, llvm::ArrayRef<UnlinkedLibrary> libraries, const Link& link) {
  Strings flags;
  for (const auto& [path, target, description] : libraries) {
    const bool ofBuild = target != nullptr && target->isCompiled();
    if (!ofBuild && !isInReach(path, link, {})) addOnce(flags, cat("-L", parentPath(path)));
    addOnce(flags, cat("-l", linkName(path)));
  }
  // pkg-config refuses a field that is given twice.
  const std::string field = consumer.isStatic ? "Libs.private:" : "Libs:";
  const std::string text = readText(onDisk(consumer.file)).value_or("");
  for (const StringRef line : lines(text)) {
    if (line.starts_with(field))
      return cat("change the line in ", fileName(consumer.file), " to: ", line, " ", llvm::join(flags, " "));
  }
  return cat("add this line to ", fileName(consumer.file), ": ", field, " ", llvm::join(flags, " "));
}

}  // namespace

StringRef linkName(StringRef path) {
  StringRef name = fileName(path).split(".so.").first;
  for (const StringRef ending : {".a", ".dll", ".so", ".dylib", ".tbd", ".lib"}) name.consume_back(ending);
  name.consume_front("lib");
  return name;
}

const BuildTarget* targetBehind(const Consumer& consumer, const Build* build) {
  if (build == nullptr || consumer.wholes.size() != 1) return nullptr;
  const std::string& path = consumer.wholes.front().path;
  const auto isStatic = [](StringRef file) {
    return inTable("*.a *.lib", file) && !file.ends_with(".dll.a");
  };
  for (const BuildTarget* target : build->withStem(fileStem(path))) {
    if (target->isCompiled() && target->isLibrary() && isStatic(target->files.front()) == isStatic(path))
      return target;
  }
  return nullptr;
}

std::string declarationAdvice(const Consumer& consumer, llvm::ArrayRef<UnlinkedLibrary> libraries,
                              const Link& link, llvm::ArrayRef<Attempted> all, const Build* build) {
  return consumer.kind == Consumer::Kind::PkgConfig ? pcAdvice(consumer, libraries, link)
                                                    : cmakeAdvice(consumer, libraries, link, all, build);
}

}  // namespace linkproof
