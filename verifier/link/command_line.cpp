#include "link/command_line.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/TargetParser/Triple.h>

#include "base/limits.h"
#include "base/path.h"
#include "link/microsoft_line.h"

namespace linkproof {
namespace {

// Options whose value is a separate word, and is no input.
constexpr StringRef kOneValue =
    "-B -D -I -MF -MQ -MT -R -Map -Xassembler -Xclang -Xpreprocessor -alias_list -allowable_client -audit "
    "-cache_path_lto -client_name -compatibility_version -current_version -dependency_info -dot "
    "-dylib_compatibility_version -dylib_current_version -dylib_file -dylib_install_name -dynamic-linker "
    "-exported_symbol -exported_symbols_list -f -final_output -h -headerpad -iframework -image_base "
    "-include -init -install_name -isystem -lto_library -m -map -mllvm -multiply_defined -object_path_lto "
    "-oso_prefix "
    "-order_file -pagezero_size -read_only_relocs -reexported_symbols_list "
    "-sdk_version -soname -stack_size -sub_library -sub_umbrella -u -umbrella -unexported_symbol "
    "-unexported_symbols_list -version-script -y -z --defsym --dependency-file --dynamic-linker "
    "--dynamic-list --exclude-libs --gcc-toolchain --hash-style --major-image-version "
    "--minor-image-version --out-implib --output-def --param --retain-symbols-file "
    "--soname --subsystem --undefined --version-script --wrap";
constexpr StringRef kInputValue =
    "-T --script -bundle_loader -force_load -lazy_library -load_hidden -needed_library -reexport_library "
    "-upward_library "
    "-weak_library";
constexpr StringRef kFrameworkValue =
    "-framework -needed_framework -reexport_framework -upward_framework -weak_framework";
constexpr StringRef kSourceNames = "*.c *.cc *.cpp *.cxx *.C *.m *.mm *.s *.S *.f *.f90 *.cu";

Strings splitBy(llvm::cl::TokenizerCallback tokenize, StringRef text) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  tokenize(text, saver, words, /*MarkEOLs=*/false);
  return {words.begin(), words.end()};
}

constexpr StringRef kForOneArch = "-Xarch_";

class Flattener {
 public:
  /// In Microsoft's response files a backslash is a letter.
  Flattener(ReadFile readFile, bool microsoft) : readFile_(readFile), microsoft_(microsoft) {}

  /// Opens response files and unwraps -Wl, and -Xlinker. The two vocabularies agree where it matters.
  Error add(llvm::ArrayRef<std::string> arguments, size_t depth) {
    for (size_t index = 0; index < arguments.size(); ++index) {
      StringRef word = arguments[index];
      Strings inner;
      // -Xarch_CPU covers one argument, which may unwrap to several words. The bare flag marks their end.
      if (word.starts_with(kForOneArch) && index + 1 < arguments.size()) {
        words.push_back(word.str());
        if (Error error = add(arguments.slice(++index, 1), depth)) return error;
        words.push_back(kForOneArch.str());
        continue;
      }
      if (word.consume_front("-Wl,")) {
        for (const StringRef piece : piecesOf(word, ',')) inner.push_back(piece.str());
      } else if (const auto text = word.starts_with("@") ? readFile_(word.substr(1).str()) : std::nullopt) {
        if (++filesRead_ > limits::kIncludedFiles)
          return failure(word.substr(1), ": the link command reads too many response files");
        inner = microsoft_ ? splitBy(llvm::cl::TokenizeWindowsCommandLine, *text) : splitWords(*text);
      } else {
        if (word != "-Xlinker") words.push_back(word.str());
        continue;
      }
      if (depth == limits::kIncludeDepth) {
        return failure(word.ltrim('@'), ": response files nest past the limit of ", limits::kIncludeDepth,
                       " levels; check that none includes itself");
      }
      if (Error error = add(inner, depth + 1)) return error;
    }
    return Error::success();
  }

  Strings words;

 private:
  ReadFile readFile_;
  bool microsoft_;
  size_t filesRead_ = 0;
};

Platform platformOfTriple(const llvm::Triple& triple) {
  if (triple.isMacCatalystEnvironment()) return Platform::MacCatalyst;
  if (triple.getOS() == llvm::Triple::IOS) {
    return triple.isSimulatorEnvironment() || triple.isX86() ? Platform::IosSimulator : Platform::Ios;
  }
  return triple.getOS() == llvm::Triple::MacOSX ? Platform::MacOs : Platform::Unknown;
}

class LineParser {
 public:
  LineParser(const Strings& words, ReadFile readFile) : words_(words), readFile_(readFile) {}

