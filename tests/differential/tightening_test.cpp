// What only describes the target never turns an error into less: not an option, not packing the files, and
// not a healthy neighbour. A case is one broken input with one such change. LINKPROOF_TEST_SCALE multiplies
// their number, to 5,040 in all at 15, and LINKPROOF_TEST_SEED is the first seed.
#include <llvm/Support/DJB.h>

#include <functional>
#include <map>
#include <regex>
#include <set>

#include "base/json.h"
#include "base/path.h"
#include "differential/graph.h"
#include "support/sandbox.h"

namespace linkproof {
namespace {

/// The name of a file, a package's member or a library. Windows ignores its case.
std::string bareName(StringRef path) {
  return fileName(path.substr(path.rfind('!') + 1)).lower();
}

struct ReportedError {
  std::string file;
  std::string rule;
  std::string cause;
  std::string library;
  std::string symbol;

  bool isOfMissingLibrary() const { return inTable("library-not-found external-dependency", rule); }
  /// These rules, and no other, may take each other's place when a library is sought in another way.
  bool isOfUnusableLibrary() const {
    return isOfMissingLibrary() ||
           inTable("arch-mismatch platform-mismatch version-unresolved file-unreadable load-refused", rule);
  }

  /// An error about anything else, such as a tag or a slice that was asked for, must not hide a lost one.
  bool isSameFaultAs(const ReportedError& other) const {
    if (file != other.file) return false;
    if (rule == "symbol-unresolved") return rule == other.rule && symbol == other.symbol;
    if (rule == "load-refused" && rule == other.rule) return cause == other.cause;
    return library == other.library &&
           (rule == other.rule || (!library.empty() && isOfUnusableLibrary() && other.isOfUnusableLibrary()));
  }
};

struct Answer {
  std::string command;
  int status = 0;
  std::vector<ReportedError> errors;
  std::string findings;  ///< of every severity, for people

  friend std::ostream& operator<<(std::ostream& out, const Answer& answer) {
    return out << answer.command << "\nexit " << answer.status << "\n" << answer.findings;
  }
};

/// The libraries that each file of a tree names, as LLVM reads them.
class NeededLibraries {
 public:
  explicit NeededLibraries(StringRef dump) {
    std::string file;
    bool inList = false;
    for (StringRef line : lines(dump)) {
      if (line.consume_front("File: ")) {
        needs_[file = bareName(line)];
      } else if (line == "NeededLibraries [" || line == "]") {
        inList = line != "]";
      } else if (inList) {
        needs_[file].insert(bareName(line));
      }
    }
  }

  /// Whether the want of a library of the tree keeps the loader from reaching `error`: that is in the library
  /// or in what it loads, or is about a symbol that may come from there.
  bool hides(const std::string& library, const ReportedError& error) const {
    return needs_.contains(library) &&
           (loadedWith(library).contains(error.file) ||
            (error.rule == "symbol-unresolved" && loadedWith(error.file).contains(library)));
  }

 private:
  std::set<std::string> loadedWith(const std::string& file) const {
    std::set<std::string> loaded;
    for (Strings pending = {file}; !pending.empty();) {
      const auto found = needs_.find(pending.back());
      pending.pop_back();
      if (found != needs_.end() && loaded.insert(found->first).second)
        llvm::append_range(pending, found->second);
    }
    return loaded;
  }

