// A plugin calls its program. Linking the definition into the plugin too would give it a state of its own.
#include "explain/causes.h"

namespace linkproof {
namespace {

constexpr StringRef kOpeners[] = {"dlopen",         "LoadLibrary",   "LoadLibraryA", "LoadLibraryW",
                                  "LoadLibraryExW", "g_module_open", "lt_dlopen",    "lt_dlopenext",
                                  "uv_dlopen",      "QPluginLoader", "QLibrary"};

/// The programs of a build that open libraries, with the sources of all that is linked into each.
LinkedSources sourcesOfOpeners(const Build& build) {
  LinkedSources found;
  for (const BuildTarget& program : build.targets) {
    if (program.type != TargetType::Executable) continue;
    Strings sources;
    for (const BuildTarget* part : build.closureOf(program)) {
      if (part == &program || part->type == TargetType::StaticLibrary ||
          part->type == TargetType::ObjectLibrary)
        llvm::copy_if(sourcesOf(*part), std::back_inserter(sources), isSourceFile);
    }
    const auto opens = [](const std::string& source) {
      return llvm::any_of(kOpeners, [&](StringRef name) { return SourceText::of(source).mentions(name); });
    };
    if (llvm::none_of(sources, opens)) continue;
    for (const std::string& source : sources) {
      found.sources.add(source);
      found.targets.push_back(&program);
    }
  }
  return found;
}

bool isPlugin(const Build& build, const BuildTarget& target) {
  static const Memo<const BuildTarget*, bool> known;
  return target.type == TargetType::Module ||
         (target.type == TargetType::SharedLibrary && known.get(&target, [&] {
           return llvm::none_of(build.targets, [&](const BuildTarget& other) {
             return llvm::is_contained(other.links, target.name);
           });
         }));
}

Answer programDoesNotExport(const Question& question) {
  if (question.target == nullptr || !isPlugin(*question.build, *question.target)) return std::nullopt;
  static const Memo<const Build*, LinkedSources> known;
  const LinkedSources& openers = known.get(question.build, [&] { return sourcesOfOpeners(*question.build); });
  const std::optional<size_t> source =
      openers.sources.firstDefining(question.name(), [](size_t) { return true; });
  if (!source) return std::nullopt;
  const BuildTarget& program = *openers.targets[*source];
  // On ELF the loader finds what the program exports. Elsewhere the plugin's link must see the program.
  const bool mustLink = question.failed != nullptr && question.format != Format::Elf &&
                        !llvm::is_contained(question.target->links, program.name);
  const bool isStrict = question.failed != nullptr && question.format == Format::Elf;
  if (program.exports && !mustLink && !isStrict) return std::nullopt;
  Strings steps;
  if (!program.exports) steps.push_back(targetProperty(program, "ENABLE_EXPORTS ON").text);
  if (mustLink && question.format == Format::Pe) {
    steps.push_back(question.failed->link.line.microsoft
                        ? targetProperty(program, "WINDOWS_EXPORT_ALL_SYMBOLS ON").text
                        : targetCommand(program, "target_link_options", "LINKER:--export-all-symbols").text);
  }
  if (mustLink) steps.push_back(linkLine(*question.target, {program.name}).text);
  if (isStrict) steps.push_back(cat("link ", question.target->name, " without --no-undefined and -z defs"));
  return Explanation{
      .reason = cat("the program ", program.name, " defines it, in ",
                    onDisk(openers.sources.path(*source)).display(), ", but ",
                    program.exports ? "the plugin is linked as if nothing did" : "does not export it"),
      .fix = {llvm::join(steps, " and then "), program.exports ? question.target : &program}};
}

}  // namespace

const Cause kProgramDoesNotExport = {
    .name = "program-does-not-export",
    .meaning =
        "A plugin uses a symbol that a program of this build defines, and the program does not export it.",
    .example = "A `MODULE` calls `log_message`, which is in the executable that opens it with `dlopen`.",
    .fix = "Set `ENABLE_EXPORTS` on the program. On macOS and Windows, link the plugin to the program too.",
    .explain = programDoesNotExport};

}  // namespace linkproof
