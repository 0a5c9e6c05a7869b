// Real projects with plugins or language bindings, unmodified, under VerifyAll.cmake. A plugin may leave
// symbols to its host, so the real host loads each one, to show that the verdict is right.
#include <regex>
#include <set>

#include "support/real_projects.h"

namespace linkproof {
namespace {

using Headings = std::set<std::string>;

/// Each finding of a report as "severity[rule]: file".
Headings findingsOf(const Result& result) {
  static const std::regex heading(R"((error|warning|unverified)\[[a-z-]+\]: \S+)");
  Headings findings;
  for (std::sregex_iterator at(result.output.begin(), result.output.end(), heading), end; at != end; ++at)
    findings.insert(at->str());
  return findings;
}

class PluginProjects : public WithRealProjects {
 protected:
  /// Whatever the verdict, the project ends up built in `out`, so that its host can say who is right.
  Result guardedBuild(const std::string& name, const std::string& arguments = "") const {
    const SourcePackage package = pluginPackage(name);
    unpack(package);
    const Result result =
        there(configuring(package) + "-B out " + verifyAll() + arguments + "; cmake --build out");
    if (result.status != 0) sh("cd " + work_ + "; cmake -DLINKPROOF_MODE=off out; cmake --build out");
    return result;
  }

  /// The build passes with just these `warnings`, and its check covers the `plugins`, which are paths in
  /// `out`.
  void expectBuilds(const std::string& name, const Headings& plugins, const Headings& warnings = {}) const {
    const Result result = guardedBuild(name);
    ASSERT_THAT(result, Exits(0, "LinkProof"));
    EXPECT_EQ(findingsOf(result), warnings) << result;
    for (const std::string& plugin : plugins) {
      // A file that is cut short fails any check that reads it.
      EXPECT_THAT(there("plugin=$(realpath -e out/" + plugin + R"()
        cp -p "$plugin" whole; truncate -s 100 "$plugin"
        trap 'cp -p whole "$plugin"' EXIT; linkproof check out)"),
                  Fails("truncated or corrupt"))
          << plugin << " is not checked";
    }
  }

  /// By itself, the file in `out` lacks this symbol.
  void expectLeaves(const std::string& file, const std::string& symbol) const {
    EXPECT_THAT(there("ldd -r out/" + file), Exits(0, "undefined symbol: " + symbol + "\t")) << file;
  }

  /// Some hosts bind lazily, and would not miss a function that nothing calls.
  Result host(const std::string& script) const { return there("export LD_BIND_NOW=1\n" + script); }

  Result python(const std::string& directory, const std::string& code,
                const std::string& variables = "") const {
    return host(variables + " PYTHONPATH=out/" + directory + " /usr/bin/python3 -c '" + code + "'");
  }

  /// Has a server open a plugin, and leave before its main function can listen or ask anything of the kernel.
  Result openIn(const std::string& program, const std::string& plugin) const {
    return there(R"sh(lib opener.so '#include <dlfcn.h>
      #include <stdio.h>
      #include <stdlib.h>
      __attribute__((constructor)) static void open_plugin(void) {
        void* plugin = dlopen(getenv("PLUGIN"), RTLD_NOW);
        puts(plugin ? "opened" : dlerror());
        exit(!plugin);
      }'
      LD_PRELOAD=$PWD/opener.so PLUGIN=out/)sh" +
                 plugin + " out/" + program + " --help");
  }
};

constexpr const char* kCompsPath = "LD_LIBRARY_PATH=out/src";

// A SHARED extension in plain C that links libpython. A subdirectory sets CMAKE_SKIP_RPATH, so the tree is
// not meant to run, and the project's own tests set LD_LIBRARY_PATH.
TEST_F(PluginProjects, Libcomps) {
  expectBuilds("libcomps", {"src/python/src/libcomps/_libpycomps.so"});
  EXPECT_THAT(
      python("src/python/src/libcomps", "import _libpycomps as m; print(m.Comps().xml_str())", kCompsPath),
      Exits(0, "<comps"));
}

// Some of its C99 inline functions have no external definition, which only the project's own -O2 hides.
TEST_F(PluginProjects, LibcompsUnoptimisedIsBroken) {
  const Result result = guardedBuild("libcomps", "-DCMAKE_C_FLAGS_NONE=-O0 -DCMAKE_SKIP_RPATH=ON");
  EXPECT_THAT(result, Fails("error[symbol-unresolved]"));
  EXPECT_THAT(result.output, ContainsRegex("needs +(expand0|list_setitem_convert)"));
  EXPECT_THAT(python("src/python/src/libcomps", "import _libpycomps", kCompsPath),
              Fails("undefined symbol: expand"));
}

// JNI, in a SHARED library that programs link too.
TEST_F(PluginProjects, LibjpegTurbo) {
  expectBuilds("libjpeg-turbo", {"libturbojpeg.so"});
  EXPECT_THAT(host(R"(cat >Use.java <<<'class Use {
        public static void main(String[] a) {
          System.out.println("width " + org.libjpegturbo.turbojpeg.TJ.planeWidth(1, 64, 2));
        }
      }'
      java -Djava.library.path=out -cp out/java/turbojpeg.jar Use.java)"),
              Exits(0, "width 32"));
}

