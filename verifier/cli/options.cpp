// Reads the command line.
#include <llvm/Support/FileSystem.h>

#include <CLI/CLI.hpp>

#include "cli/arguments.h"
#include "target/hosts.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

constexpr const char* kExamples = R"(Examples:
  linkproof check --arch universal2 --min-os 11.0 build/libx.dylib
  linkproof check dist/*.whl
  linkproof check --runs-on ubuntu-22.04 --runs-on python-3.9 build/ext.so
  linkproof consumers /opt/mylib
  linkproof needs dist/*.whl
  linkproof accept build/
  linkproof check --host bin/app plugins/
  linkproof link -- c++ main.o -Llib -lflags -o app
  linkproof why 'fLB::FLAGS_verbose' build/
  linkproof tree build/ext.so
  linkproof explain static-member-not-defined

Exit status: 0 no error, 1 findings, 2 wrong usage or an input that cannot be read.)";

/// An option that takes one value each time that it is given.
CLI::Option* addList(CLI::App& app, const char* name, Strings& values, const char* value,
                     const std::string& help) {
  return app.add_option(name, values, help)->type_name(value)->allow_extra_args(false);
}

CLI::Option* addValue(CLI::App& app, const char* name, std::string& text, const char* value,
                      const char* help) {
  return app.add_option(name, text, help)
      ->type_name(value)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void addTargetOptions(CLI::App& app, Options& options) {
  addValue(app, "--sysroot", options.sysroot, "DIR", "The target's root directory or SDK");
  addList(app, "--library-path", options.libraryPath, "DIR",
          "Search here too, as the loader's search path variable would; or a package");
  addList(app, "--host", options.hosts, "FILE|NAME", cat("Already in the process. NAME: ", hostKindNames()));
  app.add_flag("--self-contained", options.selfContained,
               "May need only itself and system libraries; implied for a package");
  addValue(app, "--destdir", options.destdir, "DIR",
           "A staged install: try absolute paths below this directory first");
  addList(app, "--without", options.without, "DIR",
          "A directory that the target will not have, such as the build tree");
  addList(app, "--exclude", options.exclude, "GLOB", "Paths to leave out of a directory or package");
}

void addVerdictOptions(CLI::App& app, Options& options) {
  addList(app, "--arch", options.arches, "A[,B]",
          "Slices that must be there: arm64, x86_64, universal2, ...");
  addValue(app, "--min-os", options.minOs, "VERSION",
           "Short for --runs-on macos-VERSION, glibc-VERSION and the like");
  addList(app, "--runs-on", options.runsOn, "SPEC",
          "It must load on this and later: macos-11.0, ubuntu-22.04, python-3.9, ...");
  addList(app, "--allow-undefined", options.allowUndefined, "GLOB",
          "Symbols that may stay unbound, demangled or raw");
  addList(app, "--ignore", options.ignore, "RULE[:GLOB]",
          "Drop a rule's findings, or those about a file, library or symbol");
  addList(app, "--provided", options.provided, "GLOB",
          "A library that the target has and this machine lacks, such as a driver");
  addValue(app, "--settings", options.settingsPath, "FILE",
           "In place of the linkproof.toml or pyproject.toml that is found");
  app.add_flag("--strict", options.strict, "Warnings and unverified findings fail too");
  app.add_flag("--warn-only", options.warnOnly, "Report errors as warnings, and do not fail");
  app.add_flag("--quiet", options.quiet, "Leave out unverified findings, unless strict");
  app.add_flag("--verbose", options.verbose, "List each finding, with whole names");
  addValue(app, "--format", options.format, "FORMAT", "text, json, sarif, junit or github");
  addValue(app, "--output", options.output, "FILE", "Write the report to a file");
  app.add_option("--jobs", options.jobs, "Threads; the default is one for each core")
      ->type_name("N")
      ->check(CLI::Range(0U, 1024U).description(""))
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void addArguments(CLI::App& app, Command command, Options& options) {
  if (command == Command::Explain) {
    app.add_option("topic", options.topic, "A rule or cause; with none, list them all")->type_name("");
    app.add_flag("--markdown", options.markdown, "Print every rule and cause as a Markdown page");
    return;
  }
  if (command == Command::Why)
    app.add_option("symbol", options.symbol, "Mangled, demangled, or a bare flag name")
        ->required()
        ->type_name("");
  if (command != Command::Link) {
    app.add_option("path", options.paths,
                   command == Command::Consumers
                       ? "An install prefix, a .pc file, or the directory of a CMake config file"
                       : "Binaries, static archives, directories, wheels and other packages")
        ->type_name("");
    addTargetOptions(app, options);
  }
  addVerdictOptions(app, options);
}

struct Subcommand {
  Command command;
  const char* name;
  const char* help;
};

constexpr Subcommand kSubcommands[] = {
    {Command::Check, "check", "Tell whether binaries will load on their target"},
    {Command::Consumers, "consumers",
     "Try installed libraries as their users would. Unlike check, this runs a package's CMake code"},
    {Command::Accept, "accept", "Write today's findings into the settings file, so that only new ones fail"},
    {Command::Link, "link",
     "Check the inputs of the link command after --, run it, and explain it if it fails"},
    {Command::Needs, "needs", "Show the oldest systems and hosts that load each file, and why"},
    {Command::Why, "why", "Show who needs a symbol, and who has it or something near it"},
    {Command::Tree, "tree", "Show the load graph, and how each library was found"},
    {Command::Explain, "explain", "Say what a rule or cause means"},
};

Error unknownWord(const CLI::App& app, StringRef word) {
  Strings known;
  if (!word.starts_with("-")) {
    for (const Subcommand& subcommand : kSubcommands) known.emplace_back(subcommand.name);
    return app.get_parent() == nullptr ? unknownName("command", word, known)
                                       : failure("unexpected argument '", word, "'");
  }
  for (const CLI::Option* option : app.get_options()) {
    if (!option->get_group().empty() && !option->get_lnames().empty())
      known.push_back(cat("--", option->get_lnames().front()));
  }
  return unknownName("option", word.split('=').first, known);
}

std::string ownPath(const std::string& program) {
  static int anchor = 0;
  return fromNativePath(llvm::sys::fs::getMainExecutable(program.c_str(), &anchor));
}

Expected<std::string> cmakeDirectory(const std::string& program) {
  const std::string directory = joinPath(parentPath(parentPath(ownPath(program))), "lib/cmake/LinkProof");
  if (onDisk(directory).type() != EntryType::Directory)
    return failure(directory, ": the CMake files are not installed beside this program");
  return cat(directory, "\n");
}

std::string coverage() {
  constexpr std::pair<StringRef, StringRef> kTables[] = {{"glibc", "glibc-c"},
                                                         {"libstdc++", "libstdcxx"},
                                                         {"musl", "musl"},
                                                         {"macos", "macos-libsystem"},
                                                         {"macos libc++", "macos-libcxx"},
                                                         {"ios", "ios-libsystem"},
                                                         {"ios libc++", "ios-libcxx"},
                                                         {"python", "python"},
                                                         {"node", "node"}};
  std::string text = "Its tables cover:\n";
  for (const auto& [title, table] : kTables) {
    const Span span = tableNamed(table).covers("x86_64");
    const Runtime runtime = runtimeNamed(title).value_or(Runtime::None);
    text += cat("  ", title, " ", releaseNumber(runtime, span.first), " to ",
                releaseNumber(runtime, span.last), "\n");
  }
  return text;
}

Error checkValues(const Options& options) {
  if (options.command == Command::Link && options.linkCommand.empty())
    return failure("link needs a command after --");
  const bool takesPaths = options.command == Command::Check || options.command == Command::Accept ||
                          options.command == Command::Needs || options.command == Command::Why ||
                          options.command == Command::Tree || options.command == Command::Consumers;
  if (takesPaths && options.paths.empty()) return failure("no path was given; see --help");
  return Error::success();
}

}  // namespace

Expected<Options> parseOptions(const Strings& arguments) {
  Options options;
  if (arguments.empty()) return failure("no command was given; see --help");
  Strings words(arguments.begin() + 1, arguments.end());
  if (const auto dashes = llvm::find(words, "--");
      !words.empty() && inTable("link cmake-step", words.front()) && dashes != words.end()) {
    options.linkCommand.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }

  if (!words.empty() && words.front() == "cmake-step") {
    options.command = Command::Step;
    options.paths.assign(words.begin() + 1, words.end());
    return options;
  }

  CLI::App app("Tells whether a binary will load on its target, and if not, why and what to change.",
               "linkproof");
  app.footer(kExamples)->allow_extras()->require_subcommand(0, 1);
  app.get_formatter()->column_width(28);
  const CLI::Option* version = app.add_flag("--version")->description("Print the version");
  const CLI::Option* cmakeDir = app.add_flag("--cmake-dir")->description("Print where the CMake package is");
  const CLI::App* chosen = &app;
  for (const Subcommand& entry : kSubcommands) {
    CLI::App* subcommand = app.add_subcommand(entry.name, entry.help)->group("Commands");
    if (words.empty() || words.front() != entry.name) continue;
    options.command = entry.command;
    addArguments(*subcommand, entry.command, options);
    chosen = subcommand;
  }
  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    options.message = app.help();
    return options;
  } catch (const CLI::ParseError& error) {
    return failure(error.what(), "; see --help");
  }
  for (const std::string& extra : app.remaining(/*recurse=*/true)) {
    if (extra != "--") return unknownWord(*chosen, extra);
  }
  if (*version) {
    options.message = cat("linkproof " LINKPROOF_VERSION "\n", coverage());
  } else if (*cmakeDir) {
    if (Error error = cmakeDirectory(arguments.front()).moveInto(options.message)) return error;
  } else if (options.command == Command::None) {
    return failure("no command was given; see --help");
  } else if (Error error = checkValues(options)) {
    return error;
  }
  for (const CLI::Option* option : chosen->get_options()) {
    if (option->count() > 0 && !option->get_lnames().empty())
      options.given.insert(option->get_lnames().front());
  }
  for (Strings* paths : {&options.paths, &options.libraryPath, &options.hosts, &options.without})
    *paths = pathsFromArguments(*paths);
  for (std::string* path : {&options.sysroot, &options.destdir}) *path = fromNativePath(*path);
  return options;
}

}  // namespace linkproof
