// The settings file: `linkproof.toml`, or `[tool.linkproof]` in `pyproject.toml`. docs/settings.md has the
// format.
#pragma once

#include "finding/acceptance.h"

namespace linkproof {

constexpr int64_t kSettingsVersion = 1;

/// One option, with `-` between its words, and its values as a command line would have them.
struct Setting {
  std::string key;
  Strings values;
  unsigned line = 0;
};

struct Settings {
  std::string path;    ///< absolute
  std::string text;    ///< UTF-8
  bool isOurs = true;  ///< false for a pyproject.toml without our table
  std::string table;   ///< what our keys start with: `tool.linkproof.`, or nothing
  std::vector<Setting> options;
  std::vector<Acceptance> accepted;
  std::string byteOrderMark;  ///< what stands before `text` in the file, and is written back

  /// A cause, after the file and the line.
  Error errorAt(unsigned line, StringRef cause) const;
};

/// `optionNames` are the keys that may stand beside `version` and `accept`.
Expected<Settings> parseSettings(const std::string& path, StringRef bytes, const Strings& optionNames);
Expected<Settings> readSettings(const std::string& path, const Strings& optionNames);

/// A pattern for paths, with forward slashes. `[\]` is a backslash itself.
std::string pathPattern(StringRef typed);

/// The names that a directory's settings may have, the first choice first.
inline Strings settingsPathsIn(StringRef directory) {
  return {cat(directory.rtrim('/'), "/linkproof.toml"), cat(directory.rtrim('/'), "/pyproject.toml")};
}

/// In a directory, or if `upwards` in the nearest above it that has any.
Expected<std::optional<Settings>> findSettings(StringRef directory, bool upwards, const Strings& optionNames);

}  // namespace linkproof
