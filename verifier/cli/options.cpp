// Reads the command line.
#include <llvm/Support/FileSystem.h>

#include <CLI/CLI.hpp>

#include "cli/arguments.h"
#include "target/hosts.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

constexpr const char* kFooter = R"(Examples:
  linkproof check dist/*.whl
  linkproof check --arch universal2 --runs-on macos-11.0 build/libx.dylib
  linkproof link -- c++ main.o -Llib -lgeo -o app
  linkproof explain library-not-found

Run `linkproof COMMAND --help` for the options of a command.

Exit status:
  0  no error was found
  1  an error was found, or with --strict any finding
  2  the command line or the settings are wrong, or an input cannot be read)";

constexpr const char* kTargetSystem = "The target system, where the files must load";
constexpr const char* kExceptions = "Exceptions";
constexpr const char* kReporting = "The report";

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

void addDeploymentOptions(CLI::App& app, Options& options) {
  addValue(app, "--sysroot", options.sysroot, "DIR",
           "A copy of the target system's root directory, or its SDK");
  addList(app, "--library-path", options.libraryPath, "DIR",
          "Also search this directory or package, like LD_LIBRARY_PATH");
  addList(app, "--host", options.hosts, "FILE|NAME",
          cat("The program that loads the files as plugins: its path, or one of\n", hostKindNames()));
  app.add_flag("--self-contained", options.selfContained,
               "Allow only the given files and system libraries as dependencies.\nAlways on for a package");
  addValue(app, "--destdir", options.destdir, "DIR",
           "The DESTDIR of a staged install. Absolute paths are tried there first");
  addList(app, "--without", options.without, "DIR",
          "A directory that the target system will not have, such as the build tree");
}

/// `link` loads nothing, so it has no options about where files are.
void addOptions(CLI::App& app, bool loadsFiles, Options& options) {
  addValue(app, "--settings", options.settingsPath, "FILE",
           "Read this file, not the nearest linkproof.toml or pyproject.toml");
  app.add_option("--jobs", options.jobs, "The number of threads. The default is one for each core")
      ->type_name("N")
      ->check([](StringRef text) -> std::string {
        unsigned count = 0;
        if (!text.getAsInteger(0, count) && count <= 1024) return "";
        return cat("'", text, "' is not a number from 0 to 1024");
      })
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);

  app.option_defaults()->group(kTargetSystem);
  addList(app, "--arch", options.arches, "A[,B]",
          "Architectures that each file must contain: arm64, x86_64, universal2, ...");
  addList(app, "--runs-on", options.runsOn, "SPEC",
          "The oldest system or host that must load the files, such as\n"
          "macos-11.0, manylinux_2_28, ubuntu-22.04 or python-3.9");
  addValue(app, "--min-os", options.minOs, "VERSION",
           "The minimum version of the system, such as 11.0 (macOS) or 2.28 (glibc)");
  if (loadsFiles) addDeploymentOptions(app, options);

  app.option_defaults()->group(kExceptions);
  addList(app, "--provided", options.provided, "GLOB",
          "Libraries that your users already have, such as a GPU driver");
  addList(app, "--allow-undefined", options.allowUndefined, "GLOB",
          "Symbols that may stay undefined, by mangled or demangled name");
  addList(app, "--ignore", options.ignore, "RULE[:GLOB]",
          "Do not report this rule. With GLOB, only where the file, library\nor symbol matches");
  if (loadsFiles)
    addList(app, "--exclude", options.exclude, "GLOB", "Paths to skip inside a directory or package");

  app.option_defaults()->group(kReporting);
  app.add_flag("--strict", options.strict,
               "Also fail on warnings, and on anything that could not be checked");
  app.add_flag("--warn-only", options.warnOnly, "Report errors as warnings, and do not fail");
  app.add_flag("--quiet", options.quiet, "Do not list what could not be checked, unless --strict is on");
  app.add_flag("--verbose", options.verbose, "List every finding separately, and do not shorten names");
  addValue(app, "--format", options.format, "FORMAT",
           options.command == Command::Why ? "Only text"
           : options.command == Command::Needs || options.command == Command::Tree
               ? "text (the default) or json"
               : "text (the default), json, sarif, junit or github");
  addValue(app, "--output", options.output, "FILE", "Write the report to this file");
}

void addArguments(CLI::App& app, Options& options) {
  const Command command = options.command;
  if (command == Command::Explain) {
    app.add_option("name", options.topic,
                   "A name that a finding shows in [brackets]. Without one, list them all")
        ->type_name("");
    app.add_flag("--markdown", options.markdown, "Print every rule and cause as a Markdown page");
    return;
  }
  if (command == Command::Why)
    app.add_option("symbol", options.symbol, "A mangled or demangled name, or the name of a gflags flag")
        ->type_name("");
  if (command != Command::Link) {
    app.add_option("path", options.paths,
                   command == Command::Consumers
                       ? "An install prefix, a .pc file, or the directory of a CMake config file"
                       : "Programs, libraries, directories, wheels or other packages")
        ->type_name("");
  }
  addOptions(app, command != Command::Link, options);
}

struct Subcommand {
  Command command;
  const char* name;
  const char* summary;
  const char* details;
  const char* example;  ///< its arguments
};

constexpr Subcommand kSubcommands[] = {
    {Command::Check, "check", "Check that programs, libraries and packages will load",
     "It never runs or changes them. If there is nothing to report, it prints nothing.",
     "--runs-on ubuntu-22.04 build/libx.so"},
    {Command::Consumers, "consumers", "Check that other projects can find and link an installed library",
     "It links a test program through each CMake package and .pc file, with the compiler in CC and CXX.\n"
     "Unlike check, this runs a package's CMake code, so use it only on packages that you trust.",
     "/opt/mylib"},
    {Command::Accept, "accept", "Accept the current findings, so that only new ones are reported",
     "It adds them to the settings file, and creates linkproof.toml if there is none.", "build/"},
    {Command::Link, "link", "Run a link command, check its inputs, and explain why it fails",
     "Write the whole link command after --. If the link fails, its exit status is kept.",
     "-- c++ main.o -Llib -lgeo -o app"},
    {Command::Needs, "needs", "Show the minimum system and host versions that each file needs",
     "It also names the symbols that require those versions.", "dist/*.whl"},
    {Command::Why, "why", "Show which files need a symbol, and which define it",
     "Each line is a file that needs it, has it, hides it (does not export it), or has a near name.",
     "'geo::area(int)' build/"},
    {Command::Tree, "tree", "Show the libraries that each file loads, and how they are found",
     "For a library that is not found, it lists the paths that the loader would try.", "build/app"},
    {Command::Explain, "explain", "Explain a rule or cause that a finding names",
     "It shows what the name means, an example, and the usual fix.", "library-not-found"},
};

Error unknownWord(const CLI::App& app, StringRef word) {
  Strings known;
  if (!word.starts_with("-")) {
    for (const Subcommand& subcommand : kSubcommands) known.emplace_back(subcommand.name);
    return app.get_parent() == nullptr
               ? unknownName("command", word, known)
               : failure("unexpected argument '", word, "'; see `linkproof ", app.get_name(), " --help`");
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
    return failure(directory,
                   ": LinkProof's CMake files are not in this directory; install LinkProof again, and keep "
                   "its bin/ and lib/ together");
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
  std::string text = "It knows the symbols of these versions:\n";
  for (const auto& [title, table] : kTables) {
    const Span span = tableNamed(table).covers("x86_64");
    const Runtime runtime = runtimeNamed(title).value_or(Runtime::None);
    text += cat("  ", title, " ", releaseNumber(runtime, span.first), " to ",
                releaseNumber(runtime, span.last), "\n");
  }
  return text;
}

Error checkArguments(const Options& options, const Subcommand& subcommand) {
  const auto lacks = [&](StringRef what) {
    return failure(what, "; for example: linkproof ", subcommand.name, " ", subcommand.example);
  };
  if (options.command == Command::Explain) return Error::success();
  if (options.command == Command::Link)
    return options.linkCommand.empty() ? lacks("no link command was given after --") : Error::success();
  if (!options.paths.empty()) return Error::success();
  return lacks(options.command == Command::Why ? "a symbol and a path are both required"
                                               : "no path was given");
}

/// CLI11 says "--arch: 1 required A[,B] missing", and "Could not convert: --strict = maybe".
Error misuse(const CLI::ParseError& error, const CLI::App& command) {
  StringRef text = error.what();
  if (text.consume_front("Could not convert: "))
    return failure(text.split(' ').first, ": '", text.split(" = ").second, "' is not true or false");
  if (error.get_name() != "ArgumentMismatch") return failure(text);
  return failure(text.split(':').first, " needs a value; see `linkproof ", command.get_name(), " --help`");
}

}  // namespace

Expected<Options> parseOptions(const Strings& arguments) {
  Options options;
  constexpr StringRef kNoCommand = "no command was given; `linkproof --help` lists the commands";
  if (arguments.empty()) return failure(kNoCommand);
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

  CLI::App app("Tells whether a binary will link and load, and if not, why and what to change.", "linkproof");
  // On Windows too, a word that starts with a slash is a path.
  app.allow_windows_style_options(false);
  app.footer(kFooter)->allow_extras()->require_subcommand(0, 1);
  app.get_formatter()->column_width(28);
  const CLI::Option* version = app.add_flag("--version")->description("Print the version");
  const CLI::Option* cmakeDir =
      app.add_flag("--cmake-dir")->description("Print the directory of LinkProof's CMake package");
  const CLI::App* chosen = &app;
  const Subcommand* named = nullptr;
  for (const Subcommand& entry : kSubcommands) {
    CLI::App* subcommand = app.add_subcommand(entry.name, entry.summary)->group("Commands");
    if (words.empty() || words.front() != entry.name) continue;
    options.command = entry.command;
    subcommand->description(cat(entry.summary, ".\n", entry.details, "\n"))
        ->footer(cat("Example:\n  linkproof ", entry.name, " ", entry.example));
    addArguments(*subcommand, options);
    chosen = subcommand;
    named = &entry;
  }
  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    options.message = app.help();
    return options;
  } catch (const CLI::ParseError& error) {
    return misuse(error, *chosen);
  }
  for (const std::string& extra : app.remaining(/*recurse=*/true)) {
    if (extra != "--") return unknownWord(*chosen, extra);
  }
  if (*version) {
    options.message = cat("linkproof " LINKPROOF_VERSION "\n", coverage());
  } else if (*cmakeDir) {
    if (Error error = cmakeDirectory(arguments.front()).moveInto(options.message)) return error;
  } else if (named == nullptr) {
    return failure(kNoCommand);
  } else if (Error error = checkArguments(options, *named)) {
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
