// What the text of a build's source files suggests, where no binary can tell.
#pragma once

#include "build/facts.h"
#include "image/name.h"

namespace linkproof {

/// C, C++ and assembler files, with an index of their words.
class Sources {
 public:
  void add(const std::string& path);
  void add(const std::string& path, std::string text);
  const std::string& path(size_t index) const { return files_[index].path; }

  /// The first file that seems to define a name, of those for which `accepts` holds.
  std::optional<size_t> firstDefining(const Name& name, llvm::function_ref<bool(size_t)> accepts) const;

 private:
  struct Text {
    std::string path;
    std::string text;
    bool hasExternC = false;
  };
  struct Mention {
    uint32_t file = 0;
    uint32_t offset = 0;
  };

  llvm::ArrayRef<Mention> mentions(StringRef word) const;
  /// Whether `test` holds for the text before and after some mention of `phrase` in a file.
  bool anyMention(size_t file, StringRef phrase, llvm::function_ref<bool(StringRef, StringRef)> test) const;
  bool defines(size_t file, const Name& name) const;

  std::vector<Text> files_;
  llvm::StringMap<std::vector<Mention>> words_;
};

/// The absolute paths of a target's sources, less those that a generator expression hides.
Strings sourcesOf(const BuildTarget& target);

}  // namespace linkproof
