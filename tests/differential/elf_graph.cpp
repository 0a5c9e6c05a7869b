#include "base/text.h"
#include "differential/graph.h"

namespace linkproof {
namespace {

std::string runPathFlags(Dice& dice, bool program) {
  if (dice.percent(program ? 2 : 20)) return "";
  constexpr const char* kLists[] = {"$ORIGIN/../a:$ORIGIN/../b",
                                    "$ORIGIN/../b:$ORIGIN/../a",
                                    "${ORIGIN}/../a:/none:$ORIGIN/../b",
                                    "$ORIGIN/../a:$ORIGIN/../b/",
                                    "$ORIGIN/../b:$ORIGIN/../a",
                                    "$ORIGIN/../a",
                                    "$ORIGIN"};
  return cat(" -Wl,--", dice.percent(program ? 65 : 40) ? "disable" : "enable", "-new-dtags,-rpath,'",
             kLists[dice.below(program ? 5 : 7)], "'");
}

std::string versionFlags(size_t version) {
  constexpr const char* kScripts[] = {"", "one", "two", "other"};
  return version == 0 ? "" : cat(" -Wl,--version-script=", kScripts[version], ".map -Wl,--undefined-version");
}

std::string decoy(Dice& dice, const Library& library, const std::string& otherTriple) {
  const std::string path = cat(library.directory == "a" ? "b" : "a", "/lib", library.name, ".so");
  switch (dice.below(4)) {
    case 0:
      return cat("seq 500 >", path, "\n");
    case 1:
      return cat("lib ", path, " 'int stale;' -nostdlib\n");
    default:
      return cat("bare ", otherTriple, " ", path, " 'int x; int* p = &x;'\n");
  }
}

}  // namespace

std::string elfScript(unsigned seed, const std::string& compiler, const std::string& otherTriple) {
  Dice dice(seed);
  const std::vector<Library> all = randomLibraries(dice);
  std::string script = cat("export CC=", compiler, R"sh(
    mkdir a b; D=(-DIMPORTED= '-DHIDDEN=__attribute__((visibility("hidden")))' -Wl,--unresolved-symbols=ignore-all -pipe)
    echo 'V1 { f_*; d_*; };' >one.map; echo 'V1 { d_*; }; V2 { f_*; } V1;' >two.map; echo 'V1 { f_*; d_*; }; V2 {} V1;' >other.map
  )sh");
  std::vector<size_t> versions;
  for (size_t index = 0; index + 1 < all.size(); ++index) {
    versions.push_back(dice.percent(50) ? 0 : 1 + dice.below(2));
    script += cat("lib link/lib", all[index].name, ".so '", sourceOf(all, index, false, nullptr),
                  "' -nostdlib", versionFlags(versions.back()), "\n");
  }
  for (size_t index = 0; index < all.size(); ++index) {
    const Library& library = all[index];
    const bool program = index + 1 == all.size();
    const std::string source = sourceOf(all, index, true, &dice);
    std::string flags = cat(" \"${D[@]}\" -Llink", runPathFlags(dice, program));
    // Now and then a library is underlinked, and loads only if something else brings what it needs.
    for (const size_t other : library.needs)
      flags += program || dice.percent(96) ? cat(" -l", all[other].name) : "";
    if (dice.percent(20)) flags += " -Wl,--hash-style=sysv";
    if (program) {
      script += cat("exe bin/app '", source, "int main(void) { return 0; }'", flags,
                    dice.percent(50) ? " -fno-pie -no-pie" : " -fPIC", "\n");
      break;
    }
    // glibc 2.36 aborts on a versioned import from a library with no version table at all, so each uses libc.
    const size_t version = dice.percent(10) ? dice.below(4) : versions[index];
    const std::string builder = dice.percent(85) ? "lib " : "elf ";  // the second has no soname
    if (library.damage != Damage::Absent) {
      script += cat(builder, library.directory, "/lib", library.name, ".so '", source,
                    "int getpid(void); static void* p = getpid;' -shared -fPIC", flags, versionFlags(version),
                    "\n");
    }
    if (dice.percent(8)) script += decoy(dice, library, otherTriple);
  }
  return script;
}

}  // namespace linkproof
