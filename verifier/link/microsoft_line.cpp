#include "link/microsoft_line.h"

#include "base/path.h"

namespace linkproof {
namespace {

constexpr StringRef kInputs = "*.obj *.o *.lib *.a *.rlib *.res *.exp";
constexpr StringRef kSources = "*.c *.cc *.cpp *.cxx";

// An option starts with a slash, and so does an absolute path where clang-cl cross-compiles.
bool isOption(StringRef word) {
  if (!word.starts_with("/")) return word.starts_with("-");
  const std::string lower = word.lower();
  return word.contains(':') || !word.substr(1).contains('/') ||
         !(inTable(kInputs, lower) || inTable(kSources, lower));
}

void addWholeArchive(StringRef name, LinkLine& line) {
  line.loadsAllMembers = line.loadsAllMembers || name.empty();
  if (name.empty()) return;
  line.items.push_back(microsoftInput(name));
  line.items.back().wholeArchive = true;
}

void readLinkerOption(StringRef word, LinkLine& line) {
  const auto [spelled, value] = word.substr(1).split(':');
  const std::string name = spelled.lower();
  if (name == "out") {
    line.output = fromWindowsPath(value);
  } else if (name == "libpath") {
    line.libraryDirectories.push_back(fromWindowsPath(value));
  } else if (name == "machine") {
    // An ARM64EC or ARM64X link takes inputs for two CPUs.
    line.arches = expandArch(value);
    line.mixesArches = line.arches.empty();
  } else if (name == "dll") {
    line.shared = true;
  } else if (name == "wholearchive") {
    addWholeArchive(value, line);
  } else if (name == "defaultlib") {
    line.items.push_back(microsoftInput(value));
  } else if (name == "nodefaultlib") {
    line.droppedDefaults.push_back(value.empty() ? "*" : microsoftInput(value.lower()).name);
  } else if (name == "force") {
    if (value.empty() || value.equals_insensitive("unresolved")) line.allowsUndefined = true;
    if (value.empty() || value.equals_insensitive("multiple")) line.allowsDuplicates = true;
  } else if (name == "entry") {
    line.entry = value;
  } else if (name == "subsystem") {
    line.subsystem = value.split(',').first.lower();
  }
}

/// Returns whether the next word is its value.
bool readCompilerOption(StringRef word, StringRef next, LinkLine& line) {
  if (word.consume_front("--target=")) {
    line.arches = expandArch(word.split('-').first);
    return false;
  }
  word = word.substr(1);
  const bool takesNext = inTable("o Fe: Fo: I D U FI imsvc Xclang Tc Tp", word);
  if (inTable("Fe* o", word))
    line.output = fromWindowsPath(takesNext ? next : word.substr(word.starts_with("Fe:") ? 3 : 2));
  line.shared = line.shared || inTable("LD LDd", word);
  line.hasSources = line.hasSources || inTable("Tc* Tp*", word);
  line.mixesArches = line.mixesArches || word == "arm64EC";
  return takesNext;
}

}  // namespace

LinkItem microsoftInput(StringRef name) {
  std::string path = fromWindowsPath(name);
  if (!fileName(path).contains('.')) path += ".lib";
  if (StringRef(path).contains('/')) return {LinkItem::Kind::File, path};
  return {LinkItem::Kind::Library, cat(":", path)};
}

LinkLine parseMicrosoftLine(const Strings& words, bool ofCompiler) {
  LinkLine line{.libraryDirectories = {"."}, .format = Format::Pe, .microsoft = true};
  for (size_t index = 0; index < words.size(); ++index) {
    const StringRef word = words[index];
    if (word.empty()) continue;
    if (!isOption(word)) {
      const bool isSource = inTable(kSources, word.lower());
      line.hasSources = line.hasSources || isSource;
      if (inTable("*.obj *.o", word.lower())) {
        line.items.push_back({LinkItem::Kind::File, fromWindowsPath(word)});
      } else if (!isSource) {
        line.items.push_back(microsoftInput(word));
      }
    } else if (!ofCompiler) {
      readLinkerOption(word, line);
    } else if (word.substr(1) == "link") {
      ofCompiler = false;
    } else if (readCompilerOption(word, index + 1 < words.size() ? StringRef(words[index + 1]) : "", line)) {
      ++index;
    }
  }
  return line;
}

}  // namespace linkproof