// SWIG, for four hosts in one build. Python's and Tcl's are SHARED. The project brings its own
// cmake_parse_arguments, from before PARSE_ARGV.
TEST_F(PluginProjects, Libsolv) {
  expectBuilds("libsolv",
               {"bindings/perl/solv.so", "bindings/python3/_solv.so", "bindings/ruby/solv.so",
                "bindings/tcl/solv-*.so"},
               {"warning[underlinked]: bindings/perl/solv.so"});
  expectLeaves("bindings/perl/solv.so", "Perl_croak");
  expectLeaves("bindings/python3/_solv.so", "PyDict_New");
  expectLeaves("bindings/ruby/solv.so", "rb_ary_new");
  EXPECT_THAT(host(R"sh(perl -Iout/bindings/perl -Msolv -e 'print solv::Pool->new()->id2str(2)')sh"),
              Exits(0, "solvable:name"));
  EXPECT_THAT(python("bindings/python3", "import solv; print(solv.Pool().id2str(2))"),
              Exits(0, "solvable:name"));
  EXPECT_THAT(host("ruby -Iout/bindings/ruby -rsolv -e 'puts Solv::Pool.new.id2str(2)'"),
              Exits(0, "solvable:name"));
  EXPECT_THAT(
      host(R"(echo 'load [glob out/bindings/tcl/solv-*.so] solv; puts [[solv::new_Pool] id2str 2]' >use.tcl
      tclsh use.tcl)"),
      Exits(0, "solvable:name"));
}

// A MODULE for Lua, which also counts on Lua's having loaded libm.
TEST_F(PluginProjects, LuaCjson) {
  expectBuilds("lua-cjson", {"cjson.so"});
  expectLeaves("cjson.so", "lua_gettop");
  expectLeaves("cjson.so", "floor");
  EXPECT_THAT(host(R"sh(LUA_CPATH='out/?.so' lua5.1 -e 'print(require("cjson").encode({1, 2}))')sh"),
              Exits(0, "[1,2]"));
}

// MODULEs that call back into an ENABLE_EXPORTS broker, which they do not link. The client library of the
// same build defines one of their imports too.
TEST_F(PluginProjects, Mosquitto) {
  const std::string timestamp = "plugins/message-timestamp/mosquitto_message_timestamp.so";
  const Headings plugins = {timestamp, "plugins/payload-modification/mosquitto_payload_modification.so"};
  expectBuilds("mosquitto", plugins);
  expectLeaves(timestamp, "mosquitto_property_add_string_pair");
  EXPECT_THAT(there("nm -D --defined-only out/lib/libmosquitto.so"),
              Exits(0, "mosquitto_property_add_string_pair"));
  for (const std::string& plugin : plugins) {
    expectLeaves(plugin, "mosquitto_callback_register");
    EXPECT_THAT(openIn("src/mosquitto", plugin), Exits(0, "opened")) << plugin;
  }
}

// SWIG's C++ MODULEs for Python and for Guile. No table knows Guile, and libguile is on the machine,
// unlinked.
TEST_F(PluginProjects, Nlopt) {
  expectBuilds("nlopt", {"src/swig/_nlopt.so", "src/swig/nlopt_guile.so"},
               {"warning[underlinked]: src/swig/nlopt_guile.so"});
  expectLeaves("src/swig/_nlopt.so", "PyDict_New");
  expectLeaves("src/swig/nlopt_guile.so", "scm_apply");
  EXPECT_THAT(python("src/swig", "import nlopt; print(nlopt.algorithm_name(0))"), Exits(0, "DIRECT"));
  EXPECT_THAT(host("GUILE_EXTENSIONS_PATH=out/src/swig guile-3.0 --no-auto-compile -L out/src/swig "
                   "-c '(use-modules (nlopt)) (display (nlopt-algorithm-name 0))'"),
              Exits(0, "DIRECT"));
}

