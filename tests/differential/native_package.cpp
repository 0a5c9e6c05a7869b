// Node binds lazily, so each entry point uses all that its module imports, and each library's function too.
#include "differential/native_package.h"

#include <filesystem>
#include <set>

#include "differential/graph.h"

namespace linkproof {
namespace {

enum class Trait : uint8_t {
  NoRunPath,
  RunPathOneOff,
  SiblingHasRunPath,
  LibraryLeftOut,
  Symlink,
  HardLink,
  FunctionMissing,
  GlobalMissing,
  OtherHost,
  ExpFinite,
  StaticTls,
  EmptyFile,
  DebugFile,
  WrongEntry,
  Sanitized,
  CtypesLacksSymbol,
  CtypesStaticTls,
  RunPathOfArchive,
  Sibling,
  SpareSymlink,
  SpareHardLink,
  WeakImport,
  VersionedExp,
  HarmlessTls,
  Ctypes,
  Platlib,
};

struct TraitFacts {
  Trait trait;
  const char* name;
  bool flaw;
  bool wheelOnly = false;
};

constexpr TraitFacts kTraits[] = {
    {Trait::NoRunPath, "no run path", true},
    {Trait::RunPathOneOff, "a run path one level off", true},
    {Trait::SiblingHasRunPath, "only a sibling has the run path", true},
    {Trait::LibraryLeftOut, "a library left out", true},
    {Trait::Symlink, "a library as a symlink", true},
    {Trait::HardLink, "a library as a hard link", true},
    {Trait::FunctionMissing, "a missing function", true},
    {Trait::GlobalMissing, "a missing global", true},
    {Trait::OtherHost, "another host's API", true},
    {Trait::ExpFinite, "__exp_finite with no version", true},
    {Trait::StaticTls, "large initial-exec TLS", true},
    {Trait::EmptyFile, "an empty module", true},
    {Trait::DebugFile, "a debug-only module", true},
    {Trait::WrongEntry, "a wrong entry point", true},
    {Trait::Sanitized, "ASan", true},
    {Trait::CtypesLacksSymbol, "a ctypes library that lacks a symbol", true, true},
    {Trait::CtypesStaticTls, "a ctypes library with static TLS", true, true},
    {Trait::RunPathOfArchive, "a run path that holds only before platlib is moved", true, true},
    {Trait::Sibling, "a sibling", false},
    {Trait::SpareSymlink, "a symlink that nothing needs", false},
    {Trait::SpareHardLink, "a hard link that nothing needs", false},
    {Trait::WeakImport, "a weak import", false},
    {Trait::VersionedExp, "exp from libm", false},
    {Trait::HarmlessTls, "small or dynamic TLS", false},
    {Trait::Ctypes, "a ctypes library", false, true},
    {Trait::Platlib, "platlib", false, true},
};

/// C declarations, and the terms of a sum that uses them.
struct Code {
  std::string declarations;
  std::string uses;
  std::string flags;

  void add(const std::string& declaration, const std::string& use) {
    declarations += declaration + "\n";
    uses += " + " + use;
  }
  void addCall(const std::string& function) { add(cat("int ", function, "(void);"), function + "()"); }
  void addGlobal(const std::string& name) { add(cat("extern int ", name, ";"), name); }
  void addTls(const std::string& name, size_t size, StringRef model) {
    add(cat("__thread char ", name, "[", size, "] __attribute__((tls_model(\"", model, "\")));"),
        name + "[0]");
  }
  std::string asFunction(const std::string& head) const {
    return cat(declarations, head, "(void) { return 0", uses, "; }\n");
  }
};

class PackageMaker {
 public:
  PackageMaker(unsigned seed, Installer installer, std::string python)
      : dice_(seed * 2 + (installer == Installer::Pip ? 0 : 1)),
        wheel_(installer == Installer::Pip),
        python_(std::move(python)) {
    package_.name = cat("p", seed);
    chooseTraits(seed);
    const std::string& name = package_.name;
    moduleDirectory_ =
        name + (wheel_ ? oneOf({"", "/sub"}) : oneOf({"", "/build/Release", "/prebuilds/linux-x64"}));
    libraryDirectory_ = oneOf({moduleDirectory_, name + "/lib", name + (wheel_ ? ".libs" : "/vendor/lib")});
    if (has(Trait::RunPathOfArchive)) libraryDirectory_ = name + ".libs";
    // A file that is no module says that it should be one only by the tag in its name.
    const bool tagged = hasAny({Trait::EmptyFile, Trait::DebugFile, Trait::WrongEntry}) || dice_.percent(80);
    suffix_ = !wheel_   ? ".node"
              : !tagged ? ".so"
                        : oneOf({cat(".cpython-", python_, "-x86_64-linux-gnu.so"), ".abi3.so"});
    hasLibrary_ = hasAny({Trait::NoRunPath, Trait::RunPathOneOff, Trait::SiblingHasRunPath,
                          Trait::LibraryLeftOut, Trait::RunPathOfArchive}) ||
                  hasLink() || dice_.percent(60);
  }

