// Q_OBJECT declares virtual functions and signals that Qt's moc defines, in a source file that it writes.
#include "explain/causes.h"

namespace linkproof {
namespace {

/// The line of Q_OBJECT in the body of a class, if `member` is empty or is one of its signals.
std::optional<SourceLine> findQObject(const SourceText& text, StringRef type, StringRef member) {
  for (const size_t at : text.offsetsOf(type)) {
    const StringRef after = text.code().substr(at + type.size()).ltrim();
    const StringRef body = after.substr(after.find_first_of("{;("));
    if (!body.starts_with("{") || !inTable("{* :* final*", after) || after.starts_with("::")) continue;
    const StringRef macro = body.take_front(body.find("};")).split("Q_OBJECT").first;
    if (!body.substr(macro.size()).starts_with("Q_OBJECT") || macro.contains("class ")) continue;
    const StringRef above = body.take_front(body.find(cat(" ", member, "(")));
    const StringRef section = above.take_front(above.rfind(":\n")).rtrim();
    if (member.empty() ||
        (above.size() < body.size() && (section.ends_with("signals") || section.ends_with("Q_SIGNALS"))))
      return text.lineAt(static_cast<size_t>(macro.end() - text.code().begin()));
  }
  return std::nullopt;
}

Fix runMoc(const Question& question, const SourceLine& line) {
  const BuildTarget* target = question.compiled();
  const std::string file = onDisk(line.file).display();
  if (target == nullptr) return cat("run moc on ", file, ", and compile and link the file that it writes");
  const auto owns = [&](const BuildTarget* other) {
    return other->isCompiled() && llvm::any_of(sourcesOf(*other), [&](StringRef source) {
             return fileStem(source) == fileStem(line.file);
           });
  };
  const std::vector<const BuildTarget*> closure = question.build->closureOf(*target);
  if (const auto owner = llvm::find_if(closure, owns); owner != closure.end()) target = *owner;
  Strings steps;
  if (supportDirectoryOf(*question.build, cat(target->name, "_autogen")).empty())
    steps.push_back(targetProperty(*target, "AUTOMOC ON").text);
  // AUTOMOC reads the listed headers, and one that lies beside a source of its name.
  const bool isRead = llvm::any_of(sourcesOf(*target), [&](StringRef source) {
    return source.rsplit('.').first == StringRef(line.file).rsplit('.').first;
  });
  if (isSourceFile(line.file)) {
    steps.push_back(cat("put #include \"", fileStem(line.file), ".moc\" at the end of ", file));
  } else if (const auto path = cmakePath(*question.build, *target, line.file);
             path && (!isRead || steps.empty())) {
    steps.push_back(targetCommand(*target, "target_sources", *path).text);
  }
  return {steps.empty() ? cat("list ", file, " among the target's sources") : llvm::join(steps, " and then "),
          target};
}

Answer mocNotRun(const Question& question) {
  const Name& name = question.name();
  if (!name.mangled || question.users.empty() || (name.special.empty() && name.scopes.empty()))
    return std::nullopt;
  const StringRef type = name.special.empty() ? name.scopes.back() : name.base;
  const bool isMocs = !name.special.empty() || inTable("staticMetaObject metaObject qt_*", name.base);
  const LinkedImage& user = question.users.front();
  const Origin& origin = originOf(question.build, user.path, user.image->member);
  static const Memo<const Origin*, std::vector<const SourceText*>> known;
  const auto& files = known.get(&origin, [&] {
    Strings paths = question.headers();
    if (llvm::none_of(paths, [](StringRef path) {
          return fileName(path) == "qobjectdefs.h" || fileName(path) == "qtmetamacros.h";
        }))
      llvm::erase_if(paths, [](StringRef path) { return path.starts_with("/usr/"); });
    llvm::erase_if(paths, [](StringRef path) {
      return path.contains("/include/c++/") || fileName(parentPath(path)).starts_with("Qt");
    });
    paths.push_back(origin.source);
    std::vector<const SourceText*> found;
    for (const std::string& path : paths) {
      if (StringRef(readText(onDisk(path)).value_or("")).contains("Q_OBJECT"))
        found.push_back(&SourceText::of(path));
    }
    return found;
  });
  for (const SourceText* file : files) {
    const std::optional<SourceLine> line = findQObject(*file, type, isMocs ? "" : StringRef(name.base));
    if (!line) continue;
    return Explanation{.reason = cat("class ", type, " has Q_OBJECT, at ", line->display(),
                                     ", but Qt's moc was not run on it, or its output is not linked"),
                       .fix = runMoc(question, *line)};
  }
  return std::nullopt;
}

}  // namespace

const Cause kMocNotRun = {
    .name = "moc-not-run",
    .meaning = "A class has `Q_OBJECT`, and Qt's `moc` has not been run on it.",
    .example = "`undefined reference to vtable for Window`, in a target without `AUTOMOC`.",
    .fix = "Set `AUTOMOC`, and list the class's header among the target's sources.",
    .explain = mocNotRun};

}  // namespace linkproof
