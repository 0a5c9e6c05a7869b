#include "settings/settings.h"

// toml++ asserts on some text that it goes on to refuse, and with NDEBUG it has the compiler assume the same.
// Its default depth can overflow a thread's stack.
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#define TOML_MAX_NESTED_VALUES 32
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include "base/limits.h"
#include "image/platform.h"
#include "rules/rules.h"
#include "settings/screen.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

unsigned lineOf(const toml::node& node) {
  return node.source().begin.line;
}

std::string withDashes(StringRef key) {
  return llvm::join(llvm::split(key, '_'), "-");
}

/// Where a broken pyproject.toml was meant to have our table.
bool mentionsOurTable(StringRef text) {
  return llvm::any_of(lines(text), [](StringRef line) {
    return (line.starts_with("[") && line.contains("tool") && line.contains_insensitive("linkproof")) ||
           inTable("linkproof.* tool.linkproof*", line);
  });
}

class SettingsReader {
 public:
  SettingsReader(Settings& settings, StringRef parsed, const Strings& optionNames)
      : settings_(settings), optionNames_(optionNames) {
    parsed.split(lines_, '\n');
  }

  Error read(const toml::table& top) {
    const toml::node* nested = top["tool"]["linkproof"].node();
    const toml::table* tools = top["tool"].as_table();
    if (nested == nullptr && fileName(settings_.path) != "pyproject.toml") return readTable(top);
    settings_.table = "tool.linkproof.";
    if (nested != nullptr && !nested->is_table())
      return settings_.errorAt(
          lineOf(*nested),
          "tool.linkproof must be a table; write the settings under a line [tool.linkproof]");
    if (nested != nullptr) return readTable(*nested->as_table());
    settings_.isOurs = false;
    if (tools == nullptr) return Error::success();
    for (const auto& [key, value] : *tools) {
      if (StringRef(withDashes(key.str())).edit_distance_insensitive("linkproof") <= 1)
        return settings_.errorAt(key.source().begin.line,
                                 cat("unknown table 'tool.", key.str(), "'; did you mean 'tool.linkproof'?"));
    }
    return Error::success();
  }

 private:
  /// Calls `read` with each key of a table, in the order of their lines.
  template <class Read>
  Error forEachKey(const toml::table& table, const Strings& known, const Read& read) {
    std::vector<std::tuple<unsigned, std::string, const toml::node*>> keys;
    for (const auto& [key, value] : table)
      keys.emplace_back(key.source().begin.line, withDashes(key.str()), &value);
    llvm::sort(keys);
    Strings seen;
    for (const auto& [line, key, value] : keys) {
      if (!llvm::is_contained(known, key)) return unknownKey(line, key, known);
      if (llvm::is_contained(seen, key))
        return settings_.errorAt(
            line, cat("'", key, "' is set twice (_ and - mean the same in a key); keep only one"));
      seen.push_back(key);
      if (Error error = read(key, *value, line)) return error;
    }
    return Error::success();
  }

  Error unknownKey(unsigned line, const std::string& key, const Strings& known) const {
    if (llvm::is_contained(optionNames_, key))
      return settings_.errorAt(line, cat("'", key,
                                         "' is a setting for the whole project, but here it is inside an "
                                         "accepted finding; move it above the first [[",
                                         settings_.table, "accept]]"));
    return settings_.errorAt(line, llvm::toString(unknownName("key", key, known)));
  }

  /// A number as it was typed: 10.10 is not 10.1.
  std::string spelling(const toml::node& number) const {
    StringRef rest = lines_[lineOf(number) - 1];
    for (unsigned column = 1; column < number.source().begin.column; ++column)
      rest = rest.substr(1).drop_while([](char byte) { return (byte & 0xC0) == 0x80; });
    return rest
        .take_while([](char letter) { return llvm::isAlnum(letter) || StringRef(".+-").contains(letter); })
        .str();
  }

