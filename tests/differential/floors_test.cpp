// The tables against the real thing: old and new glibc, libstdc++, Python and Node, which
// scripts/fetch-corpus installs. Each file imports random names that the real ones export, so the tables have
// no say in the questions.
#include <map>
#include <set>

#include "base/json.h"
#include "base/version.h"
#include "differential/graph.h"
#include "support/sandbox.h"

namespace linkproof {
namespace {

using Names = std::set<std::string>;

class Judges : public Sandbox {
 protected:
  Judges() {
    sh(R"(ln -s "${LINKPROOF_TEST_CORPUS:?run scripts/fetch-corpus}/judges" .; test -d judges/; mkdir made)");
  }

  Names linesOf(const std::string& script) const {
    const std::string text = sh(script);
    Names names;
    for (const StringRef line : lines(text)) names.insert(line.str());
    return names;
  }

  /// Names with the same history, such as a symbol version or the releases that have them, are drawn as one,
  /// so that the few that came late are met often.
  using Pool = std::map<std::string, Strings>;

  static std::string draw(Dice& dice, const Pool& pool) {
    const Strings& kin =
        std::next(pool.begin(), static_cast<std::ptrdiff_t>(dice.below(pool.size())))->second;
    return kin[dice.below(kin.size())];
  }

  static Pool byHistory(const std::vector<Names>& releases) {
    std::map<std::string, std::string> histories;
    for (const auto& [index, names] : llvm::enumerate(releases)) {
      for (const std::string& name : names) histories[name] += cat(index, " ");
    }
    Pool pool;
    for (const auto& [name, history] : histories) pool[history].push_back(name);
    return pool;
  }

  /// A command that builds made/mSEED.so.
  std::string build(unsigned seed, const std::string& assembly, const std::string& libraries = "") const {
    write(cat("made/m", seed, ".s"), ".section .note.GNU-stack\n.data\n" + assembly);
    return cat("as made/m", seed, ".s -o m.o; ld.gold -shared m.o -o made/m", seed, ".so ", libraries, "\n");
  }

  void runLong(const std::string& script) const {
    write("long.sh", script);
    sh(". ./long.sh");
  }

  Names refusedByUs(const std::string& arguments) const {
    return linesOf(
        "finding linkproof check --format json " + arguments +
        R"( | jq -r '.findings[] | select(.severity == "error") | .file' | sed 's|.*/||; s|\..*||')");
  }

  /// For each file, the version of one runtime that `needs` gives.
  std::map<std::string, std::optional<Version>> needed(const std::string& name,
                                                       const std::string& paths) const {
    std::map<std::string, std::optional<Version>> versions;
    for (const std::string& line :
         linesOf("linkproof needs --format json " + paths +
                 " | jq -r '.files[] | (.file | sub(\".*/\"; \"\") | sub(\"[.].*\"; \"\")) + \" \" + "
                 "([.needs[] | select(.name == \"" +
                 name + "\") | .version // \"none\"][0] // \"0\")'")) {
      versions[StringRef(line).split(' ').first.str()] = Version::parse(StringRef(line).split(' ').second);
    }
    return versions;
  }

  /// `refused` has the real verdicts of each release, oldest first.
  static void expectOldest(const std::map<std::string, std::optional<Version>>& needs,
                           const std::vector<std::pair<std::string, Names>>& refused) {
    for (const auto& [file, version] : needs) {
      const auto loads = llvm::find_if(
          refused, [&, &file = file](const auto& release) { return !release.second.contains(file); });
      const auto enough = llvm::find_if(refused, [&, &version = version](const auto& release) {
        return version && Version::parse(release.first) >= version;
      });
      EXPECT_EQ(loads - refused.begin(), enough - refused.begin())
          << file << " needs " << (version ? version->str() : "none");
    }
  }

  static void expectAgreement(const std::string& judge, const Names& real, const Names& ours, size_t files) {
    Strings differing;
    std::set_symmetric_difference(real.begin(), real.end(), ours.begin(), ours.end(),
                                  std::back_inserter(differing));
    EXPECT_THAT(differing, testing::IsEmpty()) << judge;
    EXPECT_LT(real.size(), files) << judge << " loads nothing";
    std::cout << judge << " refuses " << real.size() << " of " << files << "\n";
  }

