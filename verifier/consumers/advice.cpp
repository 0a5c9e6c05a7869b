#include "consumers/advice.h"

#include "explain/advice.h"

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
    } else if (!libraryNameOf(path).empty() && isInReach(path, link, consumer.flags)) {
      addOnce(items, libraryNameOf(path));
    } else {
      addOnce(items, cat("\"", path, "\""));
    }
  }
  const std::string linked = llvm::join(items, " ");
  const BuildTarget* user = targetBehind(consumer, build);
  steps.insert(steps.begin(), user != nullptr ? linkLine(*user, {linked}).text
                                              : cat("target_link_libraries(", nameInProject(consumer, build),
                                                    " PRIVATE ", linked, ")"));
  // Without the project, only the export name is known, which may not be the target's own.
  return cat(user != nullptr ? "" : cat("for the target that is exported as ", consumer.name, ", "),
             "in the library's CMakeLists.txt, add ", llvm::join(steps, "; and "));
}

std::string pcAdvice(const Consumer& consumer, llvm::ArrayRef<UnlinkedLibrary> libraries, const Link& link) {
  Strings flags;
  for (const auto& [path, target, description] : libraries) {
    const bool ofBuild = target != nullptr && target->isCompiled();
    if (!ofBuild && !isInReach(path, link, {})) addOnce(flags, cat("-L", parentPath(path)));
    addOnce(flags, libraryNameOf(path).empty() ? path : cat("-l", libraryNameOf(path)));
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