  LinkLine parse() && {
    while (next_ < words_.size()) {
      word_ = words_[next_++];
      if (word_.starts_with(kForOneArch)) {
        readForOneArch();
      } else if (!readTarget() && !readMode() && !readDemand() && !readSkipped()) {
        readInput();
      }
    }
    // `-m32` and its kin change the CPU that a triple names.
    if (line_.arches.empty() && !tripleArch_.empty() && !changesWordSize_) line_.arches = {tripleArch_.str()};
    return std::move(line_);
  }

 private:
  StringRef take() {
    return next_ < words_.size() && words_[next_] != kForOneArch ? StringRef(words_[next_++]) : StringRef();
  }

  /// Matches `NAME VALUE`, and `JOINED` followed at once by the value.
  bool option(StringRef name, StringRef joined = "") {
    if (word_ == name) {
      value_ = take();
      return true;
    }
    if (joined.empty() || !word_.starts_with(joined)) return false;
    value_ = word_.substr(joined.size());
    return true;
  }

  void add(LinkItem::Kind kind, StringRef name, bool whole = false) {
    line_.items.push_back(
        {kind, name.str(), staticOnly_, whole || wholeArchive_, inGroup_ ? groups_ : 0, {}, asNeeded_});
  }

  void setApple(Platform platform, StringRef version) {
    line_.format = Format::MachO;
    if (platform != Platform::Unknown) line_.platform = platform;
    line_.minOs = Version::parse(version).value_or(line_.minOs);
  }

  void readTriple(StringRef text) {
    const llvm::Triple triple(llvm::Triple::normalize(text.take_front(128)));
    tripleArch_ = canonicalArch(text.split('-').first);
    line_.format = triple.isOSDarwin() ? Format::MachO : triple.isOSWindows() ? Format::Pe : Format::Elf;
    if (!triple.isOSDarwin()) return;
    const Platform platform = platformOfTriple(triple);
    setApple(platform, platform == Platform::Unknown ? "" : triple.getOSName().drop_until(llvm::isDigit));
  }

  bool readTarget() {
    if (option("-arch")) {
      line_.format = Format::MachO;
      if (!canonicalArch(value_).empty()) addOnce(line_.arches, canonicalArch(value_));
    } else if (option("-target", "--target=")) {
      readTriple(value_);
    } else if (option("-platform_version")) {
      setApple(value_ == "macos" ? Platform::MacOs
               : value_ == "ios" ? Platform::Ios
                                 : Platform::Unknown,
               take());
      if (value_ == "ios-simulator") line_.platform = Platform::IosSimulator;
      take();
    } else if (option("-macosx_version_min", "-mmacosx-version-min=") ||
               option("-macos_version_min", "-mmacos-version-min=")) {
      setApple(Platform::MacOs, value_);
    } else if (option("-ios_simulator_version_min", "-mios-simulator-version-min=")) {
      setApple(Platform::IosSimulator, value_);
    } else if (option("-isysroot") || option("-syslibroot") || option("--sysroot", "--sysroot=")) {
      line_.sysroot = value_;
    } else if (option("--ld-path", "--ld-path=") || option("-fuse-ld", "-fuse-ld=")) {
      line_.linker = value_;
    } else if (inTable("-m32 -m64 -mx32 -m31", word_)) {
      changesWordSize_ = true;
    } else {
      return false;
    }
    return true;
  }

  bool readMode() {
    if (inTable("-static -static-pie -Bstatic -dn -non_shared -Bdynamic -dy -call_shared", word_)) {
      staticOnly_ = !inTable("-Bdynamic -dy -call_shared", word_);
    } else if (inTable("--whole-archive -whole-archive --no-whole-archive -no-whole-archive", word_)) {
      wholeArchive_ = !word_.contains("no-");
    } else if (inTable("--as-needed -as-needed --no-as-needed -no-as-needed", word_)) {
      asNeeded_ = !word_.contains("no-");
    } else if (word_ == "--push-state") {
      states_.emplace_back(staticOnly_, wholeArchive_, asNeeded_);
    } else if (word_ == "--pop-state" && !states_.empty()) {
      std::tie(staticOnly_, wholeArchive_, asNeeded_) = states_.pop_back_val();
    } else if (inTable("--start-group -( --end-group -)", word_)) {
      inGroup_ = inTable("--start-group -(", word_);
      ++groups_;
    } else if (inTable("-shared --shared -dynamiclib -dylib -bundle", word_)) {
      line_.shared = true;
    } else if (word_ == "-all_load") {
      line_.loadsAllMembers = true;
    } else if (word_ == "--no-undefined" || word_ == "-zdefs" ||
               (word_ == "-z" && next_ < words_.size() && words_[next_] == "defs")) {
      line_.allowsUndefined = false;
      if (word_ == "-z") take();
    } else if (inTable("-r --unresolved-symbols=ignore-* --warn-unresolved-symbols", word_)) {
      if (!word_.ends_with("shared-libs")) line_.allowsUndefined = true;
      if (!word_.ends_with("object-files")) line_.checksLibraries = false;
    } else if (option("-undefined")) {
      line_.allowsUndefined = value_ != "error";
    } else if (option("-U")) {
      line_.mayStayUndefined.push_back(value_.str());
    } else {
      return false;
    }
    return true;
  }