  /// One value stands for a list of one.
  Error readValues(StringRef key, const toml::node& node, Strings& values) const {
    if (const toml::array* list = node.as_array()) {
      for (const toml::node& item : *list) {
        if (item.is_array())
          return settings_.errorAt(lineOf(item),
                                   cat("'", key, "' has a list inside a list; write one flat list"));
        if (Error error = readValues(key, item, values)) return error;
      }
    } else if (node.is_string()) {
      values.push_back(node.value_or(std::string()));
    } else if (node.is_boolean()) {
      values.emplace_back(node.value_or(false) ? "true" : "false");
    } else if (node.is_number() && node.source().begin.column < limits::kPathBytes) {
      values.push_back(spelling(node));
    } else {
      return settings_.errorAt(lineOf(node),
                               cat("'", key, "' must be a string in quotes, or a list of strings"));
    }
    return Error::success();
  }

  Error readTable(const toml::table& table) {
    // A later format may have keys that this release does not know, so its version is what to complain of.
    if (const toml::node* version = table.get("version")) {
      Strings values;
      if (Error error = readValues("version", *version, values)) return error;
      if (values.size() != 1 || Version::parse(values.front()) != Version{{kSettingsVersion}})
        return settings_.errorAt(
            lineOf(*version),
            cat("'version' is the version of the settings format, and this LinkProof cannot read version '",
                llvm::join(values, ", "), "'; write version = ", kSettingsVersion, ", or upgrade LinkProof"));
    }
    Strings known = {"version", "accept"};
    llvm::append_range(known, optionNames_);
    return forEachKey(
        table, known, [&](const std::string& key, const toml::node& value, unsigned line) -> Error {
          if (key == "accept") return readEntries(value);
          if (key == "version") return Error::success();
          return readValues(key, value, settings_.options.emplace_back(Setting{key, {}, line}).values);
        });
  }

  Error readEntries(const toml::node& node) {
    if (const toml::table* one = node.as_table()) return readEntry(*one);
    const auto misshapen = [&] {
      return settings_.errorAt(
          lineOf(node),
          cat("'accept' must be a list of tables; write each accepted finding under its own line [[",
              settings_.table, "accept]]"));
    };
    if (!node.is_array()) return misshapen();
    for (const toml::node& item : *node.as_array()) {
      if (Error error = item.is_table() ? readEntry(*item.as_table()) : misshapen()) return error;
    }
    return Error::success();
  }

  Error readEntry(const toml::table& table) {
    Acceptance entry{.line = lineOf(table)};
    if (Error error = forEachKey(
            table, {"rule", "file", "arch", "library", "symbol", "aspect", "severity", "exact", "reason"},
            [&](const std::string& key, const toml::node& value, unsigned line) -> Error {
              Strings values;
              if (Error unread = readValues(key, value, values)) return unread;
              Error wrong = values.empty()
                                ? failure("'", key, "' is an empty list; give it a value, or remove it")
                                : assign(key, values, entry);
              return wrong ? settings_.errorAt(line, llvm::toString(std::move(wrong))) : Error::success();
            }))
      return error;
    if (!table.contains("rule"))
      return settings_.errorAt(
          entry.line, "this accepted finding has no 'rule'; add one, as in: rule = \"library-not-found\"");
    settings_.accepted.push_back(std::move(entry));
    return Error::success();
  }

  static Error assign(StringRef key, const Strings& values, Acceptance& entry) {
    const std::pair<StringRef, std::vector<Glob>&> patterns[] = {{"file", entry.file},
                                                                 {"arch", entry.arch},
                                                                 {"library", entry.library},
                                                                 {"symbol", entry.symbol},
                                                                 {"aspect", entry.aspect}};
    for (const auto& [name, globs] : patterns) {
      for (const std::string& value : name == key ? values : Strings()) {
        Expected<Glob> glob =
            Glob::create(key == "file"                                    ? pathPattern(value)
                         : key == "arch" && !canonicalArch(value).empty() ? canonicalArch(value).str()
                                                                          : value);
        if (!glob) return glob.takeError();
        globs.push_back(std::move(*glob));
      }
      if (name == key) return Error::success();
    }
    if (values.size() > 1) return failure("'", key, "' takes one value, not a list");
    return assignOne(key, values.front(), entry);
  }