  NativePackage make() && {
    line(cat("rm -rf stage; mkdir -p stage/", moduleDirectory_, "; cd stage"));
    writeCode();
    if (hasLibrary_) addLibraries();
    addModules();
    if (hasAny({Trait::Ctypes, Trait::CtypesLacksSymbol, Trait::CtypesStaticTls})) addCtypesLibrary();
    if (hasLibrary_) storeLibraries();
    wheel_ ? packWheel() : packForNpm();
    return std::move(package_);
  }

 private:
  /// Every other seed takes the next flaw in turn, so that a short run meets them all.
  void chooseTraits(unsigned seed) {
    std::vector<const TraitFacts*> flaws;
    std::vector<const TraitFacts*> chosen;
    for (const TraitFacts& facts : kTraits) {
      if (facts.wheelOnly && !wheel_) continue;
      if (facts.flaw) flaws.push_back(&facts);
      if (!facts.flaw && dice_.percent(20)) chosen.push_back(&facts);
    }
    if (seed % 2 == 0) {
      chosen.push_back(flaws[seed / 2 % flaws.size()]);
      if (dice_.percent(10)) addOnce(chosen, flaws[dice_.below(flaws.size())]);
    }
    for (const TraitFacts* facts : chosen) {
      traits_.insert(facts->trait);
      package_.traits.emplace_back(facts->name);
      package_.sound = package_.sound && !facts->flaw;
    }
  }

  bool has(Trait trait) const { return traits_.contains(trait); }
  bool hasAny(std::initializer_list<Trait> traits) const {
    return llvm::any_of(traits, [&](Trait trait) { return has(trait); });
  }
  bool hasLink() const {
    return hasAny({Trait::Symlink, Trait::HardLink, Trait::SpareSymlink, Trait::SpareHardLink});
  }
  std::string oneOf(const Strings& items) { return items[dice_.below(items.size())]; }
  void line(const std::string& text) { package_.script += text + "\n"; }
  std::string libraryPath(const std::string& file) const { return cat(libraryDirectory_, "/", file); }

