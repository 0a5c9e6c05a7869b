// For a Mac, with its own compiler. Chained fixups make dyld bind everything at launch.
#include "base/text.h"
#include "differential/graph.h"

namespace linkproof {

std::string machOScript(unsigned seed) {
  Dice dice(seed);
  const std::vector<Library> all = randomLibraries(dice);
  std::string script = R"sh(
    mkdir a b; D=(-DIMPORTED= '-DHIDDEN=__attribute__((visibility("hidden")))' -mmacosx-version-min=12.0)
    other=x86_64; [[ $(uname -m) != x86_64 ]] || other=arm64
    shared() { compile cc "$1" "$2" -dynamiclib -install_name "@rpath/${1##*/}" "${D[@]}" "${@:3}"; }
  )sh";
  for (size_t index = 0; index + 1 < all.size(); ++index) {
    script +=
        cat("shared link/lib", all[index].name, ".dylib '", sourceOf(all, index, false, nullptr), "'\n");
  }
  for (size_t index = 0; index < all.size(); ++index) {
    const Library& library = all[index];
    const bool program = index + 1 == all.size();
    const std::string source = sourceOf(all, index, true, &dice);
    std::string flags = " -Llink";
    for (const StringRef directory : {"a", "b"}) {
      if (dice.percent(program ? 85 : 40))
        flags +=
            cat(" -Wl,-rpath,", dice.percent(50) ? "@loader_path" : "@executable_path", "/../", directory);
    }
    const bool reexports = library.damage == Damage::Moved && dice.percent(50);
    if (reexports) flags += cat(" -Wl,-reexport-l", all[library.movedTo].name);
    for (const size_t other : library.needs) {
      if (!reexports || other != library.movedTo)
        flags += cat(dice.percent(10) ? " -Wl,-weak-l" : " -l", all[other].name);
    }
    const std::string file = cat("/lib", library.name, ".dylib");
    if (program) {
      script += cat("compile cc bin/app '", source, "int main(void) { return 0; }' \"${D[@]}\"", flags, "\n");
    } else if (library.damage != Damage::Absent) {
      script += cat("shared ", library.directory, file, " '", source, "'", flags, "\n");
    }
    if (!program && dice.percent(12)) {
      script += cat("shared ", library.directory == "a" ? "b" : "a", file, " 'int stale;'",
                    dice.percent(70) ? " -arch $other" : "", "\n");
    }
  }
  return script;
}

}  // namespace linkproof