  /// Each release gets every file under the name that is for it.
  void compareHosts(const std::string& runtime, const Strings& releases, unsigned files,
                    const std::function<std::string(const std::string&)>& suffixOf,
                    const std::function<std::string(const std::string&)>& loadAll) const {
    std::vector<std::pair<std::string, Names>> refused;
    for (const std::string& release : releases) {
      sh(cat("rm -rf named; mkdir named; for f in made/*.so; do f=${f#made/}; ln made/$f named/${f%.so}",
             suffixOf(release), "; done"));
      const Names real = linesOf(loadAll(release));
      expectAgreement(cat(runtime, " ", release), real, refusedByUs("named/*"), files);
      if (!release.ends_with("t")) refused.emplace_back(release, real);
    }
    EXPECT_GT(refused.front().second.size(), files / 10);
    expectOldest(needed(runtime, "made/*.so"), refused);
  }
};

TEST_F(Judges, GlibcAndLibstdcxx) {
  constexpr unsigned kFiles = 1000;
  const Strings glibcs = {"2.17", "2.28", "2.34", "2.39"};
  const std::pair<std::string, std::string> gccs[] = {{"7", "3.4.24"}, {"11", "3.4.29"}, {"15", "3.4.34"}};
  const auto root = [](const std::string& glibc) {
    return cat("judges/glibc-", glibc, "/x86_64-conda-linux-gnu/sysroot/lib64");
  };
  const auto poolOf = [&](const std::string& library) {
    Pool pool;
    for (const std::string& line :
         linesOf("llvm-readelf-19 --dyn-syms -W " + library +
                 " | awk '$4 ~ /FUNC|OBJECT/ && $7 ~ /^[0-9]/ && $8 ~ /@@/ && $8 !~ /PRIVATE/ { print $8 }'"))
      pool[StringRef(line).split("@@").second.str()].push_back(StringRef(line).split('@').first.str());
    return pool;
  };
  std::map<std::string, Pool> pools;
  std::string script;
  for (unsigned seed = 1; seed <= kFiles; ++seed) {
    Dice dice(seed);
    const std::string builder = root(glibcs[dice.below(glibcs.size())]);
    const std::string gcc = cat("judges/gcc-", gccs[dice.below(std::size(gccs))].first, "/lib");
    const Strings libraries = {builder + "/libc.so.6",  builder + "/libm.so.6",  builder + "/libpthread.so.0",
                               builder + "/libdl.so.2", builder + "/librt.so.1", gcc + "/libstdc++.so.6",
                               gcc + "/libgcc_s.so.1"};
    std::string assembly;
    // Now and then the C library is that of the oldest system, so a newer name is imported without a version.
    std::string linked = (dice.percent(15) ? root(glibcs.front()) : builder) + "/libc.so.6";
    for (size_t count = 1 + dice.below(3); count > 0; --count) {
      const size_t index = dice.percent(40) ? 0 : dice.percent(40) ? 5 : dice.below(libraries.size());
      if (!pools.contains(libraries[index])) pools[libraries[index]] = poolOf(libraries[index]);
      if (pools[libraries[index]].empty()) continue;
      const std::string name = draw(dice, pools[libraries[index]]);
      assembly += cat(dice.percent(10) ? cat(".weak ", name, "\n") : "", ".quad ", name, "\n");
      if (index != 0) linked += " " + libraries[index];
    }
    script += build(seed, assembly, linked);
  }
  runLong(script);
  write("open.c",
        "void* dlopen(const char*, int); int puts(const char*); void exit(int); int fork(void), wait(int*);\n"
        "void start(char** s) { for (s += 2; *s; s++) if (fork()) wait(0); else exit(dlopen(*s, 2) ? 0 : "
        "puts(*s)); exit(0); }\n"
        "__asm__(\".globl _start; _start: mov %rsp, %rdi; call start\");");
  sh("gcc -nostdlib -w open.c -o open " + root("2.17") +
     "/{libdl.so.2,libc.so.6} -Wl,--allow-shlib-undefined");

  std::vector<std::pair<std::string, Names>> byGlibc;
  std::vector<std::pair<std::string, Names>> byGcc;
  for (const std::string& glibc : glibcs) {
    for (const auto& [gcc, glibcxx] : gccs) {
      const Names real =
          linesOf(cat(root(glibc), "/ld-linux-x86-64.so.2 --library-path ", root(glibc), ":judges/gcc-", gcc,
                      "/lib ./open made/*.so | sed 's|.*/||; s|\\..*||'"));
      expectAgreement(
          cat("glibc ", glibc, " with GCC ", gcc), real,
          refusedByUs(cat("--runs-on glibc-", glibc, " --runs-on libstdc++-", glibcxx, " made/*.so")),
          kFiles);
      if (gcc == "15") byGlibc.emplace_back(glibc, real);
      if (glibc == glibcs.back()) byGcc.emplace_back(glibcxx, real);
    }
  }
  EXPECT_GT(byGlibc.front().second.size(), kFiles / 10);
  expectOldest(needed("glibc", "made/*.so"), byGlibc);
  expectOldest(needed("libstdc++", "made/*.so"), byGcc);
}

TEST_F(Judges, Python) {
  constexpr unsigned kFiles = 500;
  const Strings releases = {"3.8", "3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15", "3.13t", "3.14t"};
  std::vector<Names> exports;
  for (const std::string& release : releases)
    exports.push_back(
        linesOf(cat("nm -Dj --defined-only judges/python-", release, "/bin/python3 | grep -E '^_?Py'")));
  const Pool pool = byHistory(exports);
  std::string script;
  for (unsigned seed = 1; seed <= kFiles; ++seed) {
    Dice dice(seed);
    std::string assembly = cat(".globl PyInit_m", seed, "\nPyInit_m", seed, ": .quad PyLong_FromLong\n");
    for (size_t count = 1 + dice.below(2); count > 0; --count)
      assembly += cat(".quad ", draw(dice, pool), "\n");
    script += build(seed, assembly);
  }
  runLong(script);
  write(
      "open.py",
      "import ctypes, os, sys\nfor path in sys.argv[1:]:\n    try:\n        ctypes.CDLL(path, os.RTLD_NOW)\n"
      "    except OSError:\n        print(os.path.basename(path).split('.')[0])\n");
  compareHosts(
      "python", releases, kFiles,
      [](const std::string& release) { return cat(".cpython-3", release.substr(2), "-x86_64-linux-gnu.so"); },
      [](const std::string& release) {
        return cat("judges/python-", release, "/bin/python3 open.py named/*");
      });
}

TEST_F(Judges, Node) {
  constexpr unsigned kFiles = 200;
  const std::map<std::string, std::string> abis = {{"16", "93"},  {"18", "108"}, {"20", "115"}, {"22", "127"},
                                                   {"24", "137"}, {"25", "141"}, {"26", "147"}};
  Strings releases;
  std::vector<Names> exports;
  for (const auto& [release, abi] : abis) {
    releases.push_back(release);
    exports.push_back(linesOf(cat("nm -Dj --defined-only judges/node-", release, "/lib/libnode.so.", abi,
                                  " | grep -E "
                                  "'^(napi_[a-z]|node_api_|_ZNK?2v8(6Object|6String|5Value|5Array|"
                                  "11ArrayBuffer|8Function|16FunctionTemplate|11HandleScope)[0-9C])'")));
  }
  const Pool pool = byHistory(exports);
  const Strings bundled = {"uv_run",     "uv_queue_work", "MD5",         "SHA256_Init",
                           "EVP_sha256", "inflate",       "zlibVersion", "compress2"};
  std::string script;
  for (unsigned seed = 1; seed <= kFiles; ++seed) {
    Dice dice(seed);
    script += build(
        seed, cat(".quad ", draw(dice, pool), ", ", bundled[dice.below(bundled.size())],
                  "\n.text\n.globl napi_register_module_v1\nnapi_register_module_v1: mov %rsi, %rax; ret\n"));
  }
  runLong(script);
  write("open.js",
        "for (const path of process.argv.slice(2)) {\n  try { process.dlopen({exports: {}}, "
        "require('path').resolve(path), require('os').constants.dlopen.RTLD_NOW); }\n"
        "  catch { console.log(require('path').basename(path).split('.')[0]); }\n}\n");
  compareHosts(
      "node", releases, kFiles,
      [&](const std::string& release) { return cat(".abi", abis.at(release), ".node"); },
      [](const std::string& release) { return cat("judges/node-", release, "/bin/node open.js named/*"); });
}

}  // namespace
}  // namespace linkproof