  void writeCode() {
    const auto somewhere = [&]() -> Code& { return hasLibrary_ && dice_.percent(40) ? library_ : core_; };
    if (has(Trait::FunctionMissing)) somewhere().addCall("gone_function");
    if (has(Trait::GlobalMissing)) somewhere().addGlobal("gone_global");
    if (has(Trait::OtherHost)) core_.addCall(wheel_ ? "luaL_newstate" : "Py_IsInitialized");
    if (has(Trait::ExpFinite)) somewhere().add("double __exp_finite(double);", "__exp_finite(1)");
    if (has(Trait::StaticTls))
      somewhere().addTls("large", dice_.percent(50) ? 16'384 : 100'000, "initial-exec");
    if (has(Trait::WeakImport))
      somewhere().add("__attribute__((weak)) int optional(void);", "(optional ? optional() : 0)");
    if (has(Trait::HarmlessTls)) {
      const bool small = dice_.percent(50);
      somewhere().addTls("harmless", small ? 32 : 100'000, small ? "initial-exec" : "global-dynamic");
    }
    if (has(Trait::VersionedExp)) {
      Code& code = somewhere();
      code.add("double exp(double); static volatile double power;", "exp(power)");
      code.flags += " -lm";
    }
    // As with Clang, the runtime is left to the program, so no library of this machine is named.
    if (has(Trait::Sanitized)) core_.flags += " -fsanitize=address -static-libasan";
  }

  std::string runPath(const std::string& list) const {
    return cat(" -Wl,--", inherited_ ? "disable" : "enable", "-new-dtags,-rpath,'", list, "'");
  }

  void addLibraries() {
    inherited_ = dice_.percent(40);
    hasInner_ = dice_.percent(25);
    if (hasInner_) {
      line(cat("lib ", libraryPath("libinner.so.2"), " 'int inner(void) { return 0; }' -pipe"));
      library_.addCall("inner");
      library_.flags += " " + libraryPath("libinner.so.2");
      // No module loads the copy that a link may leave, so that can inherit nothing.
      if (!inherited_ || hasLink() || dice_.percent(50)) library_.flags += runPath("$ORIGIN");
    }
    line(cat("lib ", libraryPath("libdep.so.1"), " '", library_.asFunction("int dep"), "' -pipe",
             library_.flags));
  }

  /// The run path from `directory` to the libraries.
  std::string toLibraries(const std::string& directory) const {
    const std::string path = std::filesystem::path(libraryDirectory_).lexically_relative(directory).string();
    return path == "." ? "" : "/" + path;
  }

  void linkLibrary(Code& code, const std::string& list) const {
    code.addCall("dep");
    code.flags += cat(" ", libraryPath("libdep.so.1"), list.empty() ? "" : runPath(list));
  }

  std::string addModule(const std::string& name, const Code& code, bool rightEntry) {
    const std::string entry = wheel_ ? cat("PyInit_", rightEntry ? "" : "_", name)
                                     : (rightEntry ? "napi_register_module_v1" : "register_addon");
    const std::string body = wheel_ ? cat("static struct { long head[5]; const char *name, *doc; long size; "
                                          "void* rest[5]; } def = {{1}, \"",
                                          name, "\", 0, -1};\nvoid* PyModule_Create2(void*, int);\nvoid* ",
                                          entry, "(void) { work(); return PyModule_Create2(&def, 3); }")
                                    : cat("int napi_create_object(void*, void**);\nvoid* ", entry,
                                          "(void* env, void* exports) { work(); napi_create_object(env, "
                                          "&exports); return exports; }");
    std::string path = cat(moduleDirectory_, "/", name, suffix_);
    line(cat("lib ", path, " '", code.asFunction("static int work"), body, "' -pipe", code.flags));
    package_.modules.push_back(path);
    return path;
  }

  void addModules() {
    const std::string right = toLibraries(moduleDirectory_);
    if (hasLibrary_) {
      linkLibrary(core_, hasAny({Trait::NoRunPath, Trait::SiblingHasRunPath}) ? ""
                         : has(Trait::RunPathOneOff)                          ? "$ORIGIN/.." + right
                         : has(Trait::RunPathOfArchive)                       ? "$ORIGIN/../.." + right
                                                                              : "$ORIGIN" + right);
    }
    if (has(Trait::DebugFile)) core_.flags += " -g";
    const std::string core = addModule("core", core_, !has(Trait::WrongEntry));
    if (hasAny({Trait::Sibling, Trait::SiblingHasRunPath})) {
      Code sibling;
      const bool linksCore = dice_.percent(60);
      if (hasLibrary_)
        linkLibrary(sibling, cat("$ORIGIN", right, linksCore && !right.empty() ? ":$ORIGIN" : ""));
      if (linksCore) sibling.flags += cat(" ", core, hasLibrary_ ? "" : runPath("$ORIGIN"));
      // It comes before the first module or after it.
      addModule(oneOf({"api", "extra"}), sibling, true);
    }
    if (has(Trait::DebugFile)) line("objcopy --only-keep-debug " + core);
    if (has(Trait::EmptyFile)) line(": >" + core);
  }

  void addCtypesLibrary() {
    Code code;
    if (hasLibrary_ && dice_.percent(50)) linkLibrary(code, "$ORIGIN" + toLibraries(package_.name));
    if (has(Trait::CtypesLacksSymbol))
      dice_.percent(50) ? code.addCall("gone_helper") : code.addGlobal("gone_table");
    if (has(Trait::CtypesStaticTls)) code.addTls("pool", 100'000, "initial-exec");
    line(cat("lib ", package_.name, "/libplain.so '", code.asFunction("int plain"), "' -pipe", code.flags));
    package_.modules.push_back(package_.name + "/plain.py");
    line(R"(echo 'import ctypes, os
ctypes.CDLL(os.path.join(os.path.dirname(__file__), "libplain.so"), os.RTLD_NOW).plain()' >)" +
         package_.modules.back());
  }

  /// Of two hard links, tar stores the name that sorts first as the file. zip stores both.
  void storeLibraries() {
    const std::string needed = libraryPath("libdep.so.1");
    if (has(Trait::SpareHardLink)) line(cat("ln ", needed, " ", needed, ".0"));
    if (has(Trait::HardLink)) line(cat("ln ", needed, " ", libraryPath("libdep-1.0.so")));
    if (has(Trait::SpareSymlink)) line("ln -s libdep.so.1 " + libraryPath("libdep.so"));
    if (has(Trait::Symlink)) line(cat("mv ", needed, " ", needed, ".2; ln -s libdep.so.1.2 ", needed));
    if (has(Trait::LibraryLeftOut))
      line("rm " + (hasInner_ && dice_.percent(50) ? libraryPath("libinner.so.2") : needed));
  }

  void packWheel() {
    const std::string& name = package_.name;
    // Each tag is true: the newest import is exp, of glibc 2.29.
    const std::string tag = cat("cp", python_, suffix_ == ".abi3.so" ? "-abi3" : "-cp" + python_, "-",
                                oneOf({"linux", "manylinux_2_31", "manylinux_2_34"}), "_x86_64");
    package_.archive = cat(name, "-1.0-", tag, ".whl");
    line(cat(": >", name, "/__init__.py; : >", moduleDirectory_, "/__init__.py"));
    if (hasAny({Trait::Platlib, Trait::RunPathOfArchive})) {
      // NAME.libs may stay at the top, and meet the modules only when they are installed.
      const bool all = !has(Trait::RunPathOfArchive) && dice_.percent(50);
      line(cat("moved=(", name, all ? "*" : "", "); mkdir -p ", name,
               "-1.0.data/platlib; mv \"${moved[@]}\" ", name, "-1.0.data/platlib"));
    }
    line(cat("info=", name, "-1.0.dist-info; mkdir $info"));
    line(cat(R"(printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: )", tag, R"(\n' >$info/WHEEL)"));
    line(cat(R"(printf 'Metadata-Version: 2.1\nName: )", name, R"(\nVersion: 1.0\n' >$info/METADATA)"));
    line(R"(find . ! -type d -printf '%P,,\n' >$info/RECORD)");
    line(cat("zip -qryD ../", package_.archive, " .; cd .."));
  }

  void packForNpm() {
    const std::string& name = package_.name;
    package_.archive = name + "-1.0.0.tgz";
    line(cat("mv ", name, R"( package; echo '{"name": ")", name, R"(", "version": "1.0.0")",
             dice_.percent(50) ? R"(, "os": ["linux"], "cpu": ["x64"])" : "", "}' >package/package.json"));
    line(cat("tar --sort=name -czf ../", package_.archive, " package; cd .."));
  }

  Dice dice_;
  bool wheel_;
  std::string python_;
  std::set<Trait> traits_;
  std::string moduleDirectory_;
  std::string libraryDirectory_;
  std::string suffix_;
  bool hasLibrary_ = false;
  bool hasInner_ = false;
  bool inherited_ = false;  ///< run paths are DT_RPATH, which serves what a file's libraries need too
  Code core_;
  Code library_;
  NativePackage package_;
};

}  // namespace

NativePackage randomNativePackage(unsigned seed, Installer installer, const std::string& python) {
  return PackageMaker(seed, installer, python).make();
}

}  // namespace linkproof