  /// The options that decide what else the link fails on.
  bool readDemand() {
    if (!word_.starts_with("-")) return false;
    if (inTable("--allow-shlib-undefined --no-allow-shlib-undefined", word_)) {
      line_.checksLibraries = word_.contains("no-");
    } else if (inTable("--allow-multiple-definition -zmuldefs", word_) ||
               (word_ == "-z" && next_ < words_.size() && words_[next_] == "muldefs")) {
      line_.allowsDuplicates = true;
      if (word_ == "-z") take();
    } else if (inTable("-pie --pie -no-pie --no-pie", word_)) {
      line_.positionIndependent = !word_.contains("no-");
    } else if (option("-e") || option("-entry") || option("--entry", "--entry=")) {
      line_.entry = value_;
    } else if (option("-plugin") || option("--plugin", "--plugin=")) {
      line_.plugins.push_back(value_.str());
    } else if (option("-rpath", "-rpath=") || option("--rpath", "--rpath=") ||
               option("-rpath-link", "-rpath-link=") || option("--rpath-link", "--rpath-link=")) {
      for (const StringRef directory : piecesOf(value_, ':')) line_.runPaths.push_back(directory.str());
    } else {
      line_.bindsLocally =
          line_.bindsLocally ||
          inTable("Bsymbolic* version-script* dynamic-list* exclude-libs*", word_.ltrim('-'));
      return false;
    }
    return true;
  }

  bool readSkipped() {
    // A compiler's -x names a language. A linker's takes no value.
    const bool namesLanguage = word_ == "-x" && next_ < words_.size() &&
                               inTable("c c++ none objective-c* assembler*", words_[next_]);
    const int values = inTable(kOneValue, word_) || namesLanguage          ? 1
                       : word_ == "-alias"                                 ? 2
                       : inTable("-sectcreate -sectalign -segprot", word_) ? 3
                                                                           : 0;
    for (int count = 0; count < values; ++count) take();
    return values != 0;
  }

  /// Of what is given for one slice, only the inputs count.
  void readForOneArch() {
    const StringRef arch = canonicalArch(word_.substr(kForOneArch.size()));
    const size_t first = line_.items.size();
    while (next_ < words_.size()) {
      word_ = words_[next_++];
      if (word_ == kForOneArch) break;
      if (!arch.empty() && !readSkipped()) readInput();
    }
    for (LinkItem& item : llvm::drop_begin(line_.items, first)) item.onlyFor = arch;
  }

  void readFileList(StringRef argument) {
    std::optional<std::string> text = readFile_(argument.str());
    StringRef directory;
    if (!text) {
      std::tie(argument, directory) = argument.rsplit(',');
      text = readFile_(argument.str());
    }
    if (!text) return add(LinkItem::Kind::File, argument);
    for (const StringRef path : lines(*text))
      add(LinkItem::Kind::File, directory.empty() ? path.str() : joinPath(directory, path));
  }