  std::map<std::string, std::set<std::string>> needs_;
};

/// The files that had errors and have none of them left, each with the rule of its first.
std::map<std::string, std::string> filesLetOff(const Answer& before, const Answer& after,
                                               const NeededLibraries& needed) {
  // A library that was missing before hid nothing that was reported then.
  const auto isNewlyMissing = [&](const ReportedError& error) {
    return error.isOfMissingLibrary() && llvm::none_of(before.errors, [&](const ReportedError& old) {
             return old.isOfMissingLibrary() && old.library == error.library;
           });
  };
  std::map<std::string, std::string> files;
  for (const ReportedError& old : before.errors) files.emplace(old.file, old.rule);
  for (const ReportedError& old : before.errors) {
    for (const ReportedError& error : after.errors) {
      if (old.isSameFaultAs(error) || (isNewlyMissing(error) && needed.hides(error.library, old)))
        files.erase(old.file);
    }
  }
  return files;
}

struct TargetSystem {
  std::string arch;
  Strings specs;  ///< that fit it
  std::string minOs;
  Strings wheelTags;
  std::string npmFields;
  std::string neighbours;  ///< builds a library, a program and a Python module in near/
};

TargetSystem linuxWith(const std::string& compiler, const std::string& arch) {
  const bool musl = compiler == "musl-gcc";
  return {arch,
          musl ? Strings{"alpine-3.20"} : Strings{"manylinux_2_28", "debian-12", "glibc-2.36"},
          musl ? "1.2" : "2.28",
          {"linux_" + arch, (musl ? "musllinux_1_2_" : "manylinux_2_36_") + arch},
          cat(R"("os": ["linux"], "cpu": [")", arch == "x86_64" ? "x64" : "arm64", R"("], "libc": [")",
              musl ? "musl" : "glibc", "\"]"),
          cat("export CC=", compiler, R"sh(
            lib near/libnear.so 'int near_function(void) { return 0; }'
            exe near/near 'int main(void) { return 0; }'
            elf near/nearby.so 'void* PyModuleDef_Init(void*); static long def[13];
              void* PyInit_nearby(void) { return PyModuleDef_Init(def); }' -shared -fPIC)sh")};
}

TargetSystem intelMac() {
  return {"x86_64",
          {"macos-11.0", "macos-12.0"},
          "12.0",
          {"macosx_12_0_x86_64"},
          R"("os": ["darwin"], "cpu": ["x64"])",
          R"sh(ARCH=x86_64
            dylib near/libnear.dylib 'int near_function(void) { return 0; }'
            macexe near/near 'int main(void) { return 0; }'
            bundle near/nearby.so 'void* PyModuleDef_Init(void*); static long def[13];
              void* PyInit_nearby(void) { return PyModuleDef_Init(def); }')sh"};
}

TargetSystem windowsX64() {
  return {"x86_64",
          {"windows-10"},
          "10",
          {"win_amd64"},
          R"("os": ["win32"], "cpu": ["x64"])",
          R"sh(dll near/near.dll 'int near_function(void) { return 0; }' -nostdlib -e near_function
            winexe near/near.exe 'int start(void) { return 0; }' -nostdlib -e start
            dll near/nearby.pyd 'void* PyInit_nearby(void) { return 0; }' -nostdlib -e 0)sh"};
}

struct Specimen {
  std::string script;
  std::string named;  ///< the file to ask about, if one can be asked about with no option
  /// It is a program or has a host's entry point, so that nothing else in a package can be what loads it.
  bool standsAlone = true;
};

/// Every other ELF graph has libx0.so.1 for libx0.so. Such a name could be one of the target's own libraries,
/// which invites doubt where there was an error.
std::string numberedIfEven(unsigned seed, const std::string& script) {
  if (seed % 2 != 0) return script;
  const std::string files = std::regex_replace(script, std::regex(R"(lib(x\d|absent)\.so)"), "$&.1");
  return std::regex_replace(files, std::regex(R"( -l(x\d))"), " -l:lib$1.so.1");
}

Specimen elfSpecimen(unsigned seed, const std::string& compiler, const std::string& otherTriple) {
  return {numberedIfEven(seed, elfScript(seed, compiler, otherTriple)), "bin/app"};
}

enum class Shape : uint8_t { File, Directory, Wheel, Npm, Tarball };
constexpr const char* kShapeNames[] = {"a file", "a directory", "a wheel", "an npm package", "a tarball"};

struct CheckedInput {
  Shape shape;
  std::string packing;  ///< makes `path` of the directory $tree, in the current one
  std::string path;
  Answer answer;
};

class Tightening : public Sandbox {
 protected:
  static constexpr unsigned kBrokenGraphs = 2;
  static constexpr unsigned kChangesOfEach = 28;

  void tighten(const TargetSystem& system, const std::function<Specimen(unsigned)>& specimenFor) {
    system_ = system;
    sh(system.neighbours);
    const std::string listing = sh("ls near");
    for (const StringRef name : lines(listing)) neighbours_.emplace_back(name);
    ASSERT_EQ(neighbours_.size(), 3U);
    const Answer healthy = ask("linkproof check --format json near/*");
    ASSERT_EQ(healthy.status, 0) << healthy;

    const unsigned wanted = kBrokenGraphs * setting("LINKPROOF_TEST_SCALE", 1);
    const unsigned first = setting("LINKPROOF_TEST_SEED", 1);
    unsigned graphs = 0;
    unsigned broken = 0;
    for (; broken < wanted && graphs < wanted * 10; ++graphs) {
      const Specimen specimen = specimenFor(first + graphs);
      SCOPED_TRACE(testing::Message() << "seed " << first + graphs << "\n" << specimen.script);
      broken += tryChanges(specimen) ? 1 : 0;
    }
    std::cout << graphs << " graphs, " << broken << " broken, " << cases_ << " cases\n";
    for (const auto& [kind, tally] : tallies_)
      std::cout << "  " << kind << ": " << tally.cases << " cases, " << tally.loosened << " loosened\n";
    EXPECT_EQ(broken, wanted) << "a verifier that finds nothing loses nothing";
  }

 private:
  struct Tally {
    unsigned cases = 0;
    unsigned loosened = 0;
  };

  /// False if the graph is not broken.
  bool tryChanges(const Specimen& specimen) {
    sh(cat("rm -rf case twin-* plain; mkdir case plain; cd case\n", specimen.script,
           "\nrm -rf link ./*.map ./*.def"));
    std::vector<CheckedInput> broken;
    const auto add = [&](CheckedInput input) {
      input.answer = ask(commandFor(input, "plain", "case", ""));
      EXPECT_EQ(input.answer.status, input.answer.errors.empty() ? 0 : 1) << input.answer;
      if (!input.answer.errors.empty()) broken.push_back(input);
      return input.answer;
    };
    if (!specimen.named.empty()) add({Shape::File, "", specimen.named});
    add({Shape::Directory});
    if (broken.empty()) return false;

    // One kind of decoy is text, which counts from 1.
    const NeededLibraries needed(sh(R"(find case -type f | while read -r file; do
        read -rn1 first <"$file"; [[ $first == 1 ]] || echo "$file"; done | xargs llvm-readobj-19 --needed-libs)"));
    Dice dice(llvm::djbHash(specimen.script));
    const unsigned last = cases_ + kChangesOfEach;
    const std::vector<CheckedInput> unpacked = broken;
    for (const Shape shape : {Shape::Wheel, Shape::Npm, Shape::Tarball}) {
      const Answer packed = add(randomPackage(dice, shape));
      for (const CheckedInput& input : unpacked) {
        if (input.shape == Shape::Directory || specimen.standsAlone)
          compare(cat("packing as ", nameOf(shape)), input.answer, packed, needed);
      }
    }
    while (cases_ < last) {
      // Half go to the first input, which is the named file if that is broken.
      const CheckedInput& input = broken[dice.percent(50) ? 0 : dice.below(broken.size())];
      const auto [kind, command] = randomChange(dice, input);
      compare(kind, input.answer, ask(command), needed);
    }
    return true;
  }

  static const char* nameOf(Shape shape) { return kShapeNames[static_cast<size_t>(shape)]; }
  static std::string oneOf(Dice& dice, const Strings& items) { return items[dice.below(items.size())]; }

  /// Checks `tree` in the input's shape. A package is made in the directory `place`, unless it is there.
  static std::string commandFor(const CheckedInput& input, const std::string& place, const std::string& tree,
                                const std::string& more) {
    const bool packed = !input.packing.empty();
    const std::string path = cat(packed ? place : tree, "/", input.path);
    return cat(packed
                   ? cat("[[ -f ", path, " ]] || (cd ", place, "; tree=../", tree, "; ", input.packing, ")\n")
                   : "",
               "linkproof check --format json ", path, more);
  }

  CheckedInput randomPackage(Dice& dice, Shape shape) const {
    if (shape == Shape::Wheel) {
      const std::string tag =
          "cp311-cp311-" + (dice.percent(10) ? "manylinux_2_17_s390x" : oneOf(dice, system_.wheelTags));
      return {shape, "mkdir stage && cp -a $tree stage/x && wheel " + tag, cat("x-1.0-", tag, ".whl")};
    }
    if (shape == Shape::Npm) {
      return {shape,
              cat(R"(cp -a $tree package && echo '{"name": "x", "version": "1.0.0")",
                  dice.percent(50) ? ", " + system_.npmFields : "",
                  "}' >package/package.json && tar --sort=name --hard-dereference -czf x-1.0.0.tgz package"),
              "x-1.0.0.tgz"};
    }
    const std::string file = oneOf(dice, {"x.tar", "x.tar.gz", "x.tar.zst"});
    return {shape,
            dice.percent(50) ? cat("tar --sort=name -caf ", file, " -C $tree .")
                             : cat("cp -a $tree x-1.0 && tar --sort=name -caf ", file, " x-1.0"),
            file};
  }

  /// What kind of change it is, and the command that checks the changed input.
  std::pair<std::string, std::string> randomChange(Dice& dice, const CheckedInput& input) const {
    const auto with = [&](const std::string& more) { return commandFor(input, "plain", "case", more); };
    if (dice.percent(45)) {
      const std::string option = randomOption(dice, dice.below(kOptionKinds));
      return {piecesOf(option, ' ').front().str(), with(option)};
    }
    if (dice.percent(45)) {
      std::set<size_t> kinds;
      for (const size_t count = 2 + dice.below(3); kinds.size() < count;)
        kinds.insert(dice.below(kOptionKinds));
      std::string options;
      for (const size_t kind : kinds) options += randomOption(dice, kind);
      return {"several options", with(options)};
    }
    const std::string neighbour = "near/" + oneOf(dice, neighbours_);
    if (input.shape == Shape::File || dice.percent(25))
      return {"a neighbour beside it", with(" " + neighbour)};
    const std::string directory = "joined/tree/" + oneOf(dice, {".", "a", "bin", "lib", "mods"});
    return {cat("a neighbour in ", input.shape == Shape::Directory ? "the directory" : "the package"),
            cat("rm -rf joined; mkdir joined; cp -a case joined/tree; mkdir -p ", directory, "; cp ",
                neighbour, " ", directory, "\n", commandFor(input, "joined", "joined/tree", ""))};
  }

  static constexpr size_t kOptionKinds = 7;

  std::string randomOption(Dice& dice, size_t kind) const {
    switch (kind) {
      case 0:
        return " --runs-on " + oneOf(dice, system_.specs);
      case 1:
        return " --runs-on " + oneOf(dice, {"manylinux_2_28", "debian-12", "glibc-2.36", "alpine-3.20",
                                            "macos-11.0", "windows-10", "python-3.9", "node-18"});
      case 2:
        return " --min-os " + (dice.percent(70) ? system_.minOs : oneOf(dice, {"2.17", "2.36", "11.0"}));
      case 3:
        return " --self-contained";
      case 4:
        return " --arch " +
               (dice.percent(60) ? system_.arch : oneOf(dice, {"x86_64", "arm64", "universal2"}));
      case 5:
        return " --strict";
      default:
        return " --runs-on " + oneOf(dice, {"python-3.9", "node-18"});
    }
  }

  /// Runs a script that ends with a check. With no report the status is never a verdict's, whatever failed.
  Answer ask(const std::string& command) const {
    const Result result = run(command);
    const auto report = llvm::expectedToOptional(parseJsonObject(result.output));
    const llvm::json::Array* findings = report ? report->getArray("findings") : nullptr;
    if (findings == nullptr)
      return {command, -1, {}, cat("no report, and exit ", result.status, "\n", result.output)};
    Answer answer{command, result.status};
    for (const llvm::json::Value& value : *findings) {
      const auto field = [&](StringRef key) {
        return value.getAsObject()->getString(key).value_or("").str();
      };
      answer.findings += cat("  ", field("severity"), "[", field("rule"), "] ", field("message"), "\n");
      if (field("severity") == "error")
        answer.errors.push_back({bareName(field("file")), field("rule"), field("cause"),
                                 bareName(field("library")), field("symbol")});
    }
    return answer;
  }

  void compare(const std::string& kind, const Answer& before, const Answer& after,
               const NeededLibraries& needed) {
    ++cases_;
    ++tallies_[kind].cases;
    Strings losses;
    for (const auto& [file, rule] : filesLetOff(before, after, needed))
      losses.push_back(cat(file, " loses ", rule));
    if (after.status != 1) losses.push_back(cat("the status is ", after.status));
    if (losses.empty()) return;
    ++tallies_[kind].loosened;
    ADD_FAILURE() << "with " << kind << ", " << llvm::join(losses, "; ") << "\nbefore: " << before
                  << "after: " << after;
  }

  TargetSystem system_;
  Strings neighbours_;
  unsigned cases_ = 0;
  std::map<std::string, Tally> tallies_;
};

TEST_F(Tightening, Glibc) {
  tighten(linuxWith("gcc", "x86_64"),
          [](unsigned seed) { return elfSpecimen(seed, "gcc", "aarch64-linux-gnu"); });
}

// The ELF tests start at seeds of their own, so that no two see one graph.
TEST_F(Tightening, Musl) {
  tighten(linuxWith("musl-gcc", "x86_64"),
          [](unsigned seed) { return elfSpecimen(100'000 + seed, "musl-gcc", "aarch64-linux-gnu"); });
}

TEST_F(Tightening, Arm64Glibc) {
  tighten(linuxWith("aarch64-linux-gnu-gcc", "aarch64"), [](unsigned seed) {
    return elfSpecimen(200'000 + seed, "aarch64-linux-gnu-gcc", "x86_64-linux-gnu");
  });
}

TEST_F(Tightening, MachO) {
  // The script is written for a Mac's own compiler.
  const std::string compiler =
      R"(cc() { clang-19 --target=x86_64-apple-macos12 -isysroot "$SDK" -fuse-ld=lld "$@"; })";
  tighten(intelMac(), [&](unsigned seed) { return Specimen{compiler + machOScript(seed), "bin/app"}; });
}

TEST_F(Tightening, Windows) {
  tighten(windowsX64(), [](unsigned seed) {
    return seed % 3 == 0 ? Specimen{windowsScript(seed, true), "mods/m.dll", false}
                         : Specimen{windowsScript(seed, false), "bin/app.exe"};
  });
}

TEST_F(Tightening, Plugins) {
  const std::string prelude =
      R"(LIBC=(/lib/x86_64-linux-gnu/libc.so.6); host() { gcc "$TOP/host.o" -rdynamic -o "$@"; }; )";
  sh(prelude + R"(TOP=.; obj host.o 'int from_host(void) { return 0; } int main(void) { return 0; }'
      host host; host host-with-rpath -Wl,--disable-new-dtags,-rpath,'$ORIGIN/../lib')");
  // The other ways of asking need --host.
  tighten(linuxWith("gcc", "x86_64"), [&](unsigned seed) {
    const bool alone = seed % 3 != 0;
    const std::string script = pluginScript(seed, alone ? Asking::Alone : Asking::WholeDirectory);
    return Specimen{cat(prelude, "TOP=..\n", numberedIfEven(seed, script)), alone ? "mods/m.so" : ""};
  });
}

}  // namespace
}  // namespace linkproof