  static Error assignOne(StringRef key, const std::string& value, Acceptance& entry) {
    if (key == "rule") {
      if (Error error = ruleNamed(withDashes(value)).moveInto(entry.rule)) return error;
    } else if (key == "severity") {
      const Strings names = {"error", "warning", "unverified"};
      if (!llvm::is_contained(names, value)) return unknownName("severity", value, names);
      entry.severity = static_cast<Severity>(llvm::find(names, value) - names.begin());
    } else if (key == "exact") {
      if (!inTable("true false", value)) return failure("'exact' must be true or false");
      entry.exact = value == "true";
    } else {
      entry.reason = value;
    }
    return Error::success();
  }

  Settings& settings_;
  const Strings& optionNames_;
  llvm::SmallVector<StringRef> lines_;
};

/// toml++ says what it expected. This adds what the usual mistake behind that is.
std::string syntaxProblem(StringRef problem) {
  const StringRef advice =
      problem.contains("escape sequence") || problem.contains("unicode scalar")
          ? "write a path with /, or between single quotes"
      : problem.contains("redefine") ? "keep only one of the two"
      : problem.contains("table header")
          ? "start each accepted finding with a line [[accept]]"
          : R"(write settings as in: strict = true, or provided = ["liba.so", "libb.so"])";
  problem.consume_front("Error while parsing ");
  return cat("this is not valid TOML (", problem, "); ", advice);
}

}  // namespace

std::string pathPattern(StringRef typed) {
  Strings pieces;
  for (const StringRef piece : llvm::split(typed, "[\\]"))
    pieces.push_back(llvm::join(llvm::split(piece, '\\'), "/"));
  const std::string pattern = llvm::join(pieces, "[\\]");
  return pattern.substr(pattern.starts_with("./") ? 2 : 0);
}

Error Settings::errorAt(unsigned line, StringRef cause) const {
  return failure(SourceLine{path, line}.display(), ": ", cause);
}

Expected<Settings> parseSettings(const std::string& path, StringRef bytes, const Strings& optionNames) {
  if (bytes.size() > limits::kSettingsBytes)
    return failure(onDisk(path).display(), ": the settings file is larger than the limit of ",
                   limits::kSettingsBytes >> 20, " MiB");
  Settings settings{path, decodeText(bytes)};
  if (bytes.consume_back(settings.text)) settings.byteOrderMark = bytes;
  const bool shared = fileName(path) == "pyproject.toml";
  if (shared && !StringRef(settings.text).contains("tool"))
    return Settings{path, settings.text, false, "tool.linkproof.", {}, {}, settings.byteOrderMark};
  std::string text;
  Error error = screenedText(settings).moveInto(text);
  toml::table top;
  try {
    if (!error) top = toml::parse(text);
  } catch (const toml::parse_error& problem) {
    error = settings.errorAt(problem.source().begin.line, syntaxProblem(problem.description()));
  }
  if (!error) error = SettingsReader(settings, text, optionNames).read(top);
  if (error && shared && top.empty() && !mentionsOurTable(settings.text)) {
    llvm::consumeError(std::move(error));
    return Settings{path, settings.text, false, "tool.linkproof.", {}, {}, settings.byteOrderMark};
  }
  if (error) return error;
  return settings;
}

Expected<Settings> readSettings(const std::string& path, const Strings& optionNames) {
  const Place place = onDisk(path);
  if (place.type() != EntryType::File)
    return failure(place.display(), ": cannot read the settings: ",
                   place.type() == EntryType::Absent
                       ? describe(disk().status(place.path).obstacle, "no such file")
                       : "not a regular file");
  auto bytes = disk().read(place.path);
  if (!bytes) return inFile(cat(place.display(), ": cannot read the settings"), bytes.takeError());
  return parseSettings(place.path, (*bytes)->getBuffer(), optionNames);
}

Expected<std::optional<Settings>> findSettings(StringRef directory, bool upwards,
                                               const Strings& optionNames) {
  for (;; directory = parentPath(directory)) {
    for (const std::string& path : settingsPathsIn(directory)) {
      if (disk().status(path).type != EntryType::File) continue;
      Expected<Settings> settings = readSettings(path, optionNames);
      if (!settings) return settings.takeError();
      if (settings->isOurs) return std::move(*settings);
    }
    if (!upwards || isRoot(directory)) return std::nullopt;
  }
}

}  // namespace linkproof