  void readInput() {
    if (inTable(kInputValue, word_)) {
      add(LinkItem::Kind::File, take(), word_ == "-force_load");
    } else if (inTable(kFrameworkValue, word_)) {
      add(LinkItem::Kind::Framework, take().split(',').first);
    } else if (option("-filelist")) {
      // With -Wl, the directory has been split off at its comma.
      const bool hasDirectory = next_ < words_.size() && !words_[next_].starts_with("-") &&
                                !readFile_(words_[next_]) && !fileName(words_[next_]).contains('.');
      readFileList(hasDirectory ? cat(value_, ",", take()) : value_.str());
    } else if (option("-o", "--output=")) {
      line_.output = value_;
    } else if (option("-L", "-L") || option("--library-path", "--library-path=")) {
      line_.libraryDirectories.push_back(value_.str());
    } else if (option("-F", "-F")) {
      line_.frameworkDirectories.push_back(value_.str());
    } else if (inTable("-weak-l* -needed-l* -reexport-l* -hidden-l* -upward-l*", word_)) {
      add(LinkItem::Kind::Library, word_.substr(1).split("-l").second);
    } else if (!inTable("-ld_classic -ld_new -ld64", word_) &&
               (option("-l", "-l") || option("--library", "--library="))) {
      add(LinkItem::Kind::Library, value_);
    } else if (namesSource(word_)) {
      line_.hasSources = true;
    } else if (!word_.empty() && !word_.starts_with("-")) {
      add(LinkItem::Kind::File, word_);
    }
  }

  const Strings& words_;
  ReadFile readFile_;
  LinkLine line_;
  size_t next_ = 0;
  StringRef word_;
  StringRef value_;
  StringRef tripleArch_;
  size_t groups_ = 0;
  bool changesWordSize_ = false;
  bool staticOnly_ = false;
  bool wholeArchive_ = false;
  bool asNeeded_ = false;
  bool inGroup_ = false;
  llvm::SmallVector<std::tuple<bool, bool, bool>> states_;
};

/// `g++` for `/usr/bin/g++-12`, `aarch64-linux-gnu-g++` for `aarch64-linux-gnu-g++-posix.exe`.
std::string programName(StringRef path) {
  const std::string lower = StringRef(fromWindowsPath(path)).lower();
  StringRef name = fileName(lower);
  for (const StringRef suffix : {".exe", "-posix", "-win32"}) name.consume_back(suffix);
  const auto [head, tail] = name.rsplit('-');
  return (!tail.empty() && Version::parse(tail) ? head : name).str();
}

constexpr StringRef kMicrosoftLinkers = "link lld-link";
constexpr StringRef kMicrosoftCompilers = "cl clang-cl";

}  // namespace

bool isLinker(StringRef program) {
  const std::string name = programName(program);
  return inTable("ld *-ld ld.* *-ld.bfd *-ld.gold ld64* mold collect2", name) ||
         inTable(kMicrosoftLinkers, name);
}

std::optional<size_t> findDriver(const Strings& command) {
  for (size_t index = 0; index < command.size(); ++index) {
    // A launcher may take such a word as its own argument.
    if (index > 0 && inTable("link cl", command[index]) && command[index - 1] != "--") continue;
    const std::string name = programName(command[index]);
    if (isLinker(name) || inTable(kMicrosoftCompilers, name) ||
        inTable("cc c++ *-cc *-c++ gcc *-gcc g++ *-g++ *clang *clang++ *gfortran", name))
      return index;
  }
  return std::nullopt;
}

bool showsItsCommands(StringRef compiler) {
  return programName(compiler) != "cl";
}

bool namesSource(StringRef word) {
  return inTable(kSourceNames, word) && !word.starts_with("-");
}

Strings splitWords(StringRef text) {
  return splitBy(llvm::cl::TokenizeGNUCommandLine, text);
}

Expected<LinkLine> parseLinkLine(const Strings& command, ReadFile readFile) {
  if (command.empty()) return failure("no link command was given");
  const size_t driver = findDriver(command).value_or(0);
  // A cross compiler has its target in its name.
  Strings arguments;
  const std::string program = programName(command[driver]);
  const StringRef name = program;
  const bool microsoft = inTable(kMicrosoftLinkers, name) || inTable(kMicrosoftCompilers, name);
  if (name.count('-') >= 2 && !canonicalArch(name.split('-').first).empty()) {
    arguments.push_back(cat("--target=", name.rsplit('-').first));
  }
  llvm::append_range(arguments, llvm::drop_begin(command, driver + 1));
  Flattener flattener(readFile, microsoft);
  if (Error error = flattener.add(arguments, 0)) return error;
  LinkLine line = microsoft ? parseMicrosoftLine(flattener.words, !isLinker(name))
                            : LineParser(flattener.words, readFile).parse();
  if (isLinker(command[driver])) line.linker = command[driver];
  return line;
}

Strings archesInFlags(const Strings& flags) {
  Strings words;
  for (StringRef flag : flags) {
    flag.consume_front("SHELL:");
    // A generator expression is not known until build time, when the file itself is checked.
    if (!flag.contains("$<")) llvm::append_range(words, splitWords(flag));
  }
  return LineParser(words, readNoFile).parse().arches;
}

}  // namespace linkproof
