// Has the real pip and npm install random packages, and a fresh Python or Node import each module. The
// verifier must find an error in a package exactly if a module is refused. LINKPROOF_TEST_SCALE multiplies
// their number, to 528 in all at 8, and LINKPROOF_TEST_SEED is the first seed.
#include <filesystem>
#include <map>

#include "base/json.h"
#include "differential/native_package.h"
#include "support/sandbox.h"

namespace linkproof {
namespace {

struct Ecosystem {
  Installer installer;
  std::string python;
  std::string install;    ///< takes archives
  std::string directory;  ///< where that puts them, below site/
  std::string load;       ///< imports $module from there, and then prints "imported"
};

class Installers : public Sandbox {
 protected:
  void compare(unsigned count, const Ecosystem& ecosystem) {
    count *= setting("LINKPROOF_TEST_SCALE", 1);
    const unsigned first = setting("LINKPROOF_TEST_SEED", 1);
    // An installer is slow to start.
    constexpr unsigned kAtOnce = 100;
    for (unsigned done = 0; done < count; done += kAtOnce) {
      std::map<unsigned, NativePackage> packages;
      std::string archives;
      sh("rm -rf dist site; mkdir dist site");
      for (unsigned seed = first + done; seed < first + std::min(count, done + kAtOnce); ++seed) {
        const NativePackage& package = packages[seed] =
            randomNativePackage(seed, ecosystem.installer, ecosystem.python);
        sh("cd dist\n" + package.script);
        archives += " ../dist/" + package.archive;
      }
      sh(cat("cd site; ", ecosystem.install, archives));
      for (const auto& [seed, package] : packages) judge(seed, package, ecosystem);
    }
    std::cout << count << " packages, " << refused_ << " refused, " << misses_ << " misses, " << falseErrors_
              << " false errors\n";
    EXPECT_GE(refused_, count / 3);
    EXPECT_GE(count - refused_, count / 3);
  }

 private:
  void judge(unsigned seed, const NativePackage& package, const Ecosystem& ecosystem) {
    std::string imports;
    bool refused = false;
    for (const std::string& module : package.modules) {
      const std::string path = cat(ecosystem.directory, "/", module);
      ASSERT_TRUE(std::filesystem::is_regular_file(cat(root_, "/site/", path)))
          << path << " was not installed";
      const Result real = run(cat("cd site/", ecosystem.directory, "; ulimit -c 0; unset LD_LIBRARY_PATH; ",
                                  "module=", module, "; ", ecosystem.load));
      refused = refused || real.status != 0 || !StringRef(real.output).ends_with("imported\n");
      imports += cat(module, ": exit ", real.status, "\n", real.output);
    }
    const Result ours = check("--format json dist/" + package.archive);
    const auto report = llvm::expectedToOptional(parseJsonObject(ours.output));
    const llvm::json::Array* findings = report ? report->getArray("findings") : nullptr;
    std::string said = findings == nullptr ? ours.output : "";
    bool error = false;
    for (const llvm::json::Value& value : findings == nullptr ? llvm::json::Array() : *findings) {
      const auto field = [&](StringRef key) { return value.getAsObject()->getString(key).value_or(""); };
      error = error || field("severity") == "error";
      said += cat("  ", field("severity"), "[", field("rule"), "] ", field("message"), "\n");
    }

    const std::string traits = cat("seed ", seed, " (", llvm::join(package.traits, "; "), ")");
    SCOPED_TRACE(testing::Message() << traits << "\n"
                                    << package.script << "host: " << imports << "linkproof: exit "
                                    << ours.status << "\n"
                                    << said);
    ASSERT_FALSE(refused && package.sound) << "the host or the generator is at fault";
    refused_ += refused ? 1 : 0;
    if (error != refused) {
      ++(refused ? misses_ : falseErrors_);
      ADD_FAILURE() << (refused ? "a miss: " : "a false error: ") << traits;
      return;
    }
    EXPECT_NE(findings, nullptr);
    EXPECT_EQ(ours.status, refused ? 1 : 0);
  }

  unsigned refused_ = 0;
  unsigned misses_ = 0;
  unsigned falseErrors_ = 0;
};

// Each count is twice the number of its flaws.
TEST_F(Installers, Pip) {
  // python3 may be a launcher that takes longer than the import.
  const std::string version = sh(R"sh(ln -s "$(python3 -c 'import sys; print(sys.executable)')" python
      ./python -c 'import ctypes, sys; print(*sys.version_info[:2], sep="", end="")')sh");
  const std::string install =
      "python3 -m pip --isolated --disable-pip-version-check --no-cache-dir install --quiet --no-index "
      "--no-deps --no-compile --target packages";
  const std::string load =
      R"sh(name=${module%%.*}; ../../python -BES -c "import ${name//\//.}; print('imported')")sh";
  compare(36, {Installer::Pip, version, install, "packages", load});
}

TEST_F(Installers, Npm) {
  const std::string install =
      "echo '{}' >package.json; npm install --offline --no-audit --no-fund --no-update-notifier "
      "--ignore-scripts --no-package-lock --cache ../npm-cache";
  const std::string load = R"sh(node -e "require('./$module'); console.log('imported')")sh";
  compare(30, {Installer::Npm, "", install, "node_modules", load});
}

}  // namespace
}  // namespace linkproof