// MODULEs for a foreign library, PAM, and for Python, beside a SHARED library to preload that defines what
// they take from libpam.
TEST_F(PluginProjects, PamWrapper) {
  expectBuilds("pam-wrapper", {"src/libpam_wrapper.so", "src/modules/pam_chatty.so",
                               "src/modules/pam_matrix.so", "src/python/python3/pypamtest.so"});
  sh("cd " + work_ + R"(; mkdir services; echo neo:secret:trial >users
    echo "auth required $PWD/out/src/modules/pam_matrix.so passdb=$PWD/users verbose" >services/trial
    echo "auth required $PWD/out/src/modules/pam_chatty.so num_lines=1 info" >>services/trial)");
  EXPECT_THAT(
      python("src/python/python3",
             R"(import pypamtest as p; print(p.run_pamtest("neo", "trial", )"
             R"([p.TestCase(p.PAMTEST_AUTHENTICATE)], ["secret"]).info))",
             "LD_PRELOAD=$PWD/out/src/libpam_wrapper.so PAM_WRAPPER=1 PAM_WRAPPER_SERVICE_DIR=services"),
      Exits(0, "('Authentication succeeded', 'Authentication succeeded'"));
}

// A MODULE from pybind11_add_module, which hides its symbols, optimises it at link time and strips it.
TEST_F(PluginProjects, Pybind11) {
  expectBuilds("pybind11", {"test_cmake_build.*.so"});
  expectLeaves("test_cmake_build.*.so", "PyCapsule_New");
  EXPECT_THAT(python(".", R"(import test_cmake_build as m; print("sum", m.add(1, 2)))"), Exits(0, "sum 3"));
}

// Plugins that are declared SHARED and link nothing of the project. They leave some symbols to tcmu-runner,
// which exports them with a dynamic list, and others to libtcmu, which tcmu-runner and two more programs
// link.
TEST_F(PluginProjects, Tcmu) {
  const Headings plugins = {"handler_file.so", "handler_file_optical.so", "handler_file_zbc.so",
                            "handler_qcow.so"};
  expectBuilds("tcmu", plugins);
  for (const std::string& plugin : plugins) {
    expectLeaves(plugin, "tcmur_register_handler");
    expectLeaves(plugin, "tcmu_dev_get_cfgstring");
    EXPECT_THAT(openIn("tcmu-runner", plugin), Exits(0, "opened")) << plugin;
    EXPECT_THAT(openIn("consumer", plugin), Fails("undefined symbol: tcmur_")) << plugin;
  }
}

// BUILD_SHARED_LIBS makes tcmu_static SHARED. It does not link libnl, and nothing loads it. Only it is at
// fault.
TEST_F(PluginProjects, TcmuWithItsStaticLibraryShared) {
  const Result result = guardedBuild("tcmu", "-DBUILD_SHARED_LIBS=ON");
  EXPECT_EQ(findingsOf(result), Headings{"error[symbol-unresolved]: libtcmu_static.so"}) << result;
  expectLeaves("libtcmu_static.so", "genl_connect");
  EXPECT_THAT(there("loads out/libtcmu_static.so"), Fails("undefined symbol: "));
}

// MODULEs that reach their program through a table of functions. One embeds Lua, and is no module for it.
TEST_F(PluginProjects, Weechat) {
  expectBuilds("weechat",
               {"src/plugins/alias/alias.so", "src/plugins/charset/charset.so", "src/plugins/lua/lua.so"});
  EXPECT_THAT(host(R"(mkdir -p extra/plugins; cp out/src/plugins/*/*.so extra/plugins
      WEECHAT_EXTRA_LIBDIR=$PWD/extra timeout 60 out/src/gui/curses/headless/weechat-headless --dir home \
        --run-command '/debug dump;/quit'
      grep -F 'description' home/weechat.log)"),
              Exits(0, "Alias commands", "Charset conversions", "Support of lua scripts"));
}

}  // namespace
}  // namespace linkproof
